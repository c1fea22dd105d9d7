import { expect } from 'vitest';
import { sleepsOf } from '../../../server/src/analysis/calls/hold';
import type {
  Bound,
  ClientEntry,
  Decoy,
  Retries,
  TimeoutCover,
} from '../../../server/src/catalog/client-entry';
import { isWithin } from '../../../server/src/catalog/signatures';
import type { Driver } from './driver';
import {
  formOf,
  run,
  setAt,
  valueAt,
  type Experiment,
  type Outcome,
  type Setting,
  type Subject,
} from './experiment';
import { releaseOf } from './releases';
import { RETRY_AFTER_MS, startServer } from './servers';

export interface Claim {
  text: string;
  check: () => Promise<void>;
}

const TIMEOUT_MS = 1_000;
/** Well past the timeout, and short of every library's default. */
const PATIENCE_MS = 6_000;
const BACKOFF_PATIENCE_MS = 40_000;
/** The review reports a call whose default is longer than this. */
const LONGEST_USEFUL_DEFAULT_MS = 30_000;

/** Everything that an entry says about how long a call takes and how it fails. */
export function claimsOf(entry: ClientEntry, driver: Driver): Claim[] {
  const subjects = subjectsOf(entry, driver);
  const [first] = subjects as [Subject];
  const firstWith = <Item>(itemsOf: (subject: Subject) => Item[]) =>
    [...new Set(subjects.flatMap(itemsOf))].map((item) => {
      const able = subjects.filter((subject) => itemsOf(subject).includes(item));
      const { option } = item as { option?: string };
      return [able.find(({ sample }) => sample.only?.includes(option ?? '')) ?? able[0]!, item] as const;
    });
  const preferred = subjects.slice(1).flatMap((subject) =>
    boundsOf(subject)
      .slice(0, 1)
      .flatMap((bound) => boundClaims(subject, bound).slice(0, 1)),
  );
  const claims = [
    defaultClaim(first),
    failureClaim(first),
    ...firstWith(boundsOf).flatMap(([subject, bound]) => boundClaims(subject, bound)),
    // Each sample shows that its form has the options in the right place.
    ...preferred,
    ...firstWith(decoysOf).map(([subject, decoy]) => decoyClaim(subject, decoy)),
    ...firstWith((subject) => [retriesOf(subject)]).flatMap(([subject, retries]) =>
      retryClaims(subject, retries, subjects),
    ),
    ...firstWith(() => entry.socketLimits ?? []).map(([subject, limit]) => socketLimitClaim(subject, limit)),
  ];
  return [...new Map(claims.map((claim) => [claim.text, claim])).values()];
}

/** For a further release of an entry: all but the default and the sleeps, which take most of the time. */
export function quickClaimsOf(entry: ClientEntry, driver: Driver): Claim[] {
  return claimsOf(entry, driver).filter(({ text }) => !/: by default|sleep|Retry-After/.test(text));
}

/** The bounds, decoys and retries of call forms that no sample reaches. */
export function uncheckedIn(entry: ClientEntry, driver: Driver): unknown[] {
  const stated = (form: Subject['form']) => {
    const subject = { entry, form } as Subject;
    return [...boundsOf(subject), ...decoysOf(subject), retriesOf(subject)].map((each) =>
      JSON.stringify(each),
    );
  };
  const checked = new Set(subjectsOf(entry, driver).flatMap(({ form }) => stated(form)));
  return entry.calls.flatMap(stated).filter((claim) => !checked.has(claim));
}

function subjectsOf(entry: ClientEntry, driver: Driver): Subject[] {
  return driver.calls.map((sample) => ({ entry, driver, sample, form: formOf(entry, sample) }));
}

const NO_RETRIES: Retries = { attempts: 1, afterTimeout: false, options: [] };
const boundsOf = ({ entry, form }: Subject) => form.bounds ?? entry.bounds;
const decoysOf = ({ entry, form }: Subject) => form.decoys ?? entry.decoys ?? [];
const retriesOf = ({ entry, form }: Subject) => form.retries ?? entry.retries ?? NO_RETRIES;

function claim({ sample }: Subject, text: string, check: () => Promise<void>): Claim {
  return { text: `${sample.path}(): ${text}`, check };
}

function attemptsSetting({ on, option, counts }: Retries['options'][number], attempts: number): Setting {
  const values = { retries: attempts - 1, attempts, switch: attempts > 1 };
  return { on, option, value: () => values[counts] };
}

