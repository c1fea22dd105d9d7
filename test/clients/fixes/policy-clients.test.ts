import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { GetObjectCommand, S3Client } from '@aws-sdk/client-s3';
import * as grpc from '@grpc/grpc-js';
import { WebClient } from '@slack/web-api';
import { createClient } from '@supabase/supabase-js';
import { createTRPCUntypedClient, httpLink } from '@trpc/client';
import axios from 'axios';
import got from 'got';
import ky from 'ky';
import nodeFetch from 'node-fetch';
import OpenAI from 'openai';
import { Resend } from 'resend';
import Stripe from 'stripe';
import superagent from 'superagent';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { startServer } from '../support/servers';
import { BREAKER, isRejection, mendedOn, moduleOn, releasedOn } from './policy-forms';
import { dependency, settle, times, type Mood } from './running';

const TIMEOUT_MS = 500;
type Server = { url: string; port: number };

const supabase = ({ url }: Server) =>
  createClient(url, 'fake', { auth: { persistSession: false }, realtime: { transport: EventTarget as any } });
const openai = ({ url }: Server, signal?: AbortSignal, timeout?: number) =>
  new OpenAI({ apiKey: 'fake', baseURL: url, maxRetries: 0, timeout }).models.retrieve('a', { signal });

/** Those that take no signal have a timeout of their own, or are in `NEVER_END`. */
const CLIENTS: Record<string, (server: Server, signal: AbortSignal) => PromiseLike<unknown>> = {
  fetch: ({ url }, signal) => fetch(url, { signal }),
  'node-fetch': ({ url }, signal) => nodeFetch(url, { signal }),
  axios: ({ url }, signal) => axios.get(url, { signal }),
  'axios with a number': ({ url }) => axios.get(url, { timeout: TIMEOUT_MS / 2 }),
  got: ({ url }, signal) => got(url, { signal, retry: { limit: 0 } }),
  ky: ({ url }, signal) => ky(url, { signal, retry: 0 }),
  superagent: ({ url }) => superagent.get(url).timeout(TIMEOUT_MS / 2),
  openai,
  'openai with a number': (server) => openai(server, undefined, TIMEOUT_MS / 2),
  stripe: ({ port }) =>
    new Stripe('sk_test_fake', {
      host: '127.0.0.1',
      port,
      protocol: 'http',
      maxNetworkRetries: 0,
    }).customers.retrieve('a', {}, { timeout: TIMEOUT_MS / 2 }),
  s3: ({ url }, abortSignal) =>
    new S3Client({
      endpoint: url,
      region: 'us-east-1',
      forcePathStyle: true,
      maxAttempts: 1,
      credentials: { accessKeyId: 'fake', secretAccessKey: 'fake' },
    }).send(new GetObjectCommand({ Bucket: 'bucket', Key: 'a' }), { abortSignal }),
  slack: ({ url }) =>
    new WebClient('fake', {
      slackApiUrl: `${url}/`,
      timeout: TIMEOUT_MS / 2,
      retryConfig: { retries: 0 },
    }).auth.test(),
  trpc: ({ url }, signal) =>
    createTRPCUntypedClient({ links: [httpLink({ url })] }).query('a', undefined, { signal }),
  supabase: (server, signal) => supabase(server).from('a').insert({}).abortSignal(signal),
  'supabase functions': (server, signal) => supabase(server).functions.invoke('a', { signal }),
  'supabase storage': (server) => supabase(server).storage.from('a').list(),
  'supabase auth': (server) => supabase(server).auth.getUser('fake'),
  resend: ({ url }) => new Resend('re_fake', { baseUrl: url }).emails.get('a'),
};
const NEVER_END = ['supabase storage', 'supabase auth', 'resend'];

/** Whether the call gave just what its client did, and whether the breaker counted it as a failure. */
async function judged(module: any, call: (signal: AbortSignal) => PromiseLike<unknown>) {
  const policy = module.createPolicy({
    name: 'stock',
    timeoutMs: TIMEOUT_MS,
    breaker: { ...BREAKER, minimumCalls: 1 },
  });
  const run = policy.run ?? policy.write;
  let own!: Promise<unknown>;
  const outcome = await settle(run((signal: AbortSignal) => (own = Promise.resolve(call(signal)))));
  await sleep(0);
  return { isOwn: outcome === (await settle(own)), isCounted: isRejection(await settle(run(() => 1))) };
}

const FORMS = {
  'the module': () => moduleOn('cockatiel'),
  'the mended module': () => mendedOn('cockatiel'),
};

describe.for(Object.entries(FORMS))('%s', ([, load]) => {
  test.for(Object.entries(CLIENTS))('gives what %s gave, and counts only failures', async ([name, call]) => {
    const [module, server] = [await load(), await dependency()];
    const moods: Mood[] = ([200, 404, 503, 'reset', 'hang'] as const).filter(
      (mood) => !(mood === 'hang' && NEVER_END.includes(name)) && !(mood === 503 && name === 'resend'),
    );
    const seen = [];
    // The first call loads code, which could take as long as the timeout.
    await settle(Promise.resolve(call(server, new AbortController().signal)));
    for (server.mood of moods)
      seen.push([server.mood, await judged(module, (signal) => call(server, signal))]);
    expect(seen).toEqual(
      moods.map((mood) => [mood, { isOwn: true, isCounted: mood !== 200 && mood !== 404 }]),
    );
  });

  test("counts Resend's 5xx, which it reads from the body", async () => {
    const server = await startServer('http', 'failing');
    expect(await judged(await load(), (signal) => CLIENTS.resend!(server, signal))).toEqual({
      isOwn: true,
      isCounted: true,
    });
  });

  test.for(['failing', 'silent'] as const)('counts a gRPC server that is %s', async (behaviour) => {
    const { port } = await startServer('grpc', behaviour);
    const client = new grpc.Client(`127.0.0.1:${port}`, grpc.credentials.createInsecure());
    onTestFinished(() => client.close());
    const options = () => ({ deadline: Date.now() + TIMEOUT_MS / 2 });
    const call = () =>
      new Promise((_, fail) => client.makeUnaryRequest('/a/b', Buffer.from, String, '', options(), fail));
    expect(await judged(await load(), call)).toEqual({ isOwn: true, isCounted: true });
  });

  test.for(['fetch', 'axios', 'openai'])('keeps none of 200 responses of 1 MB from %s', async (name) => {
    expect(await megabytesKept(await load(), name)).toBeLessThan(30);
  });
});

