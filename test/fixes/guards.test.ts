import { describe, expect, test } from 'vitest';
import { beforeAndAfter, fixable, fixed } from './support/fixing';

const URL = "'https://pay.example.com/a'";

function cockatiel({
  filter = 'handleAll',
  open = '10000',
  counter = 'new ConsecutiveBreaker(5)',
  client = 'axios.get',
} = {}) {
  const names = ['circuitBreaker', /\w+Breaker/.exec(counter)![0], 'handleAll'];
  return `${client === 'fetch' ? '' : "import axios from 'axios';\n"}import { ${names.join(', ')} } from 'cockatiel';

const breaker = circuitBreaker(${filter}, { halfOpenAfter: ${open}, breaker: ${counter} });

export const run = () => breaker.execute(() => ${client}(${URL}));
`;
}

test.each([
  ['breaker-counts-client-errors', cockatiel(), 'handleWhen((error) => !isClientError(error))'],
  ['breaker-ignores-server-errors', cockatiel({ client: 'fetch' }), 'handleAll.orWhenResult(isServerError)'],
  [
    'breaker-tuning',
    cockatiel({ client: 'fetch', open: '100', counter: 'new ConsecutiveBreaker(1)' }),
    'halfOpenAfter: 5000, breaker: new ConsecutiveBreaker(5)',
  ],
  [
    'breaker-tuning',
    cockatiel({ client: 'fetch', counter: 'new CountBreaker({ threshold: 0.99, size: 2 })' }),
    '{ threshold: 0.5, size: 20, minimumNumberOfCalls: 10 }',
  ],
  ['breaker-no-jitter', cockatiel(), 'new DelegateBackoff(() => 10000 * (0.8 + 0.4 * Math.random()))'],
  ['unobserved-breaker', cockatiel(), "console.warn('Breaker for pay.example.com is', CircuitState[state])"],
] as const)('%s on cockatiel', (rule, before, after) => {
  expect(fixed(before, [rule]).text()).toContain(after);
});

describe('breaker-per-call', () => {
  test('moves the breaker out, with its constants, comments and listeners', () => {
    const { before, after } = beforeAndAfter(`
 import { circuitBreaker, ConsecutiveBreaker, handleAll } from 'cockatiel';
 
+const openMs = 10000;
+// Five in a row.
+const breaker = circuitBreaker(handleAll, { halfOpenAfter: openMs, breaker: new ConsecutiveBreaker(5) });
+breaker.onBreak(() => console.warn('open'));
+
 /** Charges. */
 export async function POST() {
-  const openMs = 10000;
-  // Five in a row.
-  const breaker = circuitBreaker(handleAll, { halfOpenAfter: openMs, breaker: new ConsecutiveBreaker(5) });
-  breaker.onBreak(() => console.warn('open'));
   return breaker.execute(() => fetch(${URL}));
 }
`);
    expect(fixed(before, ['breaker-per-call']).text()).toBe(after);
  });

  const inline = (limit: string) =>
    `import { bulkhead } from 'cockatiel';\nexport const run = (n: number) => bulkhead(${limit}).execute(() => fetch(${URL} + n));\n`;

  test('names a bulkhead that had no name', () => {
    expect(fixed(inline('200'), ['breaker-per-call']).text()).toContain(
      'const sharedBulkhead = bulkhead(200);',
    );
  });

  test('is withheld where the request goes into it', () => {
    expect(fixable({ 'a.ts': inline('n') }).withheld('Make the bulkhead once')).toBe(
      'it uses n, which differs for each request',
    );
  });
});

test.each([
  [
    `export const run = (ids: string[]) => Promise.all(ids.map((id) => fetch(${URL} + id)));\n`,
    '(id) => limit.execute(() => fetch(',
  ],
  [
    `export async function run(ids: string[]) {\n  await Promise.all(ids.map(async (id) => {\n    await fetch(${URL} + id);\n  }));\n}\n`,
    '  const limit = bulkhead(8, Infinity);\n  await Promise.all(ids.map((id) => limit.execute(async () => {',
  ],
  [
    `const load = (id: string) => fetch(${URL} + id);\nexport function run(ids: string[]) {\n  return Promise.all(ids.map(load));\n}\n`,
    'ids.map((item) => limit.execute(() => load(item)))',
  ],
  [
    `export const run = (ids: string[]) => Promise.all(Array.from(ids, (id) => fetch(${URL} + id)));\n`,
    'Array.from(ids, (id) => limit.execute(() => fetch(',
  ],
  [
    `export const run = (ids: string[]) => Promise.all(ids.map(async (id) => fetch(${URL} + id)).filter((_, index) => index > 0));\n`,
    'limit.execute(async () => fetch(',
  ],
])('a fan-out is capped: %s', (before, after) => {
  expect(fixed(before, ['unbounded-fan-out']).text()).toContain(after);
});

