import type { EntryPoint } from '../inventory';

/** False for start-up and health probes. A path whose entry point is unknown may carry any traffic. */
export function carriesTraffic({ entry }: { entry?: EntryPoint }): boolean {
  return entry?.kind !== 'start-up' && entry?.kind !== 'health-probe';
}