async function megabytesKept({ createPolicy }: any, name: string) {
  const body = JSON.stringify({ id: 'a'.repeat(2 ** 20) });
  const server = http.createServer((_, response) =>
    response.setHeader('content-type', 'application/json').end(body),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const { port } = server.address() as AddressInfo;
  setFlagsFromString('--expose-gc');
  const used = async () => {
    for (let round = 0; round < 3; round++) await sleep(20, runInNewContext('gc')());
    const { heapUsed, external } = process.memoryUsage();
    return (heapUsed + external) / 2 ** 20;
  };
  const policy = createPolicy({ name: 'stock', timeoutMs: 60_000, breaker: BREAKER, bulkhead: { limit: 5 } });
  const call = (signal: AbortSignal) => CLIENTS[name]!({ url: `http://127.0.0.1:${port}`, port }, signal);
  const before = await used();
  for (let count = 0; count < 200; count++) await (await (policy.run ?? policy.read)(call)).json?.();
  return (await used()) - before;
}

describe.for(['cockatiel', 'opossum'])('mending the released module on %s', (engine) => {
  /** What a trial gives before and after. */
  async function compared(trial: (policy: any, server: any, module: any) => Promise<unknown>, options = {}) {
    const outcomes = [];
    for (const load of [releasedOn, mendedOn]) {
      const module = await load(engine);
      const policy = module.createPolicy({
        name: 'stock',
        timeoutMs: TIMEOUT_MS,
        breaker: BREAKER,
        ...options,
      });
      outcomes.push(await trial(policy, await dependency(), module));
    }
    return outcomes;
  }

  test("gives the client's own timeout error", async () => {
    const outcomes = await compared(async (policy, server) => {
      server.mood = 'hang';
      const [first, second] = ['axios', 'openai'].map((name) =>
        settle(policy.read((signal: AbortSignal) => CLIENTS[name]!(server, signal))),
      );
      return [axios.isCancel(await first), (await second) instanceof OpenAI.APIError];
    });
    expect(outcomes).toEqual([
      [false, false],
      [true, true],
    ]);
  });

  test('still ends the wait for a call that ignores its signal', async () => {
    const trial = async (policy: any) => (await settle(policy.write(() => new Promise(() => {})))).name;
    expect(await compared(trial)).toEqual(['TimeoutError', 'TimeoutError']);
  });

  test('gives a write no fallback', async () => {
    const trial = async (policy: any) =>
      (await policy.write(() => ({ status: 500 }), { fallback: () => ({ status: 200 }) })).status;
    expect(await compared(trial)).toEqual([200, 500]);
  });

  test('lets the caller cancel a body', async () => {
    const trial = async (policy: any, server: any) => {
      server.mood = 'stall';
      const reading = policy.read((signal: AbortSignal) => fetch(server.url, { signal }));
      const response = await Promise.race([reading, sleep(2000)]);
      await response?.body.cancel();
      if (response) await server.holding(0);
      return !!response;
    };
    expect(await compared(trial, { timeoutMs: 60_000 })).toEqual([false, true]);
  });

  test('hands out copies of the last good value, and retries as before', async () => {
    const trial = async (policy: any, server: any) => {
      const read = () => policy.read(() => axios.get(server.url), { lastGood: [1] });
      const body = async () => (await policy.read(() => fetch(server.url), { lastGood: [2] })).json();
      (await read()).data.id = 'changed';
      await body();
      server.mood = 500;
      return [(await read()).data.id, (await body()).id, server.requests];
    };
    expect(await compared(trial, { retries: 1, timeoutMs: 20_000 })).toEqual([
      ['changed', 'a', 6],
      ['a', 'a', 6],
    ]);
  });

  test('does not close on a cancelled probe, and does on a good one', async () => {
    const trial = async (policy: any) => {
      const state = () => policy.metrics()[0].state;
      await times(10, () => policy.read(() => ({ status: 500 })));
      await sleep(100);
      await settle(
        policy.read((signal: AbortSignal) => signal.throwIfAborted(), { signal: AbortSignal.abort() }),
      );
      const afterCancelling = state();
      await sleep(100);
      await policy.read(() => 1);
      await vi.waitUntil(() => state() === 'closed');
      return afterCancelling === 'closed';
    };
    expect(await compared(trial, { breaker: { ...BREAKER, openMs: 50 } })).toEqual([
      engine === 'opossum',
      false,
    ]);
  });
});

test('the module on opossum keeps no response either', async () => {
  expect(await megabytesKept(await moduleOn('opossum'), 'axios')).toBeLessThan(30);
});

test('the released module keeps the responses, so the measure can tell', async () => {
  expect(await megabytesKept(await releasedOn('cockatiel'), 'axios')).toBeGreaterThan(150);
});
