import type { EntryPoint } from '../inventory';

const QUIET = new Set<EntryPoint['kind']>(['start-up', 'health-probe', 'command']);

/** A breaker judges by recent calls, and a schedule that runs less often than this gives it too few. */
const RARE_MS = 60_000;

/**
 * False for start-up, health probes, commands and rare schedules. A path whose entry point is unknown may carry any
 * traffic.
 */
export function carriesTraffic({ entry }: { entry?: EntryPoint }): boolean {
  return !entry || (!QUIET.has(entry.kind) && (entry.everyMs ?? 0) <= RARE_MS);
}

/** Start-up and commands run once for each process. */
export function isOneOff(entry: EntryPoint | undefined): boolean {
  return entry?.kind === 'start-up' || entry?.kind === 'command';
}
