import type { CallPath, EntryPoint } from '../inventory';

const QUIET = new Set<EntryPoint['kind']>(['start-up', 'health-probe', 'command']);

/** A breaker judges by recent calls, and a schedule that runs less often than this gives it too few. */
const RARE_MS = 60_000;

/** The button with which an operator tries out a setting. A breaker would refuse that trial. */
const CONNECTION_TEST = /\/(admin|settings?|config\w*|integrations?)\/(.*\/)?test$|\/test[-_]?connection$/i;

/**
 * False for start-up, health probes, commands, rare schedules and connection tests. A path whose entry point is
 * unknown may carry any traffic.
 */
export function carriesTraffic({ entry }: { entry?: EntryPoint }): boolean {
  if (!entry) return true;
  const isRare = entry.kind === 'schedule' && (entry.everyMs ?? Infinity) > RARE_MS;
  return !QUIET.has(entry.kind) && !isRare && !CONNECTION_TEST.test(entry.path ?? '');
}

/** Whether steady traffic waits for the call at the end of a path. */
export function holdsTraffic(path: Pick<CallPath, 'entry' | 'isUnawaited'>): boolean {
  return !path.isUnawaited && carriesTraffic(path);
}

/** Start-up and commands run once for each process. */
export function isOneOff(entry: EntryPoint | undefined): boolean {
  return entry?.kind === 'start-up' || entry?.kind === 'command';
}

/** No caller waits for these. */
export function isBackground(entry: EntryPoint | undefined): boolean {
  return entry?.kind === 'job' || entry?.kind === 'schedule';
}
