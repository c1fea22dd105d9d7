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
    cockatiel({ open: '100', counter: 'new ConsecutiveBreaker(1)' }),
    'halfOpenAfter: 10000, breaker: new ConsecutiveBreaker(5)',
  ],
  [
    'breaker-tuning',
    cockatiel({ counter: 'new CountBreaker({ threshold: 0.99, size: 2 })' }),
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
    expect(fixed(inline('5'), ['breaker-per-call']).text()).toContain('const sharedBulkhead = bulkhead(5);');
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
