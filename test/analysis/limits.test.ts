import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { LIMITS, limitPhrase, stoppedAt, type Limit } from '../../server/src/limits';
import { project } from '../support/project';
import { lines, reviewOf } from './generated';

const AXIOS = `import axios from 'axios';\n`;
const URL = `'https://h.example.com/a'`;
const past = (limit: Limit) => LIMITS[limit].value + 10;

/** Each function's result is made of twelve calls of the next, so one value takes 12 ** 4 runs. */
const DEAR = `${lines(
  5,
  (i) =>
    `function g${i}(x) { return ${Array(12)
      .fill(`g${i + 1}(x)`)
      .join(' + ')}; }`,
)}
  function g5(x) { return x; }`;

const wrappers = (depth: number) =>
  `${AXIOS}export const start = () => w0({ timeout: 1500 });
  export const other = () => w0({});
  ${lines(depth, (i) => `function w${i}(options) { return w${i + 1}(options); }`)}
  function w${depth}(options) { return axios.get(${URL}, options); }`;

describe('a timeout past a limit is unknown, and names the limit', () => {
  const cases: [Limit, string][] = [
    ['wrapperDepth', wrappers(past('wrapperDepth'))],
    [
      'evaluationSteps',
      `${AXIOS}${DEAR}\nexport const go = () => axios.get(${URL}, g0(1) ? { timeout: 1500 } : {});`,
    ],
    [
      'alternatives',
      `${AXIOS}const table = { ${lines(past('alternatives'), (i) => `k${i}: {},`)} last: { timeout: 1500 } };
      export const go = () => axios.get(${URL}, table[process.argv[2]]);`,
    ],
    [
      'nesting',
      `export function go() { const s0 = AbortSignal.timeout(1500);
      ${lines(past('nesting'), (i) => `const s${i + 1} = AbortSignal.any([s${i}]);`)}
      return fetch(${URL}, { signal: s${past('nesting')} }); }`,
    ],
  ];

  test.each(cases)('%s', (limit, code) => {
    const { calls, limits, rules } = reviewOf(code);
    expect(limits).toEqual([limit]);
    expect(calls.at(-1)?.timeout).toEqual({ state: 'unknown', reason: stoppedAt(limit) });
    expect(rules).not.toContain('missing-timeout');
  });
});

describe('a client past a limit is a blind spot', () => {
  const cases: [Limit, string][] = [
    [
      'tracedArguments',
      `${AXIOS}const send = (client) => client.get(${URL});
      ${lines(past('tracedArguments'), (i) => `function f${i}(a) { return send(a); }`)}
      send(axios);`,
    ],
    ['evaluationSteps', `${AXIOS}${DEAR}\nexport const go = () => (g0(1) ? axios : other).get(${URL});`],
  ];

  test.each(cases)('%s', (limit, code) => {
    expect(reviewOf(code).limits).toContain(limit);
  });
});

test('a breaker past a limit is unknown, not missing', () => {
  const depth = past('nesting');
  const { calls, rules } = reviewOf(`import CircuitBreaker from 'opossum';
    const a0 = () => fetch(${URL});
    ${lines(depth, (i) => `const a${i + 1} = a${i};`)}
    const breaker = new CircuitBreaker(a${depth});
    export const go = () => breaker.fire();`);
  expect(calls[0]?.breaker).toEqual({ state: 'unknown', reason: stoppedAt('nesting') });
  expect(rules).not.toContain('missing-breaker');
});

test('a function that 60 helpers each hand on twice has an unknown breaker', () => {
  const { calls } = reviewOf(`export const go = () => h0(() => fetch(${URL}));
    ${lines(60, (i) => `async function h${i}(work) { await h${i + 1}(work); await h${i + 1}(work); }`)}
    import { circuitBreaker, handleAll } from 'cockatiel';
    const breaker = circuitBreaker(handleAll, {});
    function h60(work) { return breaker.execute(() => work()); }`);
  expect(calls[0]?.breaker).toEqual({ state: 'unknown', reason: stoppedAt('helperPaths') });
});

