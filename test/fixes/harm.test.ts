import { describe, expect, test } from 'vitest';
import { workOut } from '../../server/src/fixes/work-out';
import { fixable, fixed, TIMEOUTS, WRAP } from './support/fixing';
import { released } from './support/module';

const URL = "'https://pay.example.com/a'";
const AXIOS = "import axios from 'axios';\n";
const holds = (made: ReturnType<typeof fixable>, file: string) =>
  made.reviewer.callersOf(made.calls(file)[0]!).map(({ holdMs }) => holdMs);

describe('an edit is withheld where the edited text shows that', () => {
  const outcomeOf = (code: string, from: string, to: string) => {
    const made = fixable({ 'a.ts': code });
    const start = code.indexOf(from);
    expect(start).toBeGreaterThan(-1);
    return workOut(made.reviewer, {
      write: (draft) => draft.edit(`${made.root}/a.ts`, start, start + from.length, to),
    });
  };
  const timed = `export const run = () => fetch(${URL}, { signal: AbortSignal.timeout(2000) });\n`;
  const bare = `declare const other: any;\nexport const run = () => fetch(${URL}, {});\n`;
  const client = (options: string) =>
    `${AXIOS}const api = axios.create({ baseURL: ${URL} });\nexport const run = () => api.get('/a', ${options});\n`;

  test.each([
    ['a call waits longer', timed, '2000', '3000', 'the call at a.ts:1 would wait 3 s in place of 2 s'],
    ['a call loses its timeout', timed, 'signal: AbortSignal.timeout(2000)', '', 'might lose its timeout'],
    ['a warning is only hidden', bare, '{})', 'other.options)', 'no timeout that can be confirmed'],
    ['a call vanishes', bare, 'fetch', 'other', 'could no longer be reviewed'],
    ['a request gets ten minutes', bare, '{})', '{ signal: AbortSignal.timeout(6e5) })', 'still wait 10 min'],
    ['the code does not parse', bare, '{})', '{)', 'would not parse'],
    [
      'a download is cut short',
      client("{ responseType: 'arraybuffer' }"),
      'baseURL',
      'timeout: 10000, baseURL',
      'would be cut off at 10 s, and may need 60 s',
    ],
    [
      'a longer timeout is undercut',
      client('{ signal: AbortSignal.timeout(45000) }'),
      'baseURL',
      'timeout: 10000, baseURL',
      'would be cut off at 10 s, before its own 45 s',
    ],
    [
      'a finding is gained',
      `${AXIOS}export async function run() {\n  const { data } = await axios.get(${URL}, { responseType: 'stream' });\n  data.resume();\n}\n`,
      'data.resume();',
      '',
      'it would raise unread-body at a.ts:3',
    ],
  ])('%s', (_, code, from, to, reason) => {
    expect(outcomeOf(code, from, to)).toEqual({ withheld: expect.stringContaining(reason) });
  });

  test('but not where it does no harm', () => {
    expect(outcomeOf(bare, '{})', '{ signal: AbortSignal.timeout(10000) })')).toHaveProperty('files');
  });
});

describe("a wrapper in which a caller's signal takes the place of its timeout", () => {
  const files = {
    'http.ts': `export async function send(url: string, { timeout, signal, ...init }: RequestInit & { timeout?: number } = {}) {
  const own = new AbortController();
  const clock = timeout && !signal ? setTimeout(() => own.abort(), timeout) : undefined;
  try {
    return await fetch(url, { ...init, signal: signal || own.signal });
  } finally {
    clearTimeout(clock);
  }
}
`,
    'a.ts': `import { send } from './http';
export const avatar = async () => (await send('https://img.example.com/me', { timeout: 2000 })).arrayBuffer();
export const token = async () => (await send('https://auth.example.com/token', { method: 'POST' })).json();
`,
  };

  test.each([[TIMEOUTS], [WRAP]])('keeps the 2 s of a download, and gives a request 10 s: %#', (rules) => {
    const made = fixable(files);
    made.fix(rules);
    expect(holds(made, 'http.ts')).toEqual([2000, 10_000]);
    expect(made.findings('a.ts').map(({ rule }) => rule)).toContain('untimed-body');
  });

  test('says why the body is left untimed', () => {
    expect(fixable(files).withheld('Time the body')).toBe(
      'the call at a.ts:2 would wait 10 min in place of 2 s',
    );
  });
});

