import { describe, expect, test } from 'vitest';
import type { RuleId } from '../../../server/src/rules/rule-ids';
import { fixable, fixed, TIMEOUTS, WRAP } from '../../fixes/support/fixing';
import { dependency, load, MODULES, settle, times } from './running';

const run = (body: string) =>
  `export async function run() {\n  // seawall: dependency=remote p99=750ms\n  ${body}\n}\n`;

/** Each is a write, as people write it, with the client's default retries. */
const SOURCES: Record<string, (server: { url: string; port: number }) => string> = {
  fetch: ({ url }) =>
    run(`const response = await fetch('${url}/a', { method: 'POST' });
  return { status: response.status, ...((await response.json()) as object) };`),
  axios: ({ url }) => `import axios from 'axios';\n${run(`return (await axios.post('${url}/a', {})).data;`)}`,
  Stripe: ({ port }) => `import Stripe from 'stripe';
const stripe = new Stripe('not-a-real-key', { host: '127.0.0.1', port: ${port}, protocol: 'http' });
${run("return stripe.paymentIntents.create({ amount: 1, currency: 'eur' });")}`,
  OpenAI: ({ url }) => `import OpenAI from 'openai';
const openai = new OpenAI({ apiKey: 'not-a-real-key', baseURL: '${url}' });
${run("return openai.chat.completions.create({ model: 'm', messages: [] });")}`,
  AWS: ({ url }) => `import { SendMessageCommand, SQSClient } from '@aws-sdk/client-sqs';
const credentials = { accessKeyId: 'not-a-real-key', secretAccessKey: 'not-a-real-key' };
const sqs = new SQSClient({ endpoint: '${url}', region: 'eu-west-1', credentials, md5: false });
${run(`return sqs.send(new SendMessageCommand({ QueueUrl: '${url}/q', MessageBody: 'a' }));`)}`,
};

/** What a caller can tell of a result or an error. */
const seen = (outcome: any) => ({
  kind: outcome.constructor.name,
  message: outcome.message,
  id: outcome.id,
  status: outcome.status ?? outcome.statusCode ?? outcome.$metadata?.httpStatusCode,
});

describe.for(Object.keys(SOURCES))('%s', (client) => {
  async function start(rules: RuleId[], edit?: (module: string) => string) {
    const server = await dependency();
    const source = SOURCES[client]!(server);
    const original = await load(fixable({ 'a.ts': source }, MODULES).root);
    return { server, original, ...(await load(fixed(source, rules, MODULES).root, edit)) };
  }

  test('with a timeout, ends a hang and a stalled body, and answers as before', async () => {
    const { server, original, run } = await start(TIMEOUTS);
    expect(seen(await run())).toEqual(seen(await original.run()));
    for (const mood of ['hang', 'stall'] as const) {
      server.mood = mood;
      expect(await settle(run())).toBeInstanceOf(Error);
      await server.holding(0);
    }
  });

  describe.for(['cockatiel', 'cockatiel4'])('under a policy on %s', (library) => {
    const protect = () => start(WRAP, (module) => module.replace("from 'cockatiel'", `from '${library}'`));

    test('keeps results and errors, and stays closed on declines', async () => {
      const { server, original, run, allMetrics } = await protect();
      for (const status of [200, 402, 503]) {
        server.mood = status;
        expect(seen(await settle(run()))).toEqual(seen(await settle(original.run())));
      }
      server.mood = 402;
      await times(20, run);
      expect(allMetrics()).toMatchObject([{ name: 'remote', state: 'closed', failureRate: 0 }]);
    });

    test.for(['hang', 'stall', 'reset', 503] as const)(
      'opens on %s, and then sends nothing',
      async (mood) => {
        const { server, run, log, DependencyUnavailableError } = await protect();
        server.mood = mood;
        await times(10, run);
        await server.holding(0);
        if (mood === 'hang') expect(server.requests, 'each write is sent once').toBe(10);
        expect(log()).toEqual(['Breaker for remote is open']);

        const { requests } = server;
        const rejection = await settle(run());
        expect(rejection).toBeInstanceOf(DependencyUnavailableError);
        expect(rejection).toMatchObject({ dependency: 'remote', reason: 'breaker-open' });
        expect(rejection.retryAfterMs).toBeGreaterThan(1000);
        expect(server.requests).toBe(requests);
      },
    );

    test('rejects the calls beyond the bulkhead, which does not count against the dependency', async () => {
      const { server, run, allMetrics } = await protect();
      const reasons = (await times(60, run)).map(({ reason }) => reason);
      expect(reasons).toEqual([...Array(25).fill(undefined), ...Array(35).fill('bulkhead-full')]);
      expect(server.requests).toBe(25);
      expect(allMetrics()).toMatchObject([{ state: 'closed', failureRate: 0, rejects: { closed: 35 } }]);
    });
  });
});
