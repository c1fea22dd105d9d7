import { execFileSync, spawnSync } from 'node:child_process';
import path from 'node:path';

export const ROOT = path.resolve(__dirname, '..');
export const SEAWALL = path.join(ROOT, 'dist/seawall.js');

/** One line of the report. */
export interface Figure {
  what: string;
  ratio: number;
  /** The two measurements behind the ratio. */
  from: string;
  goal?: { atMost: number } | { atLeast: number };
  /** Wrong answers. Unlike a missed goal, they fail the run. */
  faults?: string[];
}

/** What a part is run on, and how often. */
export interface Trial {
  folder: string;
  rounds: number;
}

/** So that nobody picks them. Fewer where there are not enough. */
export function evenlySpaced<Item>(items: readonly Item[], count: number): Item[] {
  const places = Array.from({ length: count }, (_, index) =>
    Math.floor(((index + 0.5) * items.length) / count),
  );
  return items.filter((_, index) => places.includes(index));
}

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export function percentile(values: readonly number[], share: number): number {
  return values.toSorted((first, second) => first - second)[Math.ceil(values.length * share) - 1] ?? NaN;
}

export function median(values: readonly number[]): number {
  return percentile(values, 0.5);
}

export function ratioOf(what: string, ours: number, theirs: number, unit: string, atMost?: number): Figure {
  const shown = (value: number): string => `${Number(value.toPrecision(3))} ${unit}`;
  const goal = atMost === undefined ? undefined : { atMost };
  return { what, ratio: ours / theirs, from: `${shown(ours)} / ${shown(theirs)}`, goal };
}

/** The wall time of a fresh Node process, in seconds. Status 1 is a linter's way to say that it found something. */
export function secondsToRun(cwd: string, ...args: string[]): number {
  const start = performance.now();
  const { status, stderr } = spawnSync(process.execPath, args, {
    cwd,
    stdio: ['ignore', 'ignore', 'pipe'],
    encoding: 'utf8',
  });
  if (status === null || status > 1) throw new Error(`${args.join(' ')} failed:\n${stderr}`);
  return (performance.now() - start) / 1000;
}

export function residentMegabytes(pid: number | undefined): number {
  return Number(execFileSync('ps', ['-o', 'rss=', '-p', String(pid)], { encoding: 'utf8' })) / 1024;
}

export function shareOf(what: string, part: number, whole: number, goal?: Figure['goal']): Figure {
  return { what, ratio: part / whole, from: `${part} / ${whole}`, goal };
}
