import type { Assertion, ExpectStatic } from 'vitest';
import { ID, PIECES } from './dependency';
import type { Observed, Seen } from './trial';
import type { Prepared } from './variants';

/** Where a client falls short of the rest. Each is asserted as it is, so that a change shows. */
const EXCEPTIONS = {
  /** The policy finds no 5xx in these errors, such as SMTP's 421. */
  opensOnlyOnHangs: ['rss-parser', 'telegram-bot-api', 'nodemailer', 'nodemailer-6', 'apollo-rest', 'pubsub'],
  /** An abort during the body is taken for an empty answer. */
  emptiesStalledBody: ['vonage', 'octokit'],
  /** A signal that has run out already does nothing, so a later call was not failing but untimed. */
  ignoresSpentSignal: ['google-generative-ai'],
  /** The short timeout on its client ends a hang, although the call sets a longer one. */
  keepsClientTimeout: ['elasticsearch-8'],
  /** Nothing can time it, so a hang is never counted. */
  takesNoTimeout: ['resend-4'],
};

/** The notes which say that a stalled body can outlast the hold. One on a trickling body does not. */
export const OUTLASTS = /body that stalls|slow ones can take/;

const outcomeOf = ({ result, error }: Seen) => ({ result, error });
const isWaiting = ({ result, error }: Seen) => result === undefined && error === undefined;
/** Some clients return their errors. */
const hasFailed = ({ result, error }: Seen) => error !== undefined || /"error":\{/.test(result ?? '');
const isRejected = ({ error, requests }: Seen) => error?.class === 'BrokenCircuitError' && requests === 0;

/** Fails softly, so that one run shows every kind that does harm. */
export function expectNoHarm(expect: ExpectStatic, variant: Prepared, observed: Observed) {
  const check: Check = (value, condition, seen) =>
    expect.soft(value, `${variant.name}: ${condition} ${JSON.stringify(seen) ?? ''}`);
  const { shape } = variant;
  if (shape === 'fan-out') return expectOwnAnswers(check, observed.burst!, 40, 'a fan-out');
  if (shape) return expectWhole(check, observed.slow!, shape);
  expectSameAnswers(check, observed);
  expectEnded(check, variant, observed, 'hang');
  expectEnded(check, variant, observed, 'stall');
  if (variant.hasBreaker) expectBreaker(check, variant, observed);
  if (variant.expires) {
    check(hasFailed(observed.expired!.before), 'the signal had run out', observed.expired).toBe(
      !EXCEPTIONS.ignoresSpentSignal.includes(variant.client),
    );
    expectOwnAnswers(check, [observed.expired!.after], 1, 'a later call');
  }
}

type Check = (value: unknown, condition: string, seen?: unknown) => Assertion;

function expectOwnAnswers(check: Check, calls: Seen[], count: number, condition: string) {
  const own = calls.filter(
    ({ result = '', requests }) => result.includes('OWN') && !ID.test(result) && requests === 1,
  );
  check(
    own.length,
    condition,
    calls.find((each) => !own.includes(each)),
  ).toBe(count);
}

function expectWhole(check: Check, { before, after }: NonNullable<Observed['slow']>, shape: string) {
  check(before.result, `${shape}, before`, before).toContain(shape === 'stream' ? '.'.repeat(PIECES) : 'OWN');
  check(outcomeOf(after), shape).toEqual(outcomeOf(before));
}

function expectSameAnswers(check: Check, observed: Observed) {
  for (const condition of ['healthy', 'refused', 'down'] as const) {
    const { before, after } = observed[condition]!;
    check(before.requests, `${condition} was sent`, before).toBeGreaterThan(0);
    check({ ...after, isOpen: false }, condition).toEqual({ ...before, isOpen: false });
  }
  expectOwnAnswers(check, [observed.healthy!.after], 1, 'healthy');
  expectOwnAnswers(check, observed.users!, 2, 'two users');
  expectOwnAnswers(check, observed.burst!, 60, 'a burst');
}

function expectEnded(check: Check, variant: Prepared, observed: Observed, condition: 'hang' | 'stall') {
  const { kind, client, notes, holdMs, earlierHoldMs, isTimed } = variant;
  const seen = observed[condition]!;
  const { before, after } = seen;
  const that = (value: boolean, claim: string) => check(value, `${condition}: ${claim}`, seen).toBe(true);
  that(after.requests > 0, 'it was sent');

  const keepsTimeout = earlierHoldMs === holdMs;
  if (earlierHoldMs !== undefined) that(holdMs <= earlierHoldMs, 'its hold has not grown');
  const mayHaveEnded =
    kind.hadTimeout || kind.expires || keepsTimeout || EXCEPTIONS.keepsClientTimeout.includes(client);
  if (!mayHaveEnded) that(isWaiting(before), 'it waited before');
  if (condition === 'hang' && (kind.hadTimeout || keepsTimeout)) {
    that(hasFailed(before), 'it ended before');
    check(outcomeOf(after), 'hang: the same error').toEqual(outcomeOf(before));
  }
  if (!isTimed) {
    that(isWaiting(after), 'it still waits');
    if (kind.addsNoTimeout) return;
    that(
      EXCEPTIONS.takesNoTimeout.includes(client) && /still has no timeout/.test(notes),
      'the note says so',
    );
  } else if (condition === 'hang') {
    that(hasFailed(after), 'it ends within its hold');
    const staysOpen = /leaves the request open/.test(notes);
    // The code's own timeout fires first, and a client that left the request open then still does.
    const wasLeftOpen = keepsTimeout && before.isOpen;
    that(
      after.isOpen === staysOpen || wasLeftOpen,
      'it lets go of its connection, unless the note says otherwise',
    );
  } else if (isWaiting(after)) {
    that(
      isWaiting(before) && (OUTLASTS.test(notes) || keepsTimeout),
      'it ends, or the note says that it may not',
    );
  } else if (after.result === '""' || after.result === 'null') {
    that(EXCEPTIONS.emptiesStalledBody.includes(client), 'no answer is made up');
    that(/empty data/.test(notes) || keepsTimeout, 'the note says that the data may be empty');
  } else {
    that(hasFailed(after), 'no answer is made up');
  }
}

function expectBreaker(check: Check, { client, isTimed, kind, notes }: Prepared, observed: Observed) {
  const { afterRefusals, afterErrors, afterHangs } = observed;
  expectOwnAnswers(check, [afterRefusals!], 1, '4xx leave the breaker closed');
  check(isRejected(afterErrors!), '5xx open the breaker', afterErrors).toBe(
    !EXCEPTIONS.opensOnlyOnHangs.includes(client),
  );
  if (!kind.addsNoTimeout)
    check(isRejected(afterHangs!), 'hangs open the breaker', afterHangs).toBe(
      isTimed && !/a breaker does not count it/.test(notes),
    );
}