test.each([
  [LIMITS.fanOutDepth.value, []],
  [LIMITS.fanOutDepth.value + 1, ['fanOutDepth']],
])('a fan-out %i calls above its outbound call meets the limits %j', (depth, expected) => {
  const { limits, rules } = reviewOf(`export const go = (ids) => Promise.all(ids.map((id) => f1(id)));
    ${lines(depth - 1, (i) => `function f${i + 1}(id) { return f${i + 2}(id); }`)}
    function f${depth}(id) { return fetch(${URL}); }`);
  expect(limits).toEqual(expected);
  expect(rules.includes('unbounded-fan-out')).toBe(expected.length === 0);
});

test('a call with more hosts than the limit says so', () => {
  const { calls, limits } = reviewOf(
    `const urls = [${lines(past('hosts'), (i) => `'https://h${i}.example.com/',`)}];
    export const go = () => fetch(urls[process.argv[2]]);`,
  );
  expect(limits).toEqual(['hosts']);
  expect(calls[0]?.dependency.hostVaries).toBe(true);
});

test('a file that was cut short has a note', () => {
  const depth = past('wrapperDepth');
  const { notes } = project({ 'a.ts': wrappers(depth) }).review('a.ts');
  expect(notes.map(({ message }) => message)).toEqual([
    `is not fully reviewed: ${stoppedAt('wrapperDepth')}, first on line ${depth + 4}`,
  ]);
});

test('the steps of a value do not depend on what was worked out before', () => {
  // Each part is within the budget, and together they are over it.
  const names = ['p0', 'p1', 'p2', 'p3', 'p4', 'p5', 'p6', 'p7'];
  const use = (value: string) =>
    `${AXIOS}import * as all from './values';
    export const go = () => axios.get(${URL}, all.${value} ? { timeout: 1500 } : {});`;
  const files = {
    'values.ts': `${DEAR}\n${names.map((name) => `export const ${name} = g3(1) + g3(1) + g3(1) + g3(1);`).join('\n')}
      export const sum = ${names.join(' + ')};`,
    'sum.ts': use('sum'),
    ...Object.fromEntries(names.map((name) => [`${name}.ts`, use(name)])),
  };
  const timeoutsIn = (order: string[]) => {
    const { calls } = project(files);
    return Object.fromEntries(order.map((name) => [name, calls(`${name}.ts`)[0]?.timeout.state]));
  };
  const expected = { sum: 'unknown', ...Object.fromEntries(names.map((name) => [name, 'present'])) };
  expect(timeoutsIn(['sum', ...names])).toEqual(expected);
  expect(timeoutsIn([...names, 'sum'])).toEqual(expected);
});

test.each(Object.keys(LIMITS) as Limit[])('docs/limits.md gives %s', (limit) => {
  const page = readFileSync('docs/limits.md', 'utf8').replaceAll(/ +/g, ' ');
  expect(page).toContain(`| \`${limit}\` | ${limitPhrase(limit).replace('the limit of ', '')} |`);
});

test('helpers that each wrap a handler twice stop at a limit, and leave the breaker unknown', () => {
  const { calls, limits } = reviewOf(`import express from 'express';
    const w0 = (f) => (...all) => f(...all);
    ${lines(25, (i) => `const w${i + 1} = (f) => w${i}(w${i}(f));`)}
    express().get('/a', w25(async () => fetch(${URL})));`);
  expect(limits).toContain('helperRuns');
  expect(calls.map(({ breaker }) => breaker.state)).toEqual(['unknown']);
});

test('callers of a factory are told apart behind 30 others that only hand their options on', () => {
  const { calls } = reviewOf(`${AXIOS}const f0 = (options) => axios.create(options);
    ${lines(30, (i) => `function f${i + 1}(options) { return f${i}(options); }`)}
    export const bare = () => f30({}).get(${URL});
    export const bounded = () => f30({ timeout: 100 }).get(${URL});`);
  expect(calls.map(({ timeout }) => timeout.state)).toEqual(['absent', 'present']);
});

test('a call that may go to many hosts is not named after the first', () => {
  const choosing = (count: number) =>
    reviewOf(`const hosts = { ${lines(count, (i) => `k${i}: 'https://h${i}.example.com',`)} };
      export function pingShard() { return fetch(hosts[process.argv[2]]); }`);
  expect([2, 6].map((count) => choosing(count).calls[0]?.dependency.name)).toEqual([
    'h0.example.com',
    'the hosts of pingShard',
  ]);
  expect(choosing(6).findings.map(({ message }) => message)).toContainEqual(
    expect.stringContaining('while a host of pingShard is failing'),
  );
});
