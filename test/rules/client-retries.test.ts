import { expect, test } from 'vitest';
import { project } from '../support/project';

const HEAD = `import axios from 'axios';
import axiosRetry from 'axios-retry';
import got from 'got';
import ky from 'ky';
import pRetry from 'p-retry';
const api = axios.create({ baseURL: 'https://a.example.com' });
const URL = 'https://a.example.com/payments';
`;
const reviewed = (code: string) =>
  project({ 'a.ts': `${HEAD}export async function run(body) {\n${code}\n}` });
const messages = (code: string) =>
  reviewed(code)
    .findings('a.ts')
    .flatMap(({ rule, message }) => (rule === 'unsafe-retry' ? message : []));

const plugged = (options: string, call = "post('/payments', body)") =>
  `axiosRetry(api, { ${options} }); await api.${call};`;
const ALWAYS = 'retryCondition: () => true';
const post = (key: string) => `api.post('/payments', body, { headers: { 'Idempotency-Key': ${key} } })`;
const RANDOM = 'crypto.randomUUID()';

test.for([
  [plugged(ALWAYS), /dropped connection.*no idempotency key/],
  [plugged('retryCondition: (error) => error.response?.status >= 500'), /after a 500/],
  [plugged('retryCondition: (e) => axiosRetry.isNetworkOrIdempotentRequestError(e)'), /dropped connection/],
  [
    `api.interceptors.response.use(body.log); ${plugged(ALWAYS)} } function other() { return 'Idempotency-Key';`,
    /dropped/,
  ],
  ["await got.post(URL, { retry: { limit: 3, methods: ['POST'] } });", /dropped connection/],
  ["await got.extend({ retry: { methods: ['GET', 'POST'], errorCodes: [] } }).post(URL);", /after a 500/],
  ["await ky.post(URL, { retry: { methods: ['post'] } });", /dropped connection/],
  [`await pRetry(() => ${post(RANDOM)});`, /each attempt makes a new/],
  [`await pRetry(() => { const idempotencyKey = ${RANDOM}; return ${post('idempotencyKey')}; });`, /a new/],
  [`for (let i = 0; i < 3; i++) { try { return await ${post(RANDOM)}; } catch {} }`, /a new/],
] as const)('reports %s', ([code, message]) => {
  expect(messages(code)).toEqual([expect.stringMatching(message)]);
});

test.for([
  plugged('retryCondition: (error) => error.response?.status === 429'),
  plugged("retryCondition: (error) => error.config.method === 'get'"),
  plugged('retryCondition: body.decide'),
  plugged(`retries: 0, ${ALWAYS}`),
  plugged(ALWAYS, "post('/search', body)"),
  plugged(ALWAYS, "post('/payments', body, { 'axios-retry': { retries: 0 } })"),
  `axiosRetry(api, { ${ALWAYS} }); await ${post(RANDOM)};`,
  `api.interceptors.request.use(keyed); ${plugged(ALWAYS)} } function keyed(c) { c.headers['Idempotency-Key'] ??= ${RANDOM};`,
  'await got.post(URL, { retry: { limit: 3 } });',
  "await got.post(URL, { retry: { limit: 0, methods: ['POST'] } });",
  "await got.post(URL, { retry: { methods: ['POST'], statusCodes: [429], errorCodes: ['ECONNREFUSED'] } });",
  "await got.post(URL, { retry: { methods: ['POST'], calculateDelay: body.decide } });",
  `const key = ${RANDOM}; await pRetry(() => ${post('key')});`,
  `let key; await pRetry(() => ${post(`key ??= ${RANDOM}`)});`,
  `await pRetry(() => ${post('body.id')});`,
])('leaves alone %s', (code) => expect(messages(code)).toEqual([]));

test.for([
  ["got.post(URL, { retry: { limit: 3, methods: ['POST'] } })", 4],
  ["got.get(URL, { retry: { limit: 3, methods: ['POST'] } })", 1],
  ['got.get(URL, { retry: { limit: 3, methods: body.methods } })', 4],
] as const)('%s makes %i attempts', ([call, count]) => {
  expect(reviewed(`await ${call};`).calls('a.ts')[0]!.attempts.count).toBe(count);
});
