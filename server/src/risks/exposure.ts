import type { CallPath, Guard, OutboundCall } from '../analysis/inventory';
import { spanKey } from '../analysis/same-span';
import { uniqueBy } from '../collections';
import type { Resource, Route } from '../resources/application';
import type { Reviewer } from '../reviewer';
import { faultOf, faultsOf, type Fault } from './faults';
import type { Surroundings } from './surroundings';

/** A call with something wrong, and who waits for it. */
export interface Exposure {
  call: OutboundCall;
  faults: Fault[];
  waits: Wait[];
}

/** One way to the call. */
export interface Wait {
  path: CallPath;
  /** Absent where no entry point is known. */
  route?: Route;
  holds: Resource[];
  /** The longest that it lasts: `Infinity` with no limit, and absent where that is unknown or was waived. */
  ms?: number;
}

/** Nothing for a call with no finding, or for one inside a wrapper whose callers stand for it. */
export function exposureOf(
  reviewer: Reviewer,
  around: Surroundings,
  call: OutboundCall,
): Exposure | undefined {
  if (!call.wrapper && (call.leftToCallers.timeout || call.leftToCallers.dependency)) return undefined;
  const faults = faultsOf(reviewer, call);
  if (faults.length === 0) return undefined;
  const isTransactionWaived = call.transaction && !faultOf({ faults }, 'transaction');
  const paths = call.paths.length > 0 ? call.paths : [{ steps: [], guards: [] }];
  const waits = paths.map((path): Wait => {
    const { route, holds = [] } = around.placeOf(path) ?? {};
    const pools = holds.filter(({ kind }) => kind === 'pool');
    const held = [
      ...(isTransactionWaived ? [] : pools.length > 0 ? pools : poolsOn(path)),
      ...holds.filter(({ kind }) => kind !== 'pool'),
    ];
    return { path, route, holds: uniqueBy(held, ({ id }) => id), ms: waitOn(path, call, faults) };
  });
  return { call, faults, waits };
}

/** A transaction holds a connection even where its pool or its entry point was not found. */
function poolsOn({ guards, isUnawaited }: CallPath): Resource[] {
  if (isUnawaited) return [];
  return guards.flatMap((guard): Resource[] => {
    if (guard.kind !== 'transaction') return [];
    const id = guard.pool ? spanKey(guard.pool.at) : guard.library;
    return [{ id, name: 'the database pool', kind: 'pool', ...guard.pool }];
  });
}

function waitOn({ guards, entry }: CallPath, call: OutboundCall, faults: Fault[]): number | undefined {
  const { timeout, holdMs } = call;
  const isWaived = timeout.state === 'absent' || timeout.state === 'ineffective';
  const ownMs = faultOf({ faults }, 'timeout') ? (holdMs ?? Infinity) : isWaived ? undefined : holdMs;
  const ms = guards.reduceRight(through, ownMs);
  return ms === undefined ? undefined : Math.min(ms, entry?.deadline?.ms ?? Infinity);
}

function through(ms: number | undefined, guard: Guard): number | undefined {
  if (guard.kind === 'timeout' && !guard.isSignalOnly && guard.ms !== undefined)
    return Math.min(ms ?? Infinity, guard.ms);
  if (guard.kind !== 'retry' || ms === undefined) return ms;
  return guard.attempts === 'endless' ? Infinity : ms * (guard.attempts ?? 1);
}
