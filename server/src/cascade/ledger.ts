import { isDeepStrictEqual } from 'node:util';
import type { FieldPath } from '../../../simulation/study/cascade';
import { figureId } from '../../../simulation/study/figures';
import type { Span } from '../analysis/inventory';
import type { Origin } from '../resources/application';

/** Where a changed number is written: a setting in a comment, or fields of seawall.json. */
export type Store =
  | { kind: 'comment'; at: Span; key: string; unit: string }
  /** `needs` are fields that must be there for those to count. */
  | { kind: 'configuration'; fields: FieldPath[]; needs: { field: FieldPath; value: string }[] };

export interface Entry {
  value: number;
  origin: Origin | 'assumed';
  at?: Span;
  store?: Store;
}

/** The places where a number may be given, the strongest first. */
export interface Candidates {
  comment?: { value: number | undefined; at: Span; key: string; unit: string };
  configured?: number;
  code?: { size: number; at?: Span; isDefault?: boolean };
  measured?: number;
  assumed: number;
  store?: Store;
}

/** Picks each number of a scenario, and remembers where it came from. */
export class Ledger {
  /** By route: the stated rate of one that others call, which includes their calls. */
  readonly totals = new Map<string, Entry>();
  private readonly entries = new Map<string, Entry>();

  /** `name` is the service or route, and `what` the figure's own word, as `figuresIn` has them. */
  choose(name: string, what: string, candidates: Candidates): number {
    const entry = strongest(candidates);
    this.entries.set(figureId([name, what]), entry);
    return entry.value;
  }

  noteTotal(route: string, candidates: Candidates): void {
    this.totals.set(route, strongest(candidates));
  }

  /** The id of the first figure that is saved to such a place. */
  savedTo(isPlace: (store: Store) => boolean): string | undefined {
    return [...this.entries].find(([, { store }]) => store && isPlace(store))?.[0];
  }

  /** The id of an earlier figure with the same place, as when one comment covers two calls. */
  twinOf(id: string): string | undefined {
    const first = this.savedTo((store) => isDeepStrictEqual(store, this.get(id)?.store));
    return first === id ? undefined : first;
  }

  get(id: string): Entry | undefined {
    return this.entries.get(id);
  }
}

function strongest({ comment, configured, code, measured, assumed, store }: Candidates): Entry {
  if (comment?.value !== undefined) {
    const { value, ...place } = comment;
    return { value, origin: 'configured', at: place.at, store: { kind: 'comment', ...place } };
  }
  if (configured !== undefined) return { value: configured, origin: 'configured', store };
  if (code) return { value: code.size, origin: code.isDefault ? 'default' : 'read', at: code.at, store };
  if (measured !== undefined) return { value: measured, origin: 'measured', store };
  return { value: assumed, origin: 'assumed', store };
}
