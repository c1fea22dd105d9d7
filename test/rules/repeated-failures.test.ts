import { expect, test } from 'vitest';
import { project } from '../support/project';

const HEAD = `import axios from 'axios';
import pRetry, { AbortError } from 'p-retry';
import { handleWhen, handleAll, retry as retryPolicy } from 'cockatiel';
import Stripe from 'stripe';
import { SendEmailCommand, SESClient } from '@aws-sdk/client-ses';
import { SendMessageCommand, SQSClient } from '@aws-sdk/client-sqs';
const api = axios.create({ baseURL: 'https://api.example.com' });
const stripe = new Stripe('key');
`;
const count = (rule: string, code: string) =>
  project({ 'a.ts': HEAD + code })
    .findings('a.ts')
    .filter((finding) => finding.rule === rule).length;

const retried = (call: string, options = '') =>
  `export const run = (body) => pRetry(() => ${call}, { retries: 2, ${options} });`;
const looped = (handler: string, call = "api.post('/orders', body)") => `export async function run(body) {
  for (let attempt = 0; attempt < 3; attempt++) {
    try { return await ${call}; } catch (error) { ${handler} }
  }
}`;
const WRAPPER = `async function request(method, url, retries = 2) {
  for (let attempt = 0; ; attempt++) {
    try { return await api.request({ method, url }); } catch (error) { if (attempt >= retries) throw error; }
  }
}`;
const helper = (handler: string) => `async function withRetry(work) {
  for (let attempt = 0; attempt < 3; attempt++) {
    try { return await work(); } catch (error) { ${handler} }
  }
}
export const run = () => withRetry(() => api.post('/payments', {}));`;

test.each(
  Object.entries({
    'a library': retried("api.post('/orders', body)"),
    'a filter for server errors': retried(
      "api.post('/orders', body)",
      'shouldRetry: ({ error }) => error.response?.status >= 500',
    ),
    'a loop': looped('if (attempt === 2) throw error;'),
    'a loop that retries timeouts': looped("if (error.code !== 'ETIMEDOUT') throw error;"),
    'a loop on a status': `export async function run(body) {
      for (let i = 0; i < 3; i++) {
        const res = await fetch('https://a.example.com/v1/charges', { method: 'POST', body });
        if (res.ok) return res;
      }
    }`,
    recursion: `export async function sendInvoice(url, left = 2) {
      try { return await axios.post(url); } catch (error) { if (left === 0) throw error; return sendInvoice(url, left - 1); }
    }`,
    'a helper': helper(''),
    'a policy':
      "const policy = retryPolicy(handleAll, { maxAttempts: 2 });\nexport const run = () => policy.execute(() => api.post('/refunds'));",
    "a wrapper's caller": `${WRAPPER}\nexport const a = () => request('GET', '/stock');\nexport const b = () => request('POST', '/orders');`,
    'a payment, whose SDK makes a new key each time': retried('stripe.paymentIntents.create(body)'),
    'a mail command': retried('new SESClient({}).send(new SendEmailCommand(body))'),
  }),
)('unsafe-retry reports a write repeated by %s', (_, code) => expect(count('unsafe-retry', code)).toBe(1));

test.each(
  Object.entries({
    'a search': retried("api.post('/orders/search', body)"),
    'a query': retried("api.post('/graphql', body)"),
    'a model call': retried("api.post('/v1/messages', body)"),
    'a token': retried("api.post('/oauth/token/create', body)"),
    'a POST that says nothing': retried("api.post('/v2/things', body)"),
    'a PUT': retried("api.put('/orders', body)"),
    'a key in a header': retried("api.post('/orders', body, { headers: { 'Idempotency-Key': body.id } })"),
    'a key given to an SDK': retried('stripe.paymentIntents.create(body, { idempotencyKey: body.id })'),
    "an SDK's own retries": 'export const run = (body) => stripe.paymentIntents.create(body);',
    'an update': retried("stripe.customers.update('a', body)"),
    'a queue': retried('new SQSClient({}).send(new SendMessageCommand(body))'),
    'a key from an interceptor': `api.interceptors.request.use(addIdempotencyKey);\n${retried("api.post('/orders', body)")}`,
    'a retry of 429 alone': looped('if (error.response?.status !== 429) throw error;'),
    'a test that cannot be read': looped('if (!body.accepts(error)) throw error;'),
    'a helper for rate limits': helper('if (error.status !== 429) throw error;'),
    'a filtered policy':
      "const policy = retryPolicy(handleWhen((e) => e.code === 'ECONNREFUSED'), { maxAttempts: 2 });\nexport const run = () => policy.execute(() => api.post('/refunds'));",
    'a swallowed failure': retried("api.post('/orders', body).catch(() => undefined)"),
    'a failure that gives up': retried(
      "api.post('/orders', body).catch((error) => { throw new AbortError(error); })",
    ),
    "one caller's method and another's path": `${WRAPPER}\nexport const a = () => request('GET', '/orders');\nexport const b = () => request('POST', '/search');`,
    'a caller that switches the retry off': `${WRAPPER}\nexport const b = () => request('POST', '/orders', 0);`,
  }),
)('unsafe-retry leaves alone %s', (_, code) => expect(count('unsafe-retry', code)).toBe(0));

test.each(
  Object.entries({
    'a failure that its callee swallows': `const load = () => api.get('/a').catch(() => undefined);
    export async function run(parse) { while (true) { try { return parse(await load()); } catch {} } }`,
    'a filter that cannot be read':
      "export const run = (shouldRetry) => pRetry(() => api.get('/a'), { retries: Infinity, shouldRetry });",
    'a listener that gives up': `export const run = () => pRetry(() => api.get('/a'), {
      retries: Infinity, onFailedAttempt(error) { if (error.attemptNumber > 3) throw error; } });`,
    'a backoff that may give up': `export async function run(backoff) {
      while (true) { try { return await api.get('/a'); } catch { await backoff.wait(); } } }`,
    'a conflict': `export async function run() {
      while (true) { try { return await api.put('/a'); } catch (error) { if (error.status !== 412) throw error; } } }`,
  }),
)('unbounded-retry leaves alone %s', (_, code) => expect(count('unbounded-retry', code)).toBe(0));
