import type { Row } from './rows';

/** One way of fixing, and the code that it is tried on. */
export interface Kind {
  /** Absent where the client cannot be used in that way. `ms` is the timeout that the code has, if any. */
  code: (row: Row, ms: number) => string | undefined;
  /** `seawall fix`, `seawall fix --rule missing-breaker`, or the title of a quick fix. */
  by: 'fix' | 'wrap' | RegExp;
  /** The code is run through `all` or `slow`, and not through `run`. */
  shape?: 'fan-out' | 'stream' | 'poll';
  /** A hang ended before the fix too. */
  hadTimeout?: true;
  /** It leaves a call without a timeout as it is. */
  addsNoTimeout?: true;
  hasBreaker?: true;
  /** Its signal has run out by the time of a later call. */
  expires?: true;
}

const SEND_WITH_TIMEOUT = 'async function send(id: string, timeoutMs?: number) {';

const given = (option: string, value: string) => option.replace('$', () => value);
const exported = (name: string, result: string) =>
  `export async function ${name}(id: string) {\n  return ${result};\n}\n`;
const plain = ({ call }: Row) => exported('run', call(''));
const callersOf = (wrapper: string) =>
  [wrapper, exported('run', 'await send(id)'), exported('again', 'await send(id)')].join('\n');
const timed = ({ call, timeout, signal }: Row, ms: number) => {
  const option = timeout ? given(timeout, `${ms}`) : signal && given(signal, `AbortSignal.timeout(${ms})`);
  return option && exported('run', call(option));
};
const withSignal =
  (code: (call: (signal: string) => string, ms: number) => string): Kind['code'] =>
  ({ call, signal }, ms) =>
    signal && code((value) => call(given(signal, value)), ms);

/** Ordinary calls share the client, so that their short timeout could reach the slow one. */
const beside = (row: Row, body: string | undefined) =>
  body &&
  `${plain(row)}\n${exported('again', row.call(''))}\nexport async function slow(id: string) {\n  ${body}\n}\n`;
const stream = (row: Row) => beside(row, row.stream);
const longPoll = (row: Row) => beside(row, row.longPoll && `return await ${row.longPoll};`);

const fanOut = (body: string) => (row: Row) =>
  `async function one(id: string) {\n  return ${row.call('')};\n}\n\nexport async function all(ids: string[]) {\n  ${body}\n}\n`;

export const KINDS: Record<string, Kind> = {
  call: { code: plain, by: /^Add a timeout$/ },
  client: {
    code: (row) => `${plain(row)}\n${exported('again', row.call(''))}`,
    by: /^Add a timeout to the .* client/,
  },
  wrapper: {
    code: withSignal((call) =>
      callersOf(`async function send(id: string, signal?: AbortSignal) {\n  return ${call('signal')};\n}\n`),
    ),
    by: 'fix',
  },
  "wrapper's number": {
    code: ({ call, timeout, refusesUndefined }) =>
      timeout && !refusesUndefined
        ? callersOf(`${SEND_WITH_TIMEOUT}\n  return ${call(given(timeout, 'timeoutMs'))};\n}\n`)
        : undefined,
    by: 'fix',
  },
  "wrapper's timer": {
    code: withSignal((call) =>
      callersOf(`${SEND_WITH_TIMEOUT}
  const controller = new AbortController();
  const timer = timeoutMs ? setTimeout(() => controller.abort(), timeoutMs) : undefined;
  try {
    return ${call('controller.signal')};
  } finally {
    clearTimeout(timer);
  }
}\n`),
    ),
    by: 'fix',
  },
  'joined signal': {
    code: withSignal(
      (call) =>
        `export const shutdown = new AbortController();\n\n${exported('run', call('shutdown.signal'))}`,
    ),
    by: 'fix',
  },
  race: {
    code: ({ call }, ms) => `function late() {
  return new Promise((_, reject) => setTimeout(() => reject(new RangeError('late')), ${ms}));
}

${exported('send', call('')).replace('export ', '')}
${exported('run', 'await Promise.race([send(id), late()])')}`,
    by: 'fix',
    hadTimeout: true,
  },
  'unpassed signal': {
    code: ({ call, signal }, ms) =>
      signal &&
      `export async function run(id: string) {
  const controller = new AbortController();
  const timer = setTimeout(() => controller.abort(), ${ms});
  try {
    return ${call('')};
  } finally {
    clearTimeout(timer);
  }
}\n`,
    by: 'fix',
  },
  'reused signal': {
    code: withSignal(
      (call, ms) => `const deadline = AbortSignal.timeout(${ms});\n\n${exported('run', call('deadline'))}`,
    ),
    by: 'fix',
    expires: true,
  },
  'untimed body': {
    code: ({ response }, ms) =>
      response &&
      `export async function run(id: string) {
  const controller = new AbortController();
  const timer = setTimeout(() => controller.abort(), ${ms});
  const response = await ${response('signal: controller.signal')};
  clearTimeout(timer);
  return await response.json();
}\n`,
    by: 'fix',
    hadTimeout: true,
  },
  'exceeds caller': {
    code: (row, ms) => {
      const code = timed(row, 100 * ms)?.replace('export async function run', 'export async function GET');
      return code && `export const maxDuration = ${(6 * ms) / 1000};\n\n${code}\nexport const run = GET;\n`;
    },
    by: /^Shorten the timeout/,
  },
  wrap: { code: plain, by: 'wrap', hasBreaker: true },
  'wrap, timed': { code: timed, by: 'wrap', hasBreaker: true, hadTimeout: true },
  breaker: { code: plain, by: /^Add only a circuit breaker/, addsNoTimeout: true, hasBreaker: true },
  bulkhead: { code: plain, by: /^Add only a bulkhead/, addsNoTimeout: true },
  'stream, timeout': { code: stream, by: 'fix', shape: 'stream' },
  'stream, wrap': { code: stream, by: 'wrap', shape: 'stream' },
  'long poll, timeout': { code: longPoll, by: 'fix', shape: 'poll' },
  'long poll, wrap': { code: longPoll, by: 'wrap', shape: 'poll' },
  'fan-out': {
    code: fanOut('return await Promise.all(ids.map((id) => one(id)));'),
    by: 'wrap',
    shape: 'fan-out',
  },
};

