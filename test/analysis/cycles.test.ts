import { expect, test } from 'vitest';
import { project } from '../support/project';

const GROWTHS = [
  'x = [...x, item]',
  'x = [...x]',
  'x = [x]',
  'x.push(...x)',
  'x.push(x)',
  'x = { ...x }',
  'x = { ...x, signal: x.signal, timeout: x }',
  'x.signal = x',
  'x = x.next',
  'x = x[0]',
  'x = x()',
  'x = x.concat(x)',
  'x = x.filter(Boolean)',
  'x = x.map((each) => x)',
  'x = x.extend(x)',
  'x = x.bind(x)',
  'x = () => x',
  'x = `${x}/a`',
  'x = new URL(x, x)',
  'x = new Request(x, x)',
  'x = new Agent(x)',
  'x = new Set(x)',
  'x = Object.assign(x, x)',
  'x = AbortSignal.any([x, ...x])',
  'x = axios.create(x)',
  'x = wrap(x, x)',
  'x = grow(x)',
  '[x] = [x]',
];

const USES = `
    await fetch(x, x);
    await fetch(x[0], { signal: x, dispatcher: x });
    await axios(x);
    await axios.get(...x);
    await x.execute(() => fetch(x.url));
    await x.get('/a');
    for (const each of x) await each.post(each, each, each);
    await Promise.all(x.map((each) => fetch(each)));`;

test.each(GROWTHS)('a value that is built from itself is followed to an end: %s', (growth) => {
  const { calls } = project({
    'a.ts': `import axios from 'axios';
import { wrap } from 'cockatiel';
import { Agent } from 'undici';
const grow = (list) => [...list, ...grow(list)];
export async function run(items) {
  let x = [];
  for (const item of items) {${USES}
    ${growth};${USES}
  }
}`,
  });
  expect(calls('a.ts').length).toBeGreaterThanOrEqual(12);
});

test('recursion and import cycles end', () => {
  const { findings } = project({
    'a.ts': `import { b, options } from './b';
export const base = { ...options };
export function a(url: string, init = base) { return b(url, init) ?? fetch(url, init); }`,
    'b.ts': `import { a, base } from './a';
export * from './a';
export const options = { ...base };
export function b(url: string, init = options) { return a(url, { ...init }); }`,
  });
  expect(findings('a.ts').map(({ rule }) => rule)).toContain('missing-breaker');
});

test('a graph of diamonds with 2 to the 40th paths gives one path for its entry point', () => {
  const levels = Array.from(
    { length: 40 },
    (_, level) => `function left${level}(url, init) { return top${level + 1}(url, { ...init }); }
function right${level}(url, init) { return top${level + 1}(url + '/a', init); }
function top${level}(url, init) { return url ? left${level}(url, init) : right${level}(url, init); }`,
  );
  const { calls } = project({
    'a.ts': `import express from 'express';
${levels.join('\n')}
function top40(url, init) { return fetch(url); }
express().get('/a', (request) => top0(request.url, {}));`,
  });
  expect(
    calls('a.ts').map(({ timeout, paths }) => [timeout.state, paths.map(({ entry }) => entry?.name)]),
  ).toEqual([['absent', ['GET /a']]]);
});
