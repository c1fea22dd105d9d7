import type { Retry } from '../scenario';
import type { Clock } from './clock';
import { type Handler, isFailure, newCaller, type Outcome } from './handler';
import type { Pool, Ticket } from './pool';
import { type Random, withJitter } from './random';

export function backoffMs(retry: Retry, failedAttempts: number): number {
  if (retry.backoffMs === 0) return 0;
  return Math.min(retry.maxBackoffMs, retry.backoffMs * retry.factor ** (failedAttempts - 1));
}

export function withRetry(inner: Handler, retry: Retry, clock: Clock, random: Random): Handler {
  return (caller, answer) => {
    const attempt = (number: number): void => {
      if (caller.hasLeft) return answer('timeout');
      inner(caller, (outcome) => {
        const isRetried = isFailure(outcome) && (outcome !== 'timeout' || retry.afterTimeout);
        if (!isRetried || caller.hasLeft || number >= retry.attempts) return answer(outcome);
        clock.after(withJitter(backoffMs(retry, number), retry.jitter, random), () => attempt(number + 1));
      });
    };
    attempt(1);
  };
}

export function withBulkhead(inner: Handler, pool: Pool): Handler {
  return (caller, answer) => {
    if (pool.isFull) return answer('rejected');
    const ticket: Ticket = {
      isQueued: false,
      previous: undefined,
      next: undefined,
      start: () =>
        inner(caller, (outcome) => {
          pool.release();
          answer(outcome);
        }),
    };
    pool.acquire(ticket);
    if (ticket.isQueued) caller.waitsOn = { abandon: () => pool.withdraw(ticket) };
  };
}

export function withFallback(inner: Handler): Handler {
  return (caller, answer) => inner(caller, (outcome) => answer(isFailure(outcome) ? 'degraded' : outcome));
}

export function withoutWaiting(inner: Handler): Handler {
  return (_caller, answer) => {
    inner(newCaller(), () => undefined);
    answer('ok');
  };
}

/** Like `Promise.all`: the first failure is the answer, and the other calls go on. */
export function withFanOut(inner: Handler, size: number, clock: Clock): Handler {
  return (_caller, answer) => {
    clock.spend(size);
    let pending = size;
    let result: Outcome = 'ok';
    const collect = (outcome: Outcome): void => {
      if (pending === 0) return;
      if (outcome !== 'ok') result = outcome;
      pending = outcome === 'ok' || outcome === 'degraded' ? pending - 1 : 0;
      if (pending === 0) answer(result);
    };
    for (let started = 0; started < size; started++) inner(newCaller(), collect);
  };
}
