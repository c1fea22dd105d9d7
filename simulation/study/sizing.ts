import { sum } from '../results';
import type { Edits, Protections } from './cascade';

/** High enough that a burst on a healthy dependency passes, where nothing says how busy the service is. */
export const GENEROUS_LIMIT = 100;

/** What is known of the traffic that makes a call. */
export interface Load {
  slots?: number;
  perSecond: number;
  p99Ms?: number;
  /** How many jobs the workers that make the call take at once. */
  jobs: number;
  /** The dependency's measured figures, which stand in for any that are not stated. */
  measured?: { perSecond?: number; p99Ms?: number };
}

export interface Limit {
  limit: number;
  /** Why it is that many, in a few words. */
  reason: string;
}

/** A number that the plan reads, with the figure that is saved in its place. */
export interface Input {
  value?: number;
  figure?: string;
}

/** The plan's arithmetic for one call, as data, so that a page can redo it for edited numbers. */
export interface Sizing {
  p99Ms: Input;
  /** The cascade's notes that hold only for the values suggested at first. */
  notes: string[];
  /** Absent where the call has a timeout. The two are equal where the p99 does not decide it. */
  timeout?: { leastMs: number; mostMs: number };
  /** Absent where the call has a bulkhead, or is in a fan-out of unknown width. */
  bulkhead?: { slots: Input; rates: Input[]; width: number } & Pick<Load, 'jobs' | 'measured'>;
}

/** The timeout for a p99. */
export function twice(p99Ms: number): number {
  return Math.ceil(2 * p99Ms);
}

/** Half of the slots that the user has stated, and never fewer than healthy traffic needs. */
export function limitFor({ slots, perSecond, p99Ms, jobs, measured }: Load): Limit {
  const rate = perSecond || (measured?.perSecond ?? 0);
  const needed = Math.ceil((rate * (p99Ms ?? measured?.p99Ms ?? 0)) / 1000);
  const share = slots === undefined ? GENEROUS_LIMIT : Math.max(1, Math.floor(slots / 2));
  const limit = Math.max(share, slots === undefined ? Math.max(2 * needed, jobs) : needed);
  if (limit > share) return { limit, reason: 'what its healthy traffic needs' };
  return {
    limit,
    reason: slots === undefined ? "the service's slots are not known" : `half of ${slots} slots`,
  };
}

/** One run of a fan-out must leave room for another, or healthy calls are rejected. */
export function overflows(width: number, limit: number): boolean {
  return width > Math.max(1, limit / 2);
}

/** What the plan would suggest once these numbers are saved. */
export function resized(
  suggested: Protections,
  { p99Ms, timeout, bulkhead }: Sizing,
  edits: Edits,
): Protections {
  const editOf = ({ figure = '' }: Input): number | undefined => edits[figure];
  const valueOf = (input: Input): number | undefined => editOf(input) ?? input.value;
  const result = { ...suggested };
  const editedP99Ms = editOf(p99Ms);
  if (timeout && editedP99Ms !== undefined)
    result.timeoutMs = Math.min(timeout.mostMs, Math.max(timeout.leastMs, twice(editedP99Ms)));
  if (bulkhead) {
    const { slots, rates, width, ...rest } = bulkhead;
    const perSecond = sum(rates.map((rate) => valueOf(rate) ?? 0));
    const { limit } = limitFor({ slots: valueOf(slots), perSecond, p99Ms: valueOf(p99Ms), ...rest });
    result.bulkhead = overflows(width, limit) ? undefined : { limit };
  }
  return result;
}
