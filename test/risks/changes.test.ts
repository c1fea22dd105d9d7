import { expect, test } from 'vitest';
import { changesBetween } from '../../server/src/risks/changes';
import type { Files } from '../support/project';
import { app, DB, risksIn, route } from './support';

const tax = (options = '', name = 'quote') =>
  `export async function ${name}() {\n  await fetch('https://tax.example.com/quote'${options});\n}\n`;
const within = (ms: number) => `, { signal: AbortSignal.timeout(${ms}) }`;
const IMPORTS = `import { db } from './db';\nimport { quote } from './tax';`;
const CART = route('/cart', 'await quote()');
const BASE = { 'db.ts': DB, 'tax.ts': tax(), 'app.ts': app(IMPORTS, CART) };

function changes(before: Files, after: Files) {
  return changesBetween(risksIn(before), risksIn(after)).map(({ change, risk, details }) =>
    `${change} ${risk.dependency} ${details.join(' ')}`.trim(),
  );
}

test('moved lines, renamed files, functions and routes, and a route with no call change nothing', () => {
  const after = {
    'db.ts': DB,
    'lib/duty.ts': `// Moved.\r\n\r\n${tax('', 'duty')}`,
    'server.ts': app(
      `import { duty } from './lib/duty';`,
      route('/new', '1'),
      route('/basket', 'await duty()'),
    ),
  };
  expect(changes(BASE, after)).toEqual([]);
});

test.each([
  [
    'a new route',
    { 'app.ts': app(IMPORTS, CART, route('/pay', 'await quote()')) },
    /^worsened tax.* newly reached from GET \/pay\.$/,
  ],
  [
    'a transaction',
    { 'app.ts': app(IMPORTS, route('/cart', 'await db.transaction(async () => { await quote(); })')) },
    /^worsened tax.* inside a transaction.*one of the 5 connections/,
  ],
  [
    'a new dependency',
    { 'ping.ts': `export const ping = () => fetch('https://ping.example.com');` },
    /^added ping.example.com$/,
  ],
  ['a second call', { 'tax.ts': tax() + tax('', 'again') }, /^worsened tax.* 1 new call, in tax.ts/],
  ['a timeout', { 'tax.ts': tax(within(1000)) }, /^removed tax.* What is left to do: Put a breaker/],
  ['deleting the call', { 'tax.ts': 'export async function quote() {}' }, /^removed tax.example.com$/],
])('%s', (_, edits, expected) => {
  expect(changes(BASE, { ...BASE, ...edits })).toEqual([expect.stringMatching(expected)]);
});

test('a longer or a lost timeout is worse, and a shorter one is not', () => {
  const timed = (ms: number) => ({ ...BASE, 'tax.ts': tax(within(ms)) });
  expect(changes(timed(1000), timed(20_000))).toEqual([expect.stringMatching(/^worsened .* wait for 20 s/)]);
  expect(changes(timed(1000), BASE)).toEqual([expect.stringMatching(/^worsened .* no longer has a timeout/)]);
  expect(changes(timed(20_000), timed(1000))).toEqual([]);
});