describe('a wrapper whose callers make a download and a request', () => {
  const callers = `export const file = async () => (await open('/f')).arrayBuffer();\nexport const user = async () => (await open('/u')).json();\n`;

  test('gives each its own value where it takes one', () => {
    const made = fixed(
      `const open = (path: string, init?: RequestInit) => fetch(${URL} + path, init);\n${callers}`,
      TIMEOUTS,
    );
    expect(holds(made, 'a.ts')).toEqual([600_000, 10_000]);
  });

  test('keeps its warning where it takes none, also under a policy', () => {
    const made = fixable({ 'a.ts': `const open = (path: string) => fetch(${URL} + path);\n${callers}` });
    expect(made.withheld('Add a timeout')).toMatch(/^its callers differ/);
    expect(made.apply('Protect this call').notes.join()).toContain('still has no timeout');
    expect(made.rules()).toEqual(['missing-timeout']);
  });
});

test.each([
  ['`${base}/getUpdates?offset=1&timeout=30`', 90_000],
  ['`${base}/v1/kv/a?index=4&wait=5m`', 450_000],
  ['`${base}/sync?timeout=120000`', 180_000],
  ['`${base}/jobs?waitSeconds=${base.length}`', 90_000],
  ['`${base}/jobs?` + new URLSearchParams({ wait: "100" })', 150_000],
  ["`${base}/jobs`, { headers: { Prefer: 'wait=80' } }", 120_000],
  ['`${base}/hook?wait=true`', 10_000],
  ['`${base}/jobs?timeout=2`', 10_000],
])('a long poll outlasts what it asks the server for: %s', (args, ms) => {
  const made = fixed(`export const poll = (base: string) => fetch(${args});\n`, TIMEOUTS);
  expect(made.calls('a.ts')[0]!.holdMs).toBe(ms);
});

describe('inside a fan-out', () => {
  const one = `export const one = (id: string) => fetch(${URL} + id);\n`;
  const all = (body: string) => `${one}export async function all(ids: string[]) {\n  ${body}\n}\n`;

  test.each([
    'await Promise.all(ids.map(one));',
    'const jobs = ids.map(async (id) => { try { await one(id); } catch { return; } });\n  await Promise.all(jobs);',
    'ids.forEach((id) => void one(id));',
    'const jobs = [];\n  for (const id of ids) jobs.push(one(id));\n  await Promise.allSettled(jobs);',
    'await Promise.all(Array.from(ids, (id) => one(id)));',
  ])('a call gets no bulkhead: %j', (body) => {
    const made = fixable({ 'a.ts': all(body) });
    expect(made.withheld('Add only a bulkhead')).toMatch(/a bulkhead of 100 would reject healthy calls/);
    expect(made.apply('Protect this call').notes.join()).toContain('Cap the fan-out');
    expect(made.calls('a.ts')[0]).toMatchObject({
      breaker: { state: 'present' },
      bulkhead: { state: 'absent' },
    });
  });

  test("it bypasses the one that the dependency's other calls have", () => {
    const made = fixable({ 'a.ts': all('await Promise.all(ids.map(one));'), 'b.ts': one });
    made.fix(WRAP);
    expect(made.text()).toContain('bulkhead: false');
    expect(made.calls('b.ts')[0]!.bulkhead).toMatchObject({ guard: { limit: 100 } });
  });

  test.each([
    'for (const id of ids) await one(id);',
    "await Promise.all(['a', 'b'].map(one));\n  return ids;",
  ])('that is narrow, it has one: %j', (body) =>
    expect(fixed(all(body), WRAP).calls('a.ts')[0]!.bulkhead.state).toBe('present'),
  );
});

