import type { Command } from 'commander';
import { isFull, record, type RunPlan } from '../../../runtime/record';
import { RunFailed } from '../../../runtime/run';
import type { SentRequest } from '../../../runtime/sender';
import { whyUnseen } from '../../../runtime/start-up';
import { groupBy } from '../collections';
import { limitPhrase } from '../limits';
import { ImportRefused } from '../measurements/observation';
import { servicesToMeasure } from '../measurements/services-to-measure';
import { normalisePath } from '../workspace/paths';
import { complain } from './failure';
import { recordingAsText } from './record-text';
import { reviewOnlyProject } from './review-targets';
import { addRunOptions, parseSeconds } from './run-options';
import type { ReviewOptions } from './targets';
import { plain, print, printNotes } from './terminal';
import { UsageError } from './usage-error';

const USUAL_SECONDS_OF_TRAFFIC = 30;

interface RecordFlags extends ReviewOptions {
  seconds?: number;
}

export function addRecordCommand(program: Command): void {
  const command = program
    .command('record')
    .description(
      'run your service or its tests, and take its rates and latencies into seawall-measurements.json',
    )
    .usage('[options] -- <command...>')
    .argument('<command...>', 'what starts it, such as npm start')
    .option(
      '--seconds <n>',
      `stop after this long (default: at its end or Ctrl-C; ${USUAL_SECONDS_OF_TRAFFIC} with --send)`,
      parseSeconds,
    );
  const planOf = addRunOptions(command);
  command.action(async (words: string[], flags: RecordFlags) => {
    try {
      await runRecord(planOf(words), flags);
    } catch (error) {
      const isExpected = error instanceof RunFailed || error instanceof ImportRefused;
      throw isExpected ? new UsageError(`${plain(error.message)}. Nothing was recorded.`) : error;
    }
  });
}

/** A request that lacks a header, or has a bad body, is turned away before it does what was to be measured. */
function refusalsIn(sent: SentRequest[]): string[] {
  return [...groupBy(sent, ({ stream }) => stream)].flatMap(([{ method, url }, own]) => {
    const statuses = own.flatMap(({ status }) => status ?? []);
    if (statuses.some((status) => status < 400)) return [];
    const answers = statuses.length > 0 ? `only ${[...new Set(statuses)].join(' and ')}` : 'no answer';
    return `${method} ${url.pathname} got ${answers}, so its figures may not be those of real requests.`;
  });
}

async function runRecord(plan: RunPlan, { seconds, cache }: RecordFlags): Promise<void> {
  const reviewer = reviewOnlyProject('record', { cache });
  const services = servicesToMeasure(reviewer, normalisePath('.'));
  const length = seconds ?? (plan.streams.length > 0 ? USUAL_SECONDS_OF_TRAFFIC : undefined);
  printNotes([
    'the command will reach its usual dependencies, so use a development environment.',
    `recording ${length ? `for ${length} s` : 'until the command ends'}; Ctrl-C stops sooner and keeps what was seen.`,
  ]);
  const { run, from, sent } = await record(plan, length);
  const { log, exit } = run;
  const unseen = whyUnseen(run);
  if (log.requests.length + log.calls.length === 0 && (unseen || exit?.isClean === false))
    throw new RunFailed(exit?.isClean === false ? `the command ${exit.how}` : unseen);

  // No other command pays for loading the histograms.
  const { measureRun } = await import('../recording/measure');
  print(recordingAsText(measureRun(reviewer, services, log, from)));
  printNotes(refusalsIn(sent));
  if (isFull(run)) printNotes([`the recording stopped at ${limitPhrase('runEvents')}.`]);
  if (unseen) printNotes([`part of the command may be missing: ${unseen}.`]);
  if (exit?.isClean !== false) return;
  complain(`the command ${exit.how}. What it did until then was recorded.`);
  process.exitCode = 2;
}
