import { InvalidArgumentError, type Command } from 'commander';
import { ImportRefused } from '../measurements/observation';
import { importReport, importTotals } from '../summary/import-report';
import { normalisePath } from '../workspace/paths';
import { reviewOnlyProject } from './review-targets';
import { shownPath, type ReviewOptions } from './targets';
import { plain, print } from './terminal';
import { UsageError } from './usage-error';

interface ImportFlags extends ReviewOptions {
  sampleRate?: number;
  service?: string[];
}

export function addImportCommand(program: Command): void {
  program
    .command('import')
    .description('take rates and latencies from OpenTelemetry traces into seawall-measurements.json')
    .argument('<file...>', 'traces as OTLP, Jaeger or Zipkin JSON, gzipped or not')
    .option('--sample-rate <share>', 'the share of traces that were kept, such as 0.25', parseShare)
    .option(
      '--service <name>',
      "this project's name in the traces, where that cannot be told; may be repeated",
      (name: string, names: string[] = []) => [...names, name],
    )
    .action(runImport);
}

function parseShare(text: string): number {
  const share = text.endsWith('%') ? Number(text.slice(0, -1)) / 100 : Number(text);
  if (share >= 1e-9 && share <= 1) return share;
  throw new InvalidArgumentError('Give a share above 0 and at most 1, such as 0.25 for one trace in four.');
}

async function runImport(files: string[], { sampleRate, service, ...options }: ImportFlags): Promise<void> {
  const reviewer = reviewOnlyProject('import', options);
  // No other command pays for loading the histograms.
  const { importTraces } = await import('../measurements/import-traces');
  try {
    const folder = normalisePath('.');
    const imported = await importTraces(reviewer, files, { folder, sampleRate, services: service });
    const wrote = `Wrote ${importTotals(imported)} to ${imported.written.map(shownPath).join(', ')}.`;
    print([...importReport(imported), '', wrote].map(plain));
  } catch (error) {
    throw error instanceof ImportRefused
      ? new UsageError(`${plain(error.message)}. Nothing was imported.`)
      : error;
  }
}
