import { spawnSync } from 'node:child_process';
import { appendFileSync, cpSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { gunzipSync } from 'node:zlib';
import { median, ratioOf, ROOT, SEAWALL, type Figure } from './measure';

const SHOP = path.join(ROOT, 'test/measurements/fixtures/shop');
const BYTES = 2 ** 30;
const MOST_MEGABYTES = 300;
const CHECKOUTS_IN_SAMPLE = 130;

interface Usage {
  seconds: number;
  megabytes: number;
}

/** A gigabyte of spans: the sample shop's, over and over under new trace ids. */
export function measureImport(rounds: number): Figure[] {
  const sample = (name: string): string =>
    gunzipSync(readFileSync(path.join(SHOP, 'traces', name))).toString();
  const traces = (JSON.parse(sample('stable.jaeger.json.gz')) as { data: object[] }).data;
  const jaegerLines = traces.map((trace) => `${JSON.stringify(trace)}\n`).join('');
  return [
    ...trial('OTLP lines', sample('stable.otlp.jsonl.gz'), false, rounds),
    ...trial('one Jaeger document', jaegerLines, true, rounds),
  ];
}

/** No string holds a gigabyte, so the baseline for one document parses the same traces line by line. */
function trial(what: string, lines: string, isOneDocument: boolean, rounds: number): Figure[] {
  const folder = mkdtempSync(path.join(tmpdir(), 'seawall-import-'));
  const append = (name: string, text: string): void => appendFileSync(path.join(folder, name), text);
  try {
    for (const name of ['src', 'package.json'])
      cpSync(path.join(SHOP, name), path.join(folder, name), { recursive: true });
    const copies = Math.ceil(BYTES / lines.length);
    for (let copy = 0; copy < copies; copy++) {
      const text = lines.replaceAll(/(?<="traceI[dD]":")\w{4}/g, copy.toString(16).padStart(4, '0'));
      append('lines.json', text);
      if (isOneDocument)
        append('whole.json', (copy === 0 ? '{"data":[' : ',') + text.trimEnd().replaceAll('\n', ','));
    }
    append('whole.json', ']}');

    const file = isOneDocument ? 'whole.json' : 'lines.json';
    const runs = Array.from({ length: rounds }, () => ({
      parsing: usageOf(folder, path.join(__dirname, 'baselines/parse-json.mjs'), 'lines.json'),
      importing: usageOf(folder, SEAWALL, 'import', '--no-cache', file),
    }));
    const seconds = (side: 'parsing' | 'importing'): number => median(runs.map((run) => run[side].seconds));
    const peak = Math.max(...runs.map(({ importing }) => importing.megabytes));
    const stored = readFileSync(path.join(folder, 'seawall-measurements.json'), 'utf8');
    const expected = `checkout": {"requests":${copies * CHECKOUTS_IN_SAMPLE},`;
    return [
      {
        ...ratioOf(
          `CPU time to import ${what}, to parsing`,
          seconds('importing'),
          seconds('parsing'),
          's',
          3,
        ),
        faults: stored.includes(expected) ? [] : [`The import of ${what} lost requests.`],
      },
      ratioOf(`peak memory for ${what}, to the goal`, peak, MOST_MEGABYTES, 'MB', 1),
    ];
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

function usageOf(cwd: string, ...args: string[]): Usage {
  const preload = ['--require', path.join(__dirname, 'baselines/report-usage.cjs')];
  const { status, stderr } = spawnSync(process.execPath, [...preload, ...args], { cwd, encoding: 'utf8' });
  if (status !== 0) throw new Error(`${args.join(' ')} failed:\n${stderr}`);
  const used = JSON.parse(stderr.slice(stderr.lastIndexOf('\n'))) as NodeJS.ResourceUsage;
  return { seconds: (used.userCPUTime + used.systemCPUTime) / 1e6, megabytes: used.maxRSS / 1024 };
}
