import { expect, test } from 'vitest';
import { fixable } from '../../fixes/support/fixing';
import { modulesWith } from '../support/modules-with';
import { dependency, load, settle } from './running';

type Server = Awaited<ReturnType<typeof dependency>>;

/** By package: the import and the client. */
const CLIENTS: Record<string, (server: Server) => string> = {
  openai: ({ url }) =>
    `import Sdk from 'openai';\nconst sdk = new Sdk({ baseURL: '${url}', apiKey: 'fake', maxRetries: 0 });`,
  '@anthropic-ai/sdk': ({ url }) =>
    `import Sdk from '@anthropic-ai/sdk';\nconst sdk = new Sdk({ baseURL: '${url}', apiKey: 'fake', maxRetries: 0 });`,
  stripe: ({ port }) =>
    `import Sdk from 'stripe';\n// @ts-ignore\nconst sdk = new Sdk('fake', { host: '127.0.0.1', port: ${port}, protocol: 'http', maxNetworkRetries: 0 });`,
  resend: ({ url }) =>
    `import { Resend } from 'resend';\nconst sdk = new Resend('fake', { baseUrl: '${url}' });`,
  '@google/genai': ({ url }) =>
    `import { GoogleGenAI } from '@google/genai';\nconst sdk = new GoogleGenAI({ apiKey: 'fake', httpOptions: { baseUrl: '${url}' } });`,
  '@azure/storage-blob': ({ url }) =>
    `import { BlockBlobClient } from '@azure/storage-blob';\nconst sdk = new BlockBlobClient('${url}/account/container/blob');`,
};

const SIGNAL = 'signal: AbortSignal.timeout(400)';

/** The package, the folder of its release and a call of each shape. */
const CALLS = [
  ['openai', 'openai', 'models.list()'],
  ['openai', 'openai', 'files.list()'],
  ['openai', 'openai', 'responses.retrieve(first)'],
  ['openai', 'openai', 'vectorStores.files.list(first, { limit: 1 })'],
  ['openai', 'openai', 'vectorStores.files.retrieve(first, { vector_store_id: second })'],
  ['openai', 'openai4', 'beta.threads.runs.steps.list(first, second)'],
  ['openai', 'openai4', "files.list({ headers: { trace: 'a' } })"],
  ['openai', 'openai7', "files.list({ headers: { trace: 'a' } })"],
  ['@anthropic-ai/sdk', '@anthropic-ai/sdk', 'models.retrieve(first)'],
  ['@anthropic-ai/sdk', 'anthropic0.39', 'models.retrieve(first)'],
  ['stripe', 'stripe', 'balance.retrieve()'],
  ['stripe', 'stripe', 'customers.retrievePaymentMethod(first, second)'],
  ['stripe', 'stripe', 'customers.deleteTaxId(first, second)'],
  ['stripe', 'stripe', 'paymentIntents.cancel(first)'],
  ['stripe', 'stripe17', 'customers.retrievePaymentMethod(first, second)'],
  ['stripe', 'stripe17', 'customers.retrieve(first, { stripeAccount: second })'],
  ['stripe', 'stripe13', 'customers.del(first)'],
  ['stripe', 'stripe8', 'customers.list()'],
  ['resend', 'resend', 'broadcasts.send(first)'],
  ['resend', 'resend', 'broadcasts.update(first, { name: second })'],
  ['@google/genai', '@google/genai', 'agents.get(first, {}, { maxRetries: 0 })'],
  ['@azure/storage-blob', '@azure/storage-blob', 'setMetadata()'],
] as const;

const MISPLACED = [
  ['openai', 'openai', `responses.retrieve(first, { ${SIGNAL} })`],
  ['openai', 'openai', `vectorStores.files.list(first, { limit: 1, ${SIGNAL} })`],
  ['stripe', 'stripe', 'customers.retrievePaymentMethod(first, second, { timeout: 400 })'],
] as const;

function service(name: string, release: string, call: string, server: Server) {
  const source = `${CLIENTS[name]!(server)}
export async function run(first: string, second: string) {
  // seawall: dependency=sdk p99=200ms
  return [await sdk.${call}, first, second];
}\n`;
  return fixable({ 'a.ts': source }, modulesWith(name, release));
}

async function expectToGiveUp(root: string, server: Server) {
  const { run } = await load(root);
  server.mood = 'hang';
  await settle(run('a', 'b'));
  // A call that is refused before it is sent also ends.
  expect(server.requests).toBe(1);
  await server.holding(0);
}

test.for(CALLS)('%s (%s) %s gets a timeout that ends a hang', { retry: 1 }, async ([name, release, call]) => {
  const server = await dependency();
  const made = service(name, release, call, server);
  made.apply('Add a timeout');
  expect(made.text()).toContain(CLIENTS[name]!(server));
  await expectToGiveUp(made.root, server);
});

test.for(MISPLACED)('%s (%s) %s has its timeout moved', { retry: 1 }, async ([name, release, call]) => {
  const server = await dependency();
  const made = service(name, release, call, server);
  made.apply('Make the timeout end');
  expect(made.text().match(/400/g)).toHaveLength(CLIENTS[name]!(server).split('400').length);
  await expectToGiveUp(made.root, server);
});
