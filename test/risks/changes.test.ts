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
  [
    'a timeout',
    { 'tax.ts': tax(within(1000)) },
    /^improved tax.* now has a timeout.* wait for 1 s, and could for 5 min/,
  ],
  ['deleting the call', { 'tax.ts': 'export async function quote() {}' }, /^removed tax.example.com$/],
])('%s', (_, edits, expected) => {
  expect(changes(BASE, { ...BASE, ...edits })).toEqual([expect.stringMatching(expected)]);
});

test('a longer or a lost timeout is worse, and a shorter one is better', () => {
  const timed = (ms: number) => ({ ...BASE, 'tax.ts': tax(within(ms)) });
  expect(changes(timed(1000), timed(20_000))).toEqual([expect.stringMatching(/^worsened .* wait for 20 s/)]);
  expect(changes(timed(1000), BASE)).toEqual([expect.stringMatching(/^worsened .* no longer has a timeout/)]);
  expect(changes(timed(20_000), timed(1000))).toEqual([
    'improved tax.example.com It can now wait for 1 s, and could for 20 s before.',
  ]);
});

test('a timeout that still lets the pool fill improves its risk, and does not remove it', () => {
  const held = app(IMPORTS, route('/cart', 'await db.transaction(async () => { await quote(); })'));
  const before = { ...BASE, 'app.ts': held };
  const [only, ...rest] = changesBetween(
    risksIn(before),
    risksIn({ ...before, 'tax.ts': tax(within(240_000)) }),
  );
  expect(rest).toEqual([]);
  expect(only).toMatchObject({
    change: 'improved',
    risk: { summary: expect.stringMatching(/4 min.*can fill up/) },
  });
  expect(changes(before, BASE)).toEqual([
    expect.stringMatching(/^improved .* no longer runs inside a transaction/),
  ]);
});

test('fewer calls or routes improve a risk, and silencing one of its findings does not', () => {
  expect(changes({ ...BASE, 'tax.ts': tax() + tax('', 'again') }, BASE)).toEqual([
    'improved tax.example.com It has 1 call fewer.',
  ]);
  expect(changes({ ...BASE, 'app.ts': app(IMPORTS, CART, route('/pay', 'await quote()')) }, BASE)).toEqual([
    'improved tax.example.com It no longer holds up GET /pay.',
  ]);
  const silenced = tax().replace('  await', '  // seawall-ignore missing-timeout -- later\n  await');
  expect(changes(BASE, { ...BASE, 'tax.ts': silenced })).toEqual([]);
});

test.each([
  ['setInterval(() => quote(), EVERY);', '86_400_000', '80_000_000', '5000'],
  ['setInterval(() => { void quote(); }, EVERY);', '86_400_000', '80_000_000', '5000'],
  [
    `import cron from 'node-cron';\ncron.schedule('EVERY', () => quote());`,
    '0 3 * * *',
    '0 4 * * *',
    '*/5 * * * * *',
  ],
])('a much more frequent schedule is worse: %s', (code, daily, alike, often) => {
  const every = (period: string) => ({ ...BASE, 'app.ts': app(IMPORTS, code.replace('EVERY', period)) });
  expect(changes(every(daily), every(often))).toEqual([
    'worsened tax.example.com Its schedule now runs every 5 s, and ran every 24 h before.',
  ]);
  expect(changes(every(often), every(daily))).toEqual([expect.stringMatching(/^improved .* every 24 h/)]);
  expect(changes(every(daily), every(alike))).toEqual([]);
});

test.each([
  'export const quote = () => fetch(`${process.env.NAME}/quote`);',
  'export const quote = () => fetch(process.env.NAME!);',
  'const { NAME } = process.env;\nexport const quote = () => fetch(NAME + "/quote");',
  'const base_NAME = process.env.NAME;\nexport const quote = () => fetch(`${base_NAME}/quote`);',
])('a renamed variable changes nothing: %s', (code) => {
  const named = (name: string) => ({ ...BASE, 'tax.ts': code.replaceAll('NAME', name) });
  expect(changes(named('TAX_URL'), named('DUTY_BASE_URL'))).toEqual([]);
});

test('another variable with another path, or another host, is another dependency', () => {
  const calling = (url: string) => ({ ...BASE, 'tax.ts': `export const quote = () => fetch(\`${url}\`);` });
  expect(changes(calling('${process.env.TAX_URL}/quote'), calling('${process.env.MAIL_URL}/send'))).toEqual([
    'added MAIL_URL',
    'removed TAX_URL',
  ]);
  expect(changes(calling('https://a.example.com/x'), calling('https://b.example.com/x'))).toHaveLength(2);
});
