// Runs one client's code, before and after each fix, in a process of its own. It observes and judges nothing.
import '../../support/loopback-only';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { ID, startDependency, type Condition } from './dependency';
import type { Kind } from './kinds';
import type { Row } from './rows';

export interface Sides<T> {
  before: T;
  after: T;
}

export interface Variant extends Pick<Kind, 'shape' | 'hasBreaker' | 'addsNoTimeout' | 'expires'> {
  name: string;
  /** Compiled with timeouts that a busy machine does not reach, and with short ones. */
  patient?: Sides<string>;
  hasty?: Sides<string>;
  /** What Seawall says of the hasty code after the fix. */
  holdMs: number;
}

export interface Trial extends Pick<Row, 'protocol' | 'dialect'> {
  variants: Variant[];
}

/** What a caller and the server can tell of one call. */
export interface Seen {
  /** Both are absent while it waits. */
  result?: string;
  error?: Record<string, unknown>;
  requests: number;
  isOpen: boolean;
}

export type Observed = Partial<
  Record<'healthy' | 'refused' | 'down' | 'hang' | 'stall' | 'slow' | 'expired', Sides<Seen>> &
    Record<'burst' | 'users', Seen[]> &
    Record<'afterRefusals' | 'afterErrors' | 'afterHangs', Seen>
>;

export interface Report {
  observed: Record<string, Observed>;
  /** Of all the kinds together. */
  megabytesKept: Sides<number>;
}

interface Code {
  run(id: string): Promise<unknown>;
  slow(id: string): Promise<unknown>;
  all(ids: string[]): Promise<unknown[]>;
}

/** The slack is counted in turns of the event loop, so it stretches on a busy machine. */
const SLACK = { turns: 60, eachMs: 50 };
const TO_OPEN = 12;
const MOST_TRIES = 4;
const LARGE_CALLS = 4;

const { variants, ...row }: Trial = JSON.parse(process.argv[2]!);
const { port, countsOf } = await startDependency(row);
const base = `http://127.0.0.1:${port}`;
Object.assign(process.env, { STOCK_URL: base, STOCK_PORT: port, RESEND_BASE_URL: base });

let serial = 0;
const newId = (condition: Condition) => `case${condition}${++serial}x`;
const times = <T>(count: number, make: () => T) => Array.from({ length: count }, make);

