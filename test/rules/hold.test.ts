import { expect, test } from 'vitest';
import { modelOf } from '../../server/src/cascade/call-model';
import { describeHold, holdCaveats } from '../../server/src/rules/hold-wording';
import { factsAbout } from '../../server/src/summary/call-facts';
import { project } from '../support/project';

const IMPORTS = `import Anthropic from '@anthropic-ai/sdk';
import { Storage } from '@google-cloud/storage';
import { WebClient } from '@slack/web-api';
import axios from 'axios';
import got from 'got';
import ky from 'ky';
import OpenAI from 'openai';
import Stripe from 'stripe';
const signal = (ms: number) => ({ signal: AbortSignal.timeout(ms) });`;

function reviewed(code: string, versions = {}) {
  const { calls, findings } = project({
    'package.json': JSON.stringify({
      dependencies: { stripe: '23.4.0', ky: '2.2.0', got: '14.6.6', ...versions },
    }),
    'a.ts': `${IMPORTS}\nexport async function run(url: string) { return ${code}; }`,
  });
  return { call: calls('a.ts')[0]!, messages: findings('a.ts').map(({ message }) => message) };
}

const STRIPE = `new Stripe('key', { timeout: 10_000 }).customers.list()`;
const OPENAI = `new OpenAI({ timeout: 20_000 }).chat.completions.create({}, signal(25_000))`;

test.for([
  [STRIPE, '31.5 s in all: 3 attempts of 10 s, with backoff, or longer with a trickling body'],
  [
    `new Stripe('key', { timeout: 10_000, maxNetworkRetries: 6 }).customers.list()`,
    '87.5 s in all: 7 attempts of 10 s, with backoff, or longer with a trickling body',
  ],
  [OPENAI, '25 s in all: attempts of 20 s until the deadline, or longer with a Retry-After'],
  [
    `new Anthropic({ timeout: 20_000 }).messages.create({}, signal(25_000))`,
    '25 s in all: attempts of 20 s until the deadline',
  ],
  [
    `new Anthropic({ timeout: 2_000 }).messages.create({})`,
    '7.5 s in all: 3 attempts of 2 s, with backoff, or longer with a Retry-After',
  ],
  [`new Anthropic({ timeout: 2_000, maxRetries: 0 }).messages.create({})`, '2 s'],
  [`new OpenAI({ timeout: 2_000, maxRetries: 0 }).models.list()`, '2 s, or longer with a slow body'],
  [
    `new WebClient('key', { timeout: 2_000, retryConfig: { retries: 0 } }).users.list()`,
    '2 s, or longer with a Retry-After',
  ],
  [
    `got(url, { timeout: { request: 500 }, retry: { calculateDelay: () => 9_000 } })`,
    '1.5 s in all: 3 attempts of 500 ms, or longer with its own backoff or a Retry-After',
  ],
  [`got.post(url, { timeout: { request: 500 } })`, '500 ms'],
  [`ky(url).json()`, '10 s, or longer with retries of slow errors or a Retry-After'],
  [`ky(url, { totalTimeout: 5_000 }).json()`, '5 s'],
  [`axios.get(url, { timeout: 2_000 })`, '2 s, or longer with a trickling body'],
  [
    `axios.get(url, { timeout: 2_000, ...signal(9_000) })`,
    '2 s, or longer with a trickling body (9 s at most)',
  ],
  [`axios.get(url)`, 'no limit'],
  [`fetch(url, signal(2_000))`, '2 s'],
] as const)('%s holds for %s', ([code, hold]) => {
  expect(factsAbout(reviewed(code).call)).toContainEqual({ label: 'Worst-case hold', text: hold });
});

test('a signal ends the sleep of a newer OpenAI', () => {
  expect(holdCaveats(reviewed(OPENAI, { openai: '7.17.0' }).call)).toEqual([]);
});

test.for([
  ['maxRetries: 1', 2],
  ['maxRetries: 0', 4],
  ['autoRetry: false, maxRetries: 2', 1],
  ['autoRetry: true, maxRetries: 2', 3],
] as const)('Google Cloud Storage with %s makes %i attempts', ([options, count]) => {
  const { call } = reviewed(`new Storage({ retryOptions: { ${options} } }).bucket('b').exists()`);
  expect(call.attempts.count).toBe(count);
});

test('the hold and its caveats can be had apart', () => {
  const { call } = reviewed(STRIPE);
  expect(call.holdMs).toBe(31_500);
  expect(describeHold(call)).toBe('31.5 s in all: 3 attempts of 10 s, with backoff');
  expect(holdCaveats(call)).toEqual([
    'The timeout restarts with each chunk, so a trickling body can outlast it.',
  ]);
});

test('a message counts the backoff', () => {
  expect(reviewed(`new Stripe('key').customers.list()`).messages).toContain(
    'No timeout: api.stripe.com can hold this request for 4 min (3 attempts of 80 s, with backoff), or longer with a trickling body',
  );
});

test("the cascade runs the client's own backoff and deadline, and says what can outlast them", () => {
  const { call } = reviewed(OPENAI);
  const { protections, notes, readings } = modelOf(call, call.paths[0]!);
  expect(protections).toMatchObject({
    timeoutMs: 20_000,
    deadlineMs: 25_000,
    retry: { attempts: 3, backoffMs: 500, maxBackoffMs: 8_000 },
  });
  expect(readings.filter(({ isAssumed }) => isAssumed)).toEqual([]);
  expect(notes).toContain(
    'The client sleeps for as long as a Retry-After header asks, and the signal does not end that sleep.',
  );
});

test('the hold of a version outside the catalog is given as a guess', () => {
  const messageOn = (version: string) =>
    project({
      'package.json': JSON.stringify({ dependencies: { axios: version } }),
      'a.ts': "import axios from 'axios';\nexport const get = () => axios.get('https://a.example.com');",
    })
      .findings('a.ts')
      .find(({ rule }) => rule === 'missing-timeout')?.message;
  expect(messageOn('0.9.0')).toMatch(
    /may hold this request for ever \(axios 0.9.0 is older than Seawall knows/,
  );
  expect(messageOn('1.7.0')).toMatch(/can hold this request for ever$/);
});