test('a wrap keeps a finding on the response in sight', () => {
  const made = fixable({
    'a.ts': `${AXIOS}export async function run() {\n  await axios.get(${URL}, { responseType: 'stream' });\n}\n`,
  });
  made.apply('Protect this call');
  expect(made.rules()).toEqual(['unread-body']);
});

test('a timeout under a retry of a write says that it may be sent twice, and states the total', () => {
  const code = (method: string) => `export async function run() {
  for (let attempt = 0; attempt < 3; attempt++) {
    try {
      return await fetch(${URL}, { method: '${method}' });
    } catch (error) {
      console.log(error);
    }
  }
}
`;
  const notes = (method: string) =>
    fixable({ 'a.ts': code(method) })
      .apply('Add a timeout')
      .notes.join(' ');
  expect(notes('POST')).toMatch(/3 tries, or 30 s in all.*may now be sent twice/);
  expect(notes('GET')).not.toContain('twice');
});

test('in bulk, the harmful fix is left out and the others are made', () => {
  const made = fixable({
    'a.ts': `${AXIOS}const api = axios.create({ baseURL: ${URL} });
export const a = () => api.get('/a');
export const b = () => api.get('/b');
// seawall-ignore missing-timeout: it runs for hours
export const c = () => api.get('/c');
`,
    'b.ts': `export const run = () => fetch(${URL});\n`,
  });
  expect(made.withheld('Add a timeout to the axios client')).toMatch(/overrule the ignore comment/);
  expect(made.fix(TIMEOUTS).skipped).toEqual([]);
  expect([...made.calls('a.ts'), ...made.calls('b.ts')].map(({ holdMs }) => holdMs)).toEqual([
    10_000,
    10_000,
    undefined,
    10_000,
  ]);
});

test.each([
  ['{ timeout: 30 }', 90_000],
  ['{ timeout: 600 }', 900_000],
  ['{ offset: 1, timeout: 5000 }', 90_000],
  ['{ waitSeconds: 30 }', 90_000],
  ['{ timeout: 2 }', 10_000],
  ['{ timeout: 5000 }', 5000],
])("a body of %s is still sent, and a server's seconds never become the timeout", (body, ms) => {
  for (const rules of [TIMEOUTS, WRAP]) {
    const made = fixed(`${AXIOS}export const run = () => axios.post(${URL}, ${body});\n`, rules);
    expect(made.text()).toContain(`${body}, { timeout: ${ms} }`);
    if (rules === WRAP) expect(made.text('resilience.ts')).toContain(`timeoutMs: ${ms},`);
  }
});

test("one caller's short timeout does not become its wrapper's policy", () => {
  const made = fixed(
    `${AXIOS}const send = (path: string, timeout?: number) => axios.get(${URL} + path, { timeout });
export const ping = () => send('/ping', 300);
export const stock = () => send('/stock');
`,
    WRAP,
  );
  expect(made.text('resilience.ts')).toContain('timeoutMs: 10000,');
});

describe('a race', () => {
  const within = `const within = <T>(work: Promise<T>, ms: number) => Promise.race([work, new Promise<never>((_, reject) => setTimeout(reject, ms))]);\n`;

  test("for a stream's headers does not cut off its body", () => {
    const made = fixable({
      'a.ts': `${within}export const run = async () => (await within(fetch(${URL}), 2000)).body?.getReader();\n`,
    });
    expect(made.withheld('Make the timeout')).toMatch(/only the start of the stream/);
  });

  test('in one caller does not cut off the others', () => {
    const made = fixable({
      'a.ts': `${within}const load = async () => (await fetch(${URL})).json();
export const hint = () => within(load(), 300);
export const report = () => load();
`,
    });
    expect(made.withheld('Add a timeout')).toMatch(/to suit the deadline of one/);
  });
});