/** How a fan-out is written does not depend on the client, so these are tried on one. */
const FAN_OUTS: Record<string, string> = {
  'map by name': 'return Promise.all(ids.map(one));',
  allSettled:
    'return (await Promise.allSettled(ids.map(async (id) => await one(id)))).map((each) => each.value ?? each.reason);',
  'map, awaited later': 'const pending = ids.map((id) => one(id));\n  return await Promise.all(pending);',
  'map, for await':
    'const results = [];\n  for await (const result of ids.map((id) => one(id))) results.push(result);\n  return results;',
  'push in a loop':
    'const pending = [];\n  for (const id of ids) pending.push(one(id));\n  return Promise.all(pending);',
  'index in a loop':
    'const pending = [];\n  for (let at = 0; at < ids.length; at++) pending[at] = one(ids[at]);\n  return Promise.all(pending);',
  'push in forEach':
    'const pending = [];\n  ids.forEach((id) => pending.push(one(id)));\n  return Promise.all(pending);',
  'async forEach': `const results = [];
  let left = ids.length;
  await new Promise((resolve) =>
    ids.forEach(async (id, at) => {
      results[at] = await one(id).catch((error) => error);
      if (--left === 0) resolve(undefined);
    }),
  );
  return results;`,
  'Array.from': 'return Promise.all(Array.from(ids, (id) => one(id)));',
  flatMap: 'return Promise.all(ids.flatMap((id) => [one(id)]));',
  reduce: 'return Promise.all(ids.reduce((pending, id) => [...pending, one(id)], []));',
  'a Map of promises':
    'const pending = new Map();\n  for (const id of ids) pending.set(id, one(id));\n  return Promise.all(pending.values());',
  thunks: 'const tasks = ids.map((id) => () => one(id));\n  return Promise.all(tasks.map((task) => task()));',
  'batches of 20': `const results = [];
  for (let at = 0; at < ids.length; at += 20) results.push(...(await Promise.all(ids.slice(at, at + 20).map(one))));
  return results;`,
  workers: `const results = [];
  let next = 0;
  const work = async () => {
    for (let at = next++; at < ids.length; at = next++) results[at] = await one(ids[at]);
  };
  await Promise.all(Array.from({ length: 20 }, work));
  return results;`,
  recursion: `if (ids.length === 1) return [await one(ids[0])];
  const half = ids.length >> 1;
  return (await Promise.all([all(ids.slice(0, half)), all(ids.slice(half))])).flat();`,
};

export const FAN_OUT_KINDS: Record<string, Kind> = Object.fromEntries(
  Object.entries(FAN_OUTS).map(([name, body]) => [
    name,
    { code: fanOut(body), by: 'wrap', shape: 'fan-out' },
  ]),
);
