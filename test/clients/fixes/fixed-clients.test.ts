import { describe, expect, test } from 'vitest';
import { fixed, WRAP } from '../../fixes/support/fixing';
import { dependency, load, MODULES, settle, times } from './running';

const run = (body: string) =>
  `export async function run() {\n  // seawall: dependency=remote p99=15s\n  ${body}\n}\n`;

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

// before-after.test.ts runs every client on cockatiel 3, below the bulkhead's limit.
describe.for(Object.keys(SOURCES))('%s', (client) => {
  describe.for(['cockatiel', 'cockatiel4'])('under a policy on %s', (library) => {
    async function protect() {
      const server = await dependency();
      const { root } = fixed(SOURCES[client]!(server), WRAP, MODULES);
      const edit = (module: string) => module.replace(/from (["'])cockatiel\1/, `from '${library}'`);
      return { server, ...(await load(root, edit)), ...(await import(library)) };
    }

    test('opens on lost connections, and then sends nothing', async () => {
      const { server, run, log, BrokenCircuitError } = await protect();
      server.mood = 'reset';
      await times(10, run);
      expect(log()).toEqual(['Breaker for remote is Open']);

      const { requests } = server;
      expect(await settle(run())).toBeInstanceOf(BrokenCircuitError);
      expect(server.requests).toBe(requests);
    });

    test('rejects the calls beyond the bulkhead, which does not open the breaker', async () => {
      const { server, run, log, BulkheadRejectedError } = await protect();
      const rejected = (await times(130, run)).map((each) => each instanceof BulkheadRejectedError);
      expect(rejected).toEqual([...Array(100).fill(false), ...Array(30).fill(true)]);
      expect(server.requests).toBe(100);
      expect(log()).toEqual([]);
    });
  });
});
