import type { OutboundCall } from '../analysis/inventory';
import { capacityOf } from '../resources/application';
import { counted } from '../rules/wording';
import { gained, heldBy, routesOf, scheduleChangesOf, waitChangesOf } from './differences';
import { faultOf, type FaultKind } from './faults';
import type { Pair, Site } from './pairs';
import { namesOf, onePlaceOf } from './phrases';

/** A finding also goes when it is silenced, so the call itself has to bear each of these out. */
const MENDED: Partial<Record<FaultKind, [sentence: string, isSo: (call: OutboundCall) => boolean]>> = {
  transaction: ['It no longer runs inside a transaction', ({ transaction }) => !transaction],
  timeout: ['It now has a timeout', ({ timeout }) => timeout.state === 'present'],
  breaker: ['It is now behind a breaker', ({ breaker }) => breaker.state === 'present'],
  bulkhead: ['It is now behind a bulkhead', ({ bulkhead }) => bulkhead.state === 'present'],
  body: ['Its timeout is no longer reported as missing the body', () => true],
  'fan-out': ['It is no longer reported as started for every item of a list at once', () => true],
  retry: ['It is no longer reported as retried without limit', () => true],
};

/** The ways in which a risk that remains has shrunk. `gone` were its calls, and are no risk now. */
export function improvementsOf(pairs: Pair[], gone: Site[]): string[] {
  const remaining = new Set(pairs.flatMap(({ now }) => now.risk.routes.map(({ entry }) => entry.name)));
  const freed = [...new Set(pairs.flatMap(({ then, now }) => gained(routesOf(now), routesOf(then))))].filter(
    ({ entry }) => !remaining.has(entry.name),
  );
  const sentences = [
    ...pairs.flatMap(mendedFaultsOf),
    ...pairs.flatMap(looserResourcesOf),
    ...(freed.length > 0 ? [`It no longer holds up ${namesOf(freed)}`] : []),
    ...(gone.length > 0 ? [`It has ${counted(gone.length, 'call')} fewer`] : []),
    ...pairs.flatMap((pair) => waitChangesOf(pair, 'better')).slice(0, 1),
    ...pairs.flatMap((pair) => scheduleChangesOf(pair, 'better')),
  ];
  return [...new Set(sentences)].map((sentence) => `${sentence}.`);
}

function mendedFaultsOf({ then: { exposure: before }, now: { exposure: after } }: Pair): string[] {
  if (!before || !after) return [];
  return before.faults.flatMap(({ kind }) => {
    const [sentence, isSo] = MENDED[kind] ?? [];
    // With the timeout, the finding about its body has gone too.
    const isSuperseded = kind === 'body' && after.call.timeout.state !== 'present';
    return sentence && !isSuperseded && !faultOf(after, kind) && isSo?.(after.call) ? sentence : [];
  });
}

function looserResourcesOf({ then, now }: Pair): string[] {
  return heldBy(then).flatMap((resource) => {
    const later = heldBy(now).filter(({ kind }) => kind === resource.kind);
    if (later.length === 0) {
      const isStillHeld = !now.exposure || (resource.kind === 'pool' && now.exposure.call.transaction);
      return isStillHeld ? [] : `It no longer holds ${onePlaceOf(resource)} while it waits`;
    }
    const size = capacityOf(resource);
    const smallest = Math.min(...later.map((each) => capacityOf(each) ?? 0));
    return size !== undefined && smallest > size
      ? `The size of ${resource.name} rises from ${size} to ${smallest}`
      : [];
  });
}
