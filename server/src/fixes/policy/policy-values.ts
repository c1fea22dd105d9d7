import { posix } from 'node:path';
import type { BreakerValues } from '../../../../simulation/study/cascade';
import { USUAL_BREAKER } from '../../../../simulation/study/protect';
import type { Workspace } from '../../workspace/workspace';
import { withhold } from '../fix';

/** What a policy is to have. A missing timeout is worked out for each call. */
export interface PolicyValues {
  timeoutMs?: number;
  breaker?: Partial<BreakerValues>;
  bulkhead?: { limit?: number };
  retries?: number;
}

export const FULL_POLICY: PolicyValues = { breaker: {}, bulkhead: {} };

const USUAL_BULKHEAD = 25;
/** The longest delay that a timer takes. */
const MAX_MS = 2 ** 31 - 1;

/** These go into code, and the module throws on a breaker that makes no sense. */
export function checkValues({ timeoutMs, breaker, bulkhead, retries }: PolicyValues): void {
  const check = (name: string, value: unknown, low: number, high: number, isWhole = true): void => {
    const isValid =
      typeof value === 'number' && value >= low && value <= high && (!isWhole || Number.isInteger(value));
    if (value !== undefined && !isValid)
      withhold(`${name} must be a ${isWhole ? 'whole ' : ''}number from ${low} to ${high}`);
  };
  check('timeoutMs', timeoutMs, 1, MAX_MS);
  check('retries', retries, 0, 10);
  check("the bulkhead's limit", bulkhead?.limit, 1, 100_000);
  check('window', breaker?.window, 1, 10_000);
  check('minimumCalls', breaker?.minimumCalls, 1, breaker?.window ?? USUAL_BREAKER.window);
  check('threshold', breaker?.threshold, 0.01, 1, false);
  check('openMs', breaker?.openMs, 1, MAX_MS);
  check('jitter', breaker?.jitter, 0, 1, false);
  check('probes', breaker?.probes, 1, 100);
}

export function breakerCode(chosen: Partial<BreakerValues>, numeral: (value: number) => string): string {
  const usual = {
    ...USUAL_BREAKER,
    minimumCalls: Math.min(USUAL_BREAKER.minimumCalls, chosen.window ?? Infinity),
  };
  const names = Object.keys(usual) as (keyof BreakerValues)[];
  return `{ ${names.map((name) => `${name}: ${numeral(chosen[name] ?? usual[name])}`).join(', ')} }`;
}

/** At most half the slots of the service that makes the call, where seawall.json gives them. */
export function bulkheadLimitFor(workspace: Workspace, file: string): number {
  const { folder, config } = workspace.configFor(file);
  const service = Object.values(config.services).find((each) =>
    file.startsWith(posix.join(folder, each.folder, '/')),
  );
  return service?.slots ? Math.max(1, Math.floor(service.slots / 2)) : USUAL_BULKHEAD;
}
