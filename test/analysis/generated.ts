import { project } from '../support/project';

export function lines(count: number, line: (index: number) => string) {
  return Array.from({ length: count }, (_, index) => line(index)).join('\n');
}

/** The review of a.ts, given as its text or among other files. */
export function reviewOf(files: string | Record<string, string>) {
  const { review, findings } = project(typeof files === 'string' ? { 'a.ts': files } : files);
  const inventory = review('a.ts').inventory!;
  return {
    calls: inventory.calls,
    findings: findings('a.ts'),
    rules: findings('a.ts').map(({ rule }) => rule),
    limits: [...new Set(inventory.blindSpots.flatMap(({ limit }) => limit ?? []))],
  };
}