function runOnce(subject: Subject, experiment: Partial<Experiment>): Promise<Outcome> {
  const once = retriesOf(subject)
    .options.slice(0, 1)
    .map((option) => attemptsSetting(option, 1));
  const settings = [...once, ...(experiment.settings ?? [])];
  return run(subject, { behaviour: 'silent', waitMs: PATIENCE_MS, ...experiment, settings });
}

function expectEnded(outcome: Outcome, afterMs = TIMEOUT_MS) {
  expect(outcome.state).not.toBe('waiting');
  // A call that was refused or never sent also ends, and shows nothing.
  expect(outcome.requests, String(outcome.value)).toBeGreaterThan(0);
  expect(outcome.elapsedMs, String(outcome.value)).toBeGreaterThan(afterMs / 3);
}

function expectWaiting(outcome: Outcome) {
  expect(outcome.state, String(outcome.value)).toBe('waiting');
  expect(outcome.requests).toBeGreaterThan(0);
}

const timeoutSignal = () => AbortSignal.timeout(TIMEOUT_MS);
const timeoutFor = ({ inSeconds }: Bound) => (inSeconds ? TIMEOUT_MS / 1000 : TIMEOUT_MS);

/** How a bound is put to use. A custom transport or a hook makes the timeout unknown, so it claims nothing. */
function usageOf(bound: Bound): (Partial<Experiment> & { name: string }) | undefined {
  const option = (on: Setting['on'], option: string, value: Setting['value'], ...more: Setting[]) => ({
    name: `${option} on the ${on}`,
    settings: [{ on, option, value }, ...more],
  });
  switch (bound.mechanism) {
    case 'signal-option':
      return option(bound.on, bound.option, timeoutSignal);
    case 'number-option': {
      const needed: Setting[] = bound.needs ? [{ on: 'client', option: bound.needs, value: () => true }] : [];
      return option(bound.on, bound.option, () => timeoutFor(bound), ...needed);
    }
    case 'signal-argument':
      return { name: 'a signal as the last argument', lastArgument: timeoutSignal };
    case 'deadline-option':
      return option('call', bound.option, () => Date.now() + TIMEOUT_MS);
    case 'setter':
      return {
        name: `${bound.member} set on the client`,
        onClient: (client) => useSetter(bound, client),
      };
    case 'chained':
      return {
        name: `a chained ${bound.method}`,
        onResult: (result) => result[bound.method](bound.takes === 'signal' ? timeoutSignal() : TIMEOUT_MS),
      };
    case 'timeout-listener':
      return {
        ...option('call', 'timeout', () => TIMEOUT_MS),
        onResult: (request) => request.on('timeout', () => request.destroy(new Error('timed out'))),
      };
    case 'hook':
    case 'transport-option':
      return undefined;
  }
}

function useSetter(bound: Extract<Bound, { mechanism: 'setter' }>, client: any) {
  const { member, style, within } = bound;
  const options = {};
  if (within) setAt(options, within, timeoutFor(bound));
  if (style === 'assignment') return setAt(client.axiosRef ?? client, member, within ? options : TIMEOUT_MS);
  const names = member.split('.');
  const method = names.pop()!;
  names.reduce((owner, name) => owner[name], client)[method](within ? options : TIMEOUT_MS);
}

function boundClaims(subject: Subject, bound: Bound): Claim[] {
  const usage = usageOf(bound);
  if (!usage) return [];
  const { name, settings = [] } = usage;
  const isUseless = (text: string, experiment: Partial<Experiment>) =>
    claim(subject, `${name} does nothing ${text}`, async () =>
      expectWaiting(await runOnce(subject, experiment)),
    );
  const claims = [
    claim(subject, `${name} ends the wait`, async () => expectEnded(await runOnce(subject, usage))),
  ];
  if ('covers' in bound) {
    const check = async () => expect(await observedCover(subject, usage)).toBe(bound.covers);
    claims.push(claim(subject, `${name} covers ${bound.covers}`, check));
  }
  if (bound.mechanism === 'timeout-listener') claims.push(isUseless('without a listener', { settings }));
  if (bound.mechanism !== 'number-option') return claims;
  if (bound.needs) claims.push(isUseless(`without ${bound.needs}`, { settings: settings.slice(0, 1) }));
  if (bound.droppedBy) {
    const value = () => (bound.droppedBy === 'signal' ? new AbortController().signal : {});
    const rival: Setting = { on: 'call', option: bound.droppedBy, value };
    claims.push(isUseless(`beside ${bound.droppedBy}`, { settings: [...settings, rival] }));
  }
  if (bound.spansAttempts) {
    const check = async () => {
      const outcome = await run(subject, { behaviour: 'silent', waitMs: PATIENCE_MS, settings });
      expectEnded(outcome);
      expect(outcome.requests).toBe(1);
    };
    claims.push(claim(subject, `${name} spans all attempts`, check));
  }
  return claims;
}