test('an endless retry is capped', () => {
  const code = `import { handleAll, retry } from 'cockatiel';\nconst policy = retry(handleAll, {});\nexport const run = () => policy.execute(() => fetch(${URL}));\n`;
  expect(fixed(code, ['unbounded-retry']).text()).toContain('retry(handleAll, { maxAttempts: 2 })');
});

test('a retry moves inside the breaker', () => {
  const code = `import { circuitBreaker, ConsecutiveBreaker, handleAll, retry, wrap } from 'cockatiel';
const breaker = circuitBreaker(handleAll, { halfOpenAfter: 10000, breaker: new ConsecutiveBreaker(5) });
const policy = wrap(retry(handleAll, { maxAttempts: 2 }), breaker);
export const run = () => policy.execute(() => fetch(${URL}));
`;
  expect(fixed(code, ['retry-outside-breaker']).text()).toContain(
    'wrap(breaker, retry(handleAll, { maxAttempts: 2 }))',
  );
});

describe('a fix that would do harm is withheld', () => {
  const withheld = (title: string) => (_name: string, code: string, reason: RegExp) =>
    expect(fixable({ 'a.ts': code }).withheld(title) ?? 'offered').toMatch(reason);
  const run = (body: string, head = '') =>
    `${head}\nexport async function run(ids: string[]) {\n${body}\n}\n`;
  const SEND = `fetch(${URL} + id)`;
  const COCKATIEL =
    "import { bulkhead, circuitBreaker, ConsecutiveBreaker, ConstantBackoff, handleAll, handleWhenResult, retry, timeout, wrap } from 'cockatiel';\n";
  const OPOSSUM = "import axios from 'axios';\nimport CircuitBreaker from 'opossum';\n";
  const BREAKER = 'circuitBreaker(handleAll, { halfOpenAfter: 10000, breaker: new ConsecutiveBreaker(5) })';
  const EXECUTE = `return policy.execute(() => fetch(${URL}));`;

  // prettier-ignore
  test.each([
    ['the first success wins', run(`await Promise.any(ids.map((id) => ${SEND}));`), /first success/],
    ['the items share a signal', run(`const signal = AbortSignal.timeout(900);\nawait Promise.all(ids.map((id) => fetch(${URL} + id, { signal })));`), /share a deadline/],
    ['a timeout is around them all', run(`await timeout(900, 'aggressive').execute(() => Promise.all(ids.map((id) => ${SEND})));`, COCKATIEL), /share a deadline/],
    ['each item gives a list of promises', run(`await Promise.all(ids.flatMap((id) => [${SEND}, ${SEND}]));`), /other than one promise/],
    ['items without a promise are filtered out', run(`await Promise.all(ids.map((id) => {\nconst sent = ${SEND};\nreturn id ? sent : null;\n}).filter(Boolean));`), /other than one promise/],
    ['the callback takes the index', run('await Promise.all(ids.map(load));', `const load = (id: string, index = 0) => fetch(${URL} + id + index);`), /just the item/],
    ['an item never ends', run(`await Promise.all(ids.map(async (id) => {\nwhile (true) await ${SEND};\n}));`), /never start/],
    ['a variable changes after the start', run(`let mode = 'a';\nconst all = ids.map((id) => fetch(${URL} + id + mode));\nmode = 'b';\nawait Promise.all(all);`), /mode may change/],
    ['another request may change a variable', run(`await Promise.all(ids.map((id) => fetch(${URL} + id + user)));`, "let user = '';\nexport const as = (id: string) => (user = id);"), /user may change/],
  ])('a cap, where %s', withheld('Run at most'));

  const perCall = (lines: string, options = '{}', send = `fetch(${URL})`) =>
    run(
      `${lines}\nconst breaker = new CircuitBreaker(() => ${send}, ${options});\nreturn breaker.fire();`,
      `${OPOSSUM}declare function currentUser(): string;`,
    );

  // prettier-ignore
  test.each([
    ["a constant holds the request's user", perCall('const user = currentUser();', '{}', `fetch(${URL} + user)`), /currentUser, which may differ/],
    ['a constant is filled for the request', perCall('const headers = { id: "" };\nheaders.id = ids[0];', '{}', `fetch(${URL}, { headers })`), /headers, which may differ/],
    ['it has a controller', perCall('const abortController = new AbortController();', '{ abortController }'), /AbortController/],
    ['it reads the environment', perCall('', '{ timeout: Number(process.env.MS) }'), /process.env/],
    ['it caches', perCall('', '{ cache: true }'), /one user's answer/],
    ['it has a small capacity', perCall('', '{ capacity: 2 }'), /turn healthy ones away/],
    ['it counts 4xx', perCall('', '{}', `axios.get(${URL})`), /counts 4xx/],
    ['the request shuts it down', perCall('').replace('return breaker.fire();', 'try {\nreturn await breaker.fire();\n} finally {\nbreaker.shutdown();\n}'), /calls shutdown/],
    ['it is set up as it is run', perCall('').replace('return breaker.', 'await breaker.fallback(() => 1).'), /set up and run/],
    ['the host varies', run(`const policy = ${BREAKER};\nreturn policy.execute(() => fetch(ids[0]));`, COCKATIEL), /several hosts/],
    ['its function is called further up', run(`const policy = ${BREAKER};\n${EXECUTE}`, `${COCKATIEL}import express from 'express';\nexpress().get('/', run);\nvoid run([]);`), /further up/],
  ])('a shared breaker, where %s', withheld('Make the breaker once'));

  const opossum = (options = '{}', more = '') =>
    `${OPOSSUM}const breaker = new CircuitBreaker(() => axios.get(${URL}), ${options});\n${more}\nexport const run = () => breaker.fire();\n`;

  // prettier-ignore
  test.each([
    ['Make the bulkhead once', run(`const policy = bulkhead(5);\n${EXECUTE}`, COCKATIEL), /limit of 5 would hold for all/],
    ['Use the usual tuning', cockatiel({ open: '100' }), /counts 4xx/],
    ['Stop counting 4xx', opossum('{}', 'breaker.fallback(() => null);'), /skips the fallback/],
    ['Count a returned 5xx', run(`return policy.execute(async () => (await fetch(${URL})).json());`, `${COCKATIEL}const policy = ${BREAKER};`), /cannot see the status/],
    ['Vary the open time', run(EXECUTE, `${COCKATIEL}const wait = new ConstantBackoff(9000);\nconst policy = ${BREAKER.replace('10000', 'wait')};`), /made elsewhere/],
    ['Log each change', run(`policy ??= ${BREAKER};\n${EXECUTE}`, `${COCKATIEL}let policy;`), /added each time/],
    ['Stop after', run(EXECUTE, `${COCKATIEL}const policy = retry(handleWhenResult((response) => response.status === 202), {});`), /until an answer is ready/],
    ['Stop after', `${COCKATIEL}await retry(handleAll, {}).execute(() => fetch(${URL}));`, /start-up waits out/],
    ['Stop after', run(EXECUTE.replace('return', 'void'), `${COCKATIEL}const policy = retry(handleAll, {});`), /nothing waits/],
    ['Move the retry', run(EXECUTE, `${COCKATIEL}const policy = wrap(retry(handleAll, { maxAttempts: 2 }), timeout(900, 'aggressive'), ${BREAKER});`), /stands between/],
    ['Move the retry', run(EXECUTE, `${COCKATIEL}const policy = wrap(retry(handleAll, {}), ${BREAKER});`), /cap it first/],
  ])('%s, %#', (title, code, reason) => withheld(title)(title, code, reason));

  test('jitter, on a cockatiel that takes no backoff', () => {
    const made = fixable({
      'lib/a.ts': cockatiel(),
      'lib/package.json': '{ "dependencies": { "cockatiel": "3.1.3" } }',
      'lib/node_modules/cockatiel/package.json': '{ "version": "3.1.3" }',
    });
    expect(made.withheld('Vary the open time', 'lib/a.ts')).toMatch(/needs cockatiel 3.2/);
  });
});

describe('ignore here', () => {
  const code = `export function run() {\n  // eslint-disable-next-line\n  return fetch(${URL});\n}\n`;

  test('leaves a place for the reason, and a second rule joins the first', () => {
    const made = fixable({ 'a.ts': code });
    made.apply('Ignore missing-timeout');
    made.apply('Ignore missing-breaker');
    expect(made.text()).toContain(
      '  // seawall-ignore missing-timeout, missing-breaker -- TODO: say why\n  // eslint',
    );
    expect(made.rules()).toEqual(['missing-bulkhead']);
  });

  test('an ignore that silences nothing is removed', () => {
    const ignoring = (rules: string) => code.replace('  //', `  // seawall-ignore ${rules} -- why\n  //`);
    expect(fixed(ignoring('nested-retry'), ['unused-ignore']).text()).toBe(code);
    expect(fixed(ignoring('nested-retry, missing-timeout'), ['unused-ignore']).text()).toBe(
      ignoring('missing-timeout'),
    );
  });
});
