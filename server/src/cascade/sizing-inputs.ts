import { isDeepStrictEqual } from 'node:util';
import { DAY_MS } from '../../../simulation/scenario';
import type { FieldPath } from '../../../simulation/study/cascade';
import type { Input, Sizing } from '../../../simulation/study/sizing';
import type { OutboundCall } from '../analysis/inventory';
import { sameSpan } from '../analysis/same-span';
import { loadOn, type Stated } from '../plan/bulkhead';
import { planFor } from '../plan/plan';
import { libraryCallBehind } from '../plan/root';
import type { Reviewer } from '../reviewer';
import type { Ledger, Store } from './ledger';

/** Ties each number that the plan reads to the figure that Save would write in its place. */
export function sizingFor(
  reviewer: Reviewer,
  call: OutboundCall,
  ledger: Ledger,
  service: string,
): Omit<Sizing, 'notes'> {
  const { dependency } = call;
  const library = libraryCallBehind(reviewer, call) ?? call;
  const inputOf = ({ value, comment, field }: Stated, key: string): Input => ({
    value,
    figure: ledger.savedTo((store) =>
      store.kind === 'comment'
        ? store.key === key && sameSpan(store.at, comment)
        : field !== undefined && writes(store, ['services', service, ...field]),
    ),
  });
  const comments = reviewer.review(call.at.file).inventory?.comments.settings ?? [];
  const p99 = ledger.savedTo((store) =>
    store.kind === 'comment'
      ? store.key === 'p99' &&
        comments.some(
          ({ at, covers }) =>
            sameSpan(at, store.at) && covers.start <= call.at.start && call.at.start < covers.end,
        )
      : writes(store, ['dependencies', dependency.name, 'p99Ms']),
  );
  const [leastMs, mostMs] = [0.5, DAY_MS].map(
    (p99Ms) => planFor(reviewer, { ...call, dependency: { ...dependency, p99Ms } }).timeout?.ms,
  );
  const { slots, rates, ...rest } = loadOn(reviewer, library);
  const { width } = library;
  return {
    p99Ms: { value: dependency.p99Ms, figure: p99 },
    timeout: leastMs && mostMs ? { leastMs, mostMs } : undefined,
    bulkhead:
      call.bulkhead.state === 'present' || width === undefined || !Number.isFinite(width)
        ? undefined
        : {
            slots: inputOf(slots, 'slots'),
            rates: rates.map((rate) => inputOf(rate, 'rate')),
            width,
            ...rest,
          },
  };
}

/** Slots that are saved as a pool's or a worker's are not those that the plan reads. */
function writes({ fields, needs }: Extract<Store, { kind: 'configuration' }>, field: FieldPath): boolean {
  const isOtherKind = needs.some((need) => need.field.at(-1) === 'slotsAre' && need.value !== 'requests');
  return !isOtherKind && fields.some((each) => isDeepStrictEqual(each, field));
}
