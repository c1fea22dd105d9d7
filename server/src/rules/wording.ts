import type { Dependency } from '../analysis/inventory';

export function duration(ms: number): string {
  const round = (amount: number): number => Number(amount.toFixed(amount < 100 ? 1 : 0));
  if (ms < 1000) return `${round(ms)} ms`;
  if (ms < 120_000) return `${round(ms / 1000)} s`;
  return ms < 7_200_000 ? `${round(ms / 60_000)} min` : `${round(ms / 3_600_000)} h`;
}

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : plural}`;
}

/** How a sentence names a dependency. One that is named after an expression needs an introduction. */
export function subject({ name, namedBy, expression }: Dependency): string {
  return namedBy === 'code' && expression === undefined && !name.startsWith('the ')
    ? `the host behind ${name}`
    : name;
}

/** For a sentence that goes on with "is". */
export function singularSubject(dependency: Dependency): string {
  return subject(dependency).replace(/^the hosts of /, 'a host of ');
}

export function listed(items: readonly { name: string }[], otherwise = 'its dependency'): string {
  const names = items.map(({ name }) => name);
  const shown = names.length > 3 ? [...names.slice(0, 2), `${names.length - 2} more`] : names;
  return shown.length > 1 ? `${shown.slice(0, -1).join(', ')} and ${shown.at(-1)}` : (shown[0] ?? otherwise);
}