test("a Request's signal is kept where no type tells of it", () => {
  const made = fixed(
    { 'a.js': `export const send = (request) => fetch(request);\nsend(new Request(${URL}));\n` },
    TIMEOUTS,
  );
  expect(made.text('a.js')).toContain('withTimeout(request.signal, 10000)');
  const inline = fixable({
    'a.ts': `const stop = new AbortController();\nexport const send = () => fetch(new Request(${URL}, { signal: stop.signal }));\n`,
  });
  expect(inline.withheld('Add a timeout')).toContain('its Request may carry a signal');
});

test.each([
  ['Post', 'absent'],
  ['Query', 'present'],
])('a GraphQL resolver of %s gets a bulkhead that is %s', (type, state) => {
  for (const code of [
    `export const resolvers = { ${type}: { author: () => fetch(${URL}) } };\n`,
    `declare const GraphQLObjectType: any;\nexport const type = new GraphQLObjectType({ name: '${type}', fields: { author: { resolve: () => fetch(${URL}) } } });\n`,
  ]) {
    const made = fixable({ 'a.ts': code });
    made.apply('Protect this call');
    expect(made.calls('a.ts')[0]!.bulkhead.state).toBe(state);
  }
});

test.each([
  ['if (axios.isAxiosError(error)) return null;\n    throw error;', true],
  ['if (!(error instanceof axios.AxiosError)) throw error;\n    return null;', true],
  ['if (axios.isAxiosError(error) && error.status === 404) return null;\n    throw error;', false],
  ["if (axios.isAxiosError(error)) throw new Error('upstream');\n    throw error;", false],
  ['class Gone extends Error {}\n    if (error instanceof Gone) return null;\n    throw error;', false],
  ['return String(error);', false],
])('a breaker is withheld under a catch that would rethrow its rejection: %j', (handler, isWithheld) => {
  const made = fixable({
    'a.ts': `${AXIOS}export async function run() {\n  try {\n    return await axios.get(${URL});\n  } catch (error) {\n    ${handler}\n  }\n}\n`,
  });
  const reason =
    "the catch at a.ts:5 recovers only from the client's own errors, and would rethrow BrokenCircuitError";
  expect(made.withheld('Protect this call')).toBe(isWithheld ? reason : undefined);
});

describe('a body that is read after other work', () => {
  const code = (call: string) => `declare function work(): Promise<void>;
export async function run() {
  // seawall: p99=200ms
  const response = await ${call};
  await work();
  return response.json();
}
`;

  test('is not held to the p99, and the fix says so', () => {
    const made = fixable({ 'a.ts': code(`fetch(${URL})`) });
    expect(made.apply('Add a timeout').notes.join()).toContain('read the body first');
    expect(made.calls('a.ts')[0]!.holdMs).toBe(10_000);
  });

  test('keeps a module that downloads it from being mended', () => {
    const made = fixable({
      'resilience.ts': `${released('cockatiel.ts')}export const pay = createPolicy({ name: 'pay', timeoutMs: 400 });\n`,
      'a.ts': `import { pay } from './resilience.js';\n${code(`pay.read((signal) => fetch(${URL}, { signal }))`)}`,
    });
    expect(made.withheld('Mend the policy module')).toMatch(/^the call at a.ts:5 awaits other work/);
  });
});

test('a wrap leaves the timeouts of a great many callers to their own fix', () => {
  const callers = Array.from(
    { length: 30 },
    (_, index) => `export const f${index} = () => send('/${index}');\n`,
  ).join('');
  const made = fixable({
    'a.ts': `const send = (path: string, signal?: AbortSignal) => fetch(${URL} + path, { signal });
export const timed = () => send('/a', AbortSignal.timeout(50));
${callers}`,
  });
  expect(made.fix(WRAP).notes.join()).toContain('30 of its callers still have no timeout');
  expect(new Set(made.rules())).toEqual(new Set(['missing-timeout']));
});
