export const PROTECTIONS = ['timeout', 'breaker', 'bulkhead'] as const;
export type ProtectionName = (typeof PROTECTIONS)[number];
export type Coverage = 'present' | 'absent' | 'unknown' | 'not-needed';

/** How many of the calls that need a protection have it, such as "2/5 (1 unknown)". */
export function shareOf(states: Coverage[]): string {
  const count = (state: Coverage): number => states.filter((each) => each === state).length;
  const needed = states.length - count('not-needed');
  if (needed === 0) return 'not needed';
  return `${count('present')}/${needed}${count('unknown') > 0 ? ` (${count('unknown')} unknown)` : ''}`;
}
