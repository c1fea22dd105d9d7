import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { emptyFolder } from './corpus';
import { SEAWALL } from './measure';

/** As `--format json` gives it, but with an absolute path. */
export interface Finding {
  file: string;
  line: number;
  column: number;
  rule: string;
  message: string;
}

interface CheckOptions {
  paths?: string[];
  /** An empty one unless it is given. */
  cache?: string;
  heapMegabytes?: number;
  patienceSeconds?: number;
}

/** It ran out of time or memory. */
export class Unfinished extends Error {}

/** Runs `seawall check` in a fresh process, and gives its wall time and findings. */
export function check(
  cwd: string,
  { paths = [], cache = emptyFolder(), heapMegabytes, patienceSeconds }: CheckOptions = {},
): { seconds: number; findings: Finding[] } {
  const heap = heapMegabytes ? [`--max-old-space-size=${heapMegabytes}`] : [];
  const args = [...heap, SEAWALL, 'check', '--format', 'json', '--fail-on', 'never', '--', ...paths];
  const start = performance.now();
  const { status, signal, stdout, stderr, error } = spawnSync(process.execPath, args, {
    cwd,
    encoding: 'utf8',
    env: { ...process.env, SEAWALL_CACHE_DIR: cache },
    maxBuffer: Infinity,
    timeout: patienceSeconds && Math.ceil(patienceSeconds * 1000),
  });
  const seconds = (performance.now() - start) / 1000;
  if (stderr?.includes('heap out of memory'))
    throw new Unfinished(`out of memory after ${seconds.toFixed(0)} s`);
  if (error && 'code' in error && error.code === 'ETIMEDOUT')
    throw new Unfinished(`stopped after ${seconds.toFixed(0)} s`);
  if (status !== 0)
    throw new Error(`seawall check in ${cwd} ended with ${error ?? signal ?? status}:\n${stderr}`);
  const { findings } = JSON.parse(stdout) as { findings: Finding[] };
  return { seconds, findings: findings.map((each) => ({ ...each, file: path.resolve(cwd, each.file) })) };
}

export function filesOf(findings: Finding[]): string[] {
  return [...new Set(findings.map(({ file }) => file))];
}

/** A line for each finding that one list has more often than the other. */
export function differences(expected: Finding[], found: Finding[]): string[] {
  const surplus = new Map<string, number>();
  const count = ({ file, line, column, rule, message, ...rest }: Finding, change: number): void => {
    const text = `${file}:${line}:${column} ${rule}: ${message} ${JSON.stringify(rest)}`;
    surplus.set(text, (surplus.get(text) ?? 0) + change);
  };
  expected.forEach((finding) => count(finding, -1));
  found.forEach((finding) => count(finding, 1));
  return [...surplus].flatMap(([text, extra]) =>
    extra === 0 ? [] : `${extra > 0 ? 'gained' : 'lost'} ${text}`,
  );
}
