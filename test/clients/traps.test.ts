import { createRequire } from 'node:module';
import { setTimeout as sleep } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { S3 } from '@aws-sdk/client-s3';
import { ConsecutiveBreaker, Policy } from 'cockatiel2';
import { Agent, request } from 'undici';
import { expect, test, vi } from 'vitest';
import { MODULES } from './signatures/declared-methods';
import { startServer } from './support/servers';

// What the review says of these cannot be put as a claim of an entry.

setFlagsFromString('--expose-gc');
const collectGarbage = runInNewContext('gc');

const stateOf = (call: Promise<unknown>, waitMs: number) =>
  Promise.race([call.catch(() => 'ended'), sleep(waitMs, 'waiting', { ref: false })]);

test.concurrent.for<[string, string, (url: string, signal: AbortSignal) => Promise<unknown>]>([
  ['in an inline Request', 'waiting', async (url, signal) => await fetch(new Request(url, { signal }))],
  [
    'in a Request whose function has returned',
    'waiting',
    (url, signal) => {
      const unheld = new Request(url, { signal });
      return fetch(unheld);
    },
  ],
  ['in the options, where the fix puts it', 'ended', (url, signal) => fetch(new Request(url), { signal })],
])('after a garbage collection, a signal %s leaves the call %s', async ([, state, send]) => {
  const server = await startServer('http', 'silent');
  const controller = new AbortController();
  const call = send(server.url, controller.signal);
  await vi.waitUntil(() => server.requests > 0, 20_000);
  collectGarbage();
  controller.abort();
  expect(await stateOf(call, 3_000)).toBe(state);
});

test.concurrent("undici's headersTimeout of 0 switches off the timeout that would apply", async () => {
  const { url } = await startServer('http', 'silent');
  const dispatcher = new Agent({ headersTimeout: 500 });
  const endless = request(url, { dispatcher, headersTimeout: 0 });
  expect(await stateOf(request(url, { dispatcher }), 20_000)).toBe('ended');
  expect(await stateOf(endless, 2_000)).toBe('waiting');
});

test.concurrent(
  "cockatiel 2's attempts leave out the first, and its breaker opens at the count",
  async () => {
    const fail = vi.fn(() => Promise.reject(new Error('down')));
    const retry = Policy.handleAll().retry();
    await expect(retry.attempts(2).execute(fail)).rejects.toThrow('down');
    expect(fail).toHaveBeenCalledTimes(3);
    const breaker = Policy.handleAll().circuitBreaker(60_000, new ConsecutiveBreaker(2));
    await expect(Policy.wrap(retry.attempts(5), breaker).execute(fail)).rejects.toThrow(/circuit/i);
    expect(fail).toHaveBeenCalledTimes(5);
  },
);

test.concurrent(
  'the handler, and not the AWS client, decides whether requestTimeout ends a call',
  async () => {
    const { url } = await startServer('http', 'silent');
    const fromEarlierClient = createRequire(`${MODULES}/s3-before-910/`);
    const callWith = (Client: any, { NodeHttpHandler }: any) =>
      new Client({
        endpoint: url,
        region: 'eu-west-1',
        credentials: { accessKeyId: 'fake', secretAccessKey: 'fake' },
        maxAttempts: 1,
        requestHandler: new NodeHttpHandler({ requestTimeout: 500, logger: { warn() {} } }),
      }).listBuckets({});
    const warned = callWith((await import('s3-before-910')).S3, await import('@smithy/node-http-handler'));
    expect(await stateOf(callWith(S3, fromEarlierClient('@smithy/node-http-handler')), 20_000)).toBe('ended');
    expect(await stateOf(warned, 2_000)).toBe('waiting');
  },
);