async function observedCover(subject: Subject, usage: Partial<Experiment>): Promise<TimeoutCover> {
  const [dripping, stalled] = await Promise.all(
    (['dripping', 'stalled'] as const).map(async (behaviour) => {
      const outcome = await runOnce(subject, { ...usage, behaviour });
      if (subject.driver.ignoresBody) expect(outcome).toMatchObject({ state: 'resolved', requests: 1 });
      else if (outcome.state !== 'waiting') expectEnded(outcome);
      return outcome.state;
    }),
  );
  if (dripping !== 'waiting') return 'total';
  return stalled === 'waiting' ? 'headers' : 'idle';
}

function decoyClaim(subject: Subject, { on, option, because }: Decoy): Claim {
  const value = /signal$/i.test(option) ? timeoutSignal : () => TIMEOUT_MS;
  const place = typeof on === 'number' ? `in argument ${on + 1}` : `on the ${on}`;
  return claim(subject, `${option} ${place} ${because}`, async () =>
    expectWaiting(await runOnce(subject, { settings: [{ on, option, value }] })),
  );
}

function defaultClaim(subject: Subject): Claim {
  const ms = subject.entry.defaultTimeout?.ms ?? Infinity;
  if (ms > LONGEST_USEFUL_DEFAULT_MS) {
    return claim(subject, 'by default it is still waiting after 30 s', async () =>
      expectWaiting(await runOnce(subject, { waitMs: LONGEST_USEFUL_DEFAULT_MS + PATIENCE_MS })),
    );
  }
  const { attempts, afterTimeout, options } = retriesOf(subject);
  const holdMs = afterTimeout && options.length === 0 ? attempts * ms : ms;
  if (holdMs > BACKOFF_PATIENCE_MS + LONGEST_USEFUL_DEFAULT_MS) {
    return claim(subject, `by default it tries again after ${ms / 1000} s`, async () => {
      const { gapsMs } = await runOnce(subject, { waitMs: ms + PATIENCE_MS });
      expect(gapsMs).toHaveLength(1);
      expect(gapsMs[0]).toBeGreaterThan(ms - LAG_MS);
    });
  }
  return claim(subject, `by default it gives up after ${holdMs / 1000} s`, async () =>
    expectEnded(await runOnce(subject, { waitMs: holdMs + PATIENCE_MS }), holdMs),
  );
}

function failureClaim(subject: Subject): Claim {
  const { shows, status } = subject.entry.failure;
  return claim(subject, `a server's error ${shows}, with ${status.join(' or ')}`, async () => {
    const outcome = await runOnce(subject, { behaviour: 'failing', waitMs: BACKOFF_PATIENCE_MS });
    // A driver resolves with whatever a callback is given.
    expect(outcome.state).toBe(shows === 'throws' ? 'rejected' : 'resolved');
    expect(outcome.requests, String(outcome.value)).toBeGreaterThan(0);
    if (status.length === 0) return;
    expect(status.map((path) => valueAt(outcome.value, path))).toContain(subject.driver.downStatus ?? 503);
  });
}

