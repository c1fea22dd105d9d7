import { expect, test } from 'vitest';
import { project } from '../support/project';
import { fixable } from './support/fixing';

const URL = "'https://a.example.com/x'";
const callIn = (head: string, body: string) =>
  project({ 'a.ts': `${head}\nexport async function run(ms?: number) {\n  ${body}\n}\n` }).calls('a.ts')[0]!;

const GRPC = `import { credentials, makeGenericClientConstructor } from '@grpc/grpc-js';
const Stock = makeGenericClientConstructor({}, 'Stock');
const stock = new Stock('a.example.com:1', credentials.createInsecure());
declare const request: object, done: () => void;`;

test.for([
  [GRPC, 'stock.get(request, done);', 'request'],
  [GRPC, "const call = stock.get(request, done); call.on('metadata', done); call.cancel();", 'request'],
  [GRPC, "stock.watch(request).on('data', done);", 'stream'],
  [GRPC, 'const call = stock.watch(request); for await (const each of call) done(each);', 'stream'],
  [GRPC, 'return stock.watch({ id: 1 });', 'stream'],
  [GRPC, 'const call = stock.upload(done); call.write(request);', 'stream'],
  [
    "import wretch from 'wretch';",
    "await wretch('https://a.example.com/x?wait=30').get().json();",
    'long-poll',
  ],
  ["import needle from 'needle';", `return (await needle('get', ${URL})).body;`, 'request'],
])('%$: the kind of call is told from its use', ([head, body, operation]) => {
  expect(callIn(head!, body!).operation).toBe(operation);
});

const raced = (head: string, call: string) => `${head}
export async function run() {
  await Promise.race([${call}, new Promise((_, reject) => setTimeout(reject, 9000))]);
}\n`;

test.for([
  [
    "import Stripe from 'stripe';\nconst stripe = new Stripe('key');",
    'stripe.balance.retrieve()',
    /each attempt/,
  ],
  ['', `fetch(${URL}, { headers: { accept: 'text/event-stream' } })`, /may never end/],
  ['', `fetch(${URL}, { body: JSON.stringify({ stream: true }) })`, /start of the stream/],
] as const)('%$: a race is left alone where a timeout would cut a healthy call', ([head, call, reason]) => {
  expect(fixable({ 'a.ts': raced(head, call) }).withheld('Make the timeout end')).toMatch(reason);
});

test('a deadline is not shared out into attempts that are shorter than the p99', () => {
  const code = `import Stripe from 'stripe';
const stripe = new Stripe('key');
export const maxDuration = 3;
export async function GET() {
  // seawall: dependency=pay p99=500ms
  await stripe.paymentIntents.create({ amount: 1 }, { timeout: 20000 });
}\n`;
  const file = 'app/pay/route.ts';
  expect(fixable({ [file]: code }).withheld('Shorten', file)).toMatch(/under its p99 of 500 ms/);
});
