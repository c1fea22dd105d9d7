export type Outcome =
  | 'ok'
  | 'degraded'
  /** A 4xx. */
  | 'declined'
  /** A 5xx. */
  | 'error'
  | 'unreachable'
  | 'timeout'
  /** By a breaker or a bulkhead, without a call. */
  | 'rejected';

/** Whoever waits for an answer. */
export interface Caller {
  hasLeft: boolean;
  /** What has to be told if the caller leaves now. */
  waitsOn: { abandon(): void } | undefined;
}

export type Answer = (outcome: Outcome) => void;

/** A route, or a protection around one. It answers at most once, with `timeout` if its caller leaves. */
export type Handler = (caller: Caller, answer: Answer) => void;

export function newCaller(): Caller {
  return { hasLeft: false, waitsOn: undefined };
}

export function isFailure(outcome: Outcome): boolean {
  return outcome !== 'ok' && outcome !== 'degraded' && outcome !== 'declined';
}