function retryClaims(subject: Subject, retries: Retries, subjects: Subject[]): Claim[] {
  const makes = (who: Subject, attempts: number, text: string, experiment: Partial<Experiment> = {}) =>
    claim(who, `makes ${attempts} attempts ${text}`, async () => {
      const outcome = await run(who, { behaviour: 'failing', waitMs: BACKOFF_PATIENCE_MS, ...experiment });
      expect(outcome.state).not.toBe('waiting');
      expect(outcome.requests).toBe(attempts);
    });
  const { attempts, afterTimeout, readsOnly, options } = retries;
  const other = attempts === 2 ? 3 : 2;
  const { defaultAttempts } = subject.driver;
  if (defaultAttempts && attempts > other) {
    const fewer = { ...retries, attempts: other };
    const setting = attemptsSetting(options[0]!, other);
    const driver = { ...subject.driver, client: withSetting(subject.driver, setting) };
    const check = async () =>
      expect(defaultAttempts(subject.driver.client(await startServer('http', 'failing'), {}))).toBe(attempts);
    return [
      ...retryClaims({ ...subject, driver }, fewer, []).map((each) => ({
        ...each,
        text: each.text.replace('by default', `with ${setting.option}`),
      })),
      claim(subject, `is set to make ${attempts} attempts`, check),
    ];
  }
  const claims = [
    makes(subject, attempts, 'by default'),
    ...options.map((option) => {
      const count = option.counts === 'switch' ? 1 : other;
      return makes(subject, count, `with ${option.option} on the ${option.on}`, {
        settings: [attemptsSetting(option, count)],
      });
    }),
  ];
  if (attempts === 1) return claims;
  claims.push(...sleepClaims(subject, retries));

  const write = subjects.find((each) => each !== subject && retriesOf(each) === retries);
  if (write) claims.push(makes(write, readsOnly ? 1 : attempts, 'at a write'));
  else if (readsOnly) throw new Error(`${subject.entry.id} needs a sample of a write`);
  for (const method of retries.alsoMethods ?? []) {
    const sample = subjects.find((each) => each.sample.path === method.toLowerCase());
    if (!sample) throw new Error(`${subject.entry.id} needs a sample of a ${method}`);
    claims.push(makes(sample, attempts, `at a ${method}`));
  }
  const perAttempt = boundsOf(subject).find(
    (bound) => bound.mechanism === 'number-option' && !bound.spansAttempts,
  );
  const usage = perAttempt && usageOf(perAttempt);
  if (usage)
    claims.push(
      makes(subject, afterTimeout ? (retries.mostUnanswered ?? attempts) : 1, 'at a silent server', {
        ...usage,
        behaviour: 'silent',
      }),
    );
  return claims;
}

function withSetting({ client }: Driver, { option, value }: Setting): Driver['client'] {
  return (server, options) => client(server, { [option]: value(), ...options });
}

/** What a busy machine may add to a sleep. */
const LAG_MS = 1_500;

function sleepClaims(quick: Subject, retries: Retries): Claim[] {
  const { attempts, backoff, retryAfter, sleepsThroughSignal: versions = false } = retries;
  const sleepsThroughSignal =
    typeof versions === 'string'
      ? isWithin(releaseOf(quick.entry, quick.driver)!.version, versions)
      : versions;
  const subject = { ...quick, driver: { ...quick.driver, quickRetries: undefined } };
  const behaviour = retryAfter === 'always' ? 'limiting' : 'busy';
  const sleeps = sleepsOf(backoff, Math.min(attempts, 4));
  const totalMs = sleeps.reduce((sum, ms) => sum + ms, 0);
  const claims = [
    claim(
      subject,
      `sleeps up to ${Math.round(totalMs)} ms before its first ${sleeps.length} retries`,
      async () => {
        const { gapsMs } = await run(subject, { behaviour: 'failing', waitMs: totalMs + PATIENCE_MS });
        const sleptMs = sleeps.reduce((sum, _, index) => sum + gapsMs[index]!, 0);
        expect(sleptMs).toBeLessThan(totalMs + LAG_MS);
        // Jitter takes off at most half, or else the sleeps are too short to tell.
        if (totalMs > LAG_MS) expect(sleptMs).toBeGreaterThan(totalMs * 0.4);
      },
    ),
    claim(subject, `${retryAfter ? 'obeys' : 'ignores'} Retry-After`, async () => {
      const { gapsMs } = await run(subject, { behaviour, waitMs: RETRY_AFTER_MS + PATIENCE_MS });
      expect(gapsMs[0]).toBeDefined();
      expect(gapsMs[0]! > RETRY_AFTER_MS - 100).toBe(retryAfter !== undefined);
    }),
  ];
  const signal = boundsOf(subject).find(
    (bound) => bound.mechanism === 'signal-option' || ('takes' in bound && bound.takes === 'signal'),
  );
  if (!signal || !retryAfter) return claims;
  const check = async () => {
    const outcome = await run(subject, { ...usageOf(signal), behaviour, waitMs: BACKOFF_PATIENCE_MS });
    expectEnded(outcome);
    expect(outcome.elapsedMs > RETRY_AFTER_MS - 100).toBe(sleepsThroughSignal);
  };
  return [
    ...claims,
    claim(subject, `a signal ${sleepsThroughSignal ? 'waits for' : 'ends'} its sleep`, check),
  ];
}

function socketLimitClaim(
  subject: Subject,
  { on, option }: NonNullable<ClientEntry['socketLimits']>[number],
): Claim {
  return claim(subject, `${option} on the ${on} caps the calls in flight`, async () => {
    const isTls = /https/.test(option) || subject.driver.limitsOnlyTls;
    const settings = [{ on, option, value: () => 2 }];
    const outcome = await runOnce(subject, { settings, calls: 5, protocol: isTls ? 'tls' : undefined });
    expect(outcome).toMatchObject({ state: 'waiting', requests: 2 });
  });
}