/** The caller's own id reads OWN, so another's answer stands out. */
function describe(value: unknown, id: string): Pick<Seen, 'result' | 'error'> {
  if (!(value instanceof Error)) {
    const withoutStacks = String(JSON.stringify(value)).replaceAll(/\\n {4}at [^"]*/g, '');
    return { result: withoutStacks.replaceAll(id, 'OWN') };
  }
  const { name, code, message, ...it } = value as any;
  const reply = it.response ?? it;
  const status = reply.status ?? reply.statusCode ?? it.$metadata?.httpStatusCode ?? it.meta?.statusCode;
  // Some messages hold the response's date, or how long the call took.
  const text = String(message)
    .split(/[{\n]| after \d/)[0]!
    .replace(ID, 'ID');
  return { error: { class: value.constructor.name, name, code, status, message: text } };
}

function start(call: (id: string) => Promise<unknown>, condition: Condition) {
  const id = newId(condition);
  let outcome: ReturnType<typeof describe> | undefined;
  const seen = (): Seen => ({ ...outcome, requests: countsOf(id).requests, isOpen: countsOf(id).open > 0 });
  const ended = call(id)
    .catch((error) => error)
    .then((value) => ((outcome = describe(value, id)), seen()));
  return { ended, seen, hasEnded: () => outcome !== undefined };
}

const finish = (call: Code['run'], condition: Condition) => start(call, condition).ended;

async function onBoth<T, U>({ before, after }: Sides<T>, work: (side: T) => Promise<U>): Promise<Sides<U>> {
  const results = await Promise.all([work(before), work(after)]);
  return { before: results[0], after: results[1] };
}

const load = (files: Sides<string>) =>
  onBoth(files, (file): Promise<Code> => import(pathToFileURL(file).href));

async function waitOut(holdMs: number, isOver: () => boolean) {
  for (const until = Date.now() + holdMs; Date.now() < until && !isOver();) await sleep(SLACK.eachMs);
  for (let turn = 0; turn < SLACK.turns && !isOver(); turn++) await sleep(SLACK.eachMs);
}

/** Starts calls that fail, and then a healthy one, which an open breaker rejects. */
async function afterMany(code: Code, condition: Condition, holdMs: number) {
  const calls = times(TO_OPEN, () => start(code.run, condition));
  await waitOut(holdMs, () => calls.every(({ hasEnded }) => hasEnded()));
  return finish(code.run, 'healthy');
}

async function answers({ hasBreaker }: Variant, code: Sides<Code>, observed: Observed) {
  for (const condition of ['healthy', 'refused'] as const)
    observed[condition] = await onBoth(code, ({ run }) => finish(run, condition));
  observed.users = await Promise.all([finish(code.after.run, 'late'), finish(code.after.run, 'healthy')]);
  if (hasBreaker) observed.afterRefusals = await afterMany(code.after, 'refused', 60_000);
}

async function bursts({ shape }: Variant, { after }: Sides<Code>, observed: Observed) {
  if (!shape) return void (observed.burst = await Promise.all(times(60, () => finish(after.run, 'healthy'))));
  const ids = times(40, () => newId('healthy'));
  const results = await after.all(ids).catch((error) => ids.map(() => error));
  observed.burst = ids.map((id, at) => ({ ...describe(results[at], id), ...countsOf(id), isOpen: false }));
}

async function megabytesInUse() {
  // A buffer is freed a turn after the collection that finds it.
  for (let round = 0; round < 2; round++) await sleep(5, globalThis.gc!());
  const { heapUsed, external } = process.memoryUsage();
  return (heapUsed + external) / 2 ** 20;
}

/** The timeouts are long, so whatever a timer or a signal holds is still there. */
async function memory(loaded: Sides<Code>[]): Promise<Sides<number>> {
  const kept = { before: 0, after: 0 };
  let level = await megabytesInUse();
  for (const side of ['before', 'after'] as const) {
    for (const code of loaded)
      for (let count = 0; count < LARGE_CALLS; count++) await code[side].run(newId('large'));
    const earlier = level;
    level = await megabytesInUse();
    kept[side] = level - earlier;
  }
  return kept;
}

async function errors({ hasBreaker }: Variant, code: Sides<Code>, observed: Observed) {
  const [down, afterErrors] = await Promise.all([
    onBoth(code, ({ run }) => finish(run, 'down')),
    hasBreaker && afterMany(code.after, 'down', 60_000),
  ]);
  Object.assign(observed, { down, afterErrors });
}

let queue: Promise<unknown> = Promise.resolve();

/** Calls with a short timeout set out one after another, so that each has a fair chance to be sent in time. */
function inTurn(call: Code['run'], condition: Condition) {
  const turn = queue.then(async () => {
    const started = start(call, condition);
    while (!started.hasEnded() && started.seen().requests === 0) await sleep(1);
    return started;
  });
  queue = turn;
  return turn;
}

/** A call that ran out of time before it was sent shows nothing, and is made again. */
async function watch(call: Code['run'], condition: Condition) {
  for (let tries = 1; ; tries++) {
    const started = await inTurn(call, condition);
    if (started.seen().requests > 0 || tries === MOST_TRIES) return started;
  }
}

async function waits(variant: Variant, code: Sides<Code>, observed: Observed) {
  const { shape, holdMs, hasBreaker, addsNoTimeout, expires } = variant;
  if (shape === 'stream' || shape === 'poll') {
    observed.slow = await onBoth(code, async ({ slow }) => (await watch(slow, shape)).ended);
    return;
  }
  const sent = {
    hang: onBoth(code, ({ run }) => watch(run, 'hang')),
    stall: onBoth(code, ({ run }) => watch(run, 'stall')),
  };
  const endOf = async (condition: 'hang' | 'stall') => {
    const { before, after } = await sent[condition];
    await waitOut(holdMs, () => after.hasEnded() && !after.seen().isOpen);
    const seen = after.seen();
    const opens = condition === 'hang' && hasBreaker && !addsNoTimeout;
    const [afterHangs] = await Promise.all([
      opens && sent.stall.then(() => afterMany(code.after, 'hang', holdMs)),
      // So that a timeout which the code had before, of the same length, has had its turn.
      after.hasEnded() && waitOut(0, before.hasEnded),
    ]);
    observed[condition] = { before: before.seen(), after: seen };
    if (afterHangs) observed.afterHangs = afterHangs;
  };
  await Promise.all([endOf('hang'), endOf('stall')]);
  if (expires) observed.expired = await onBoth(code, async ({ run }) => (await watch(run, 'healthy')).ended);
}

const report = Object.fromEntries(variants.map(({ name }): [string, Observed] => [name, {}]));
async function loadAll(pace: 'patient' | 'hasty') {
  const chosen = variants.filter((variant) => variant[pace]);
  return Promise.all(
    chosen.map(async (each) => [each, await load(each[pace]!), report[each.name]!] as const),
  );
}

const patient = await loadAll('patient');
const single = patient.filter(([{ shape }]) => !shape);
await Promise.all(single.map((each) => answers(...each)));
for (const each of patient) await bursts(...each);
const megabytesKept = await memory(single.map(([, code]) => code));
const hasty = await loadAll('hasty');
await Promise.all([...single.map((each) => errors(...each)), ...hasty.map((each) => waits(...each))]);
process.send!({ observed: report, megabytesKept } satisfies Report, () => process.exit());
