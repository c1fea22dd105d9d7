import { expect, test } from 'vitest';
import { CLIENTS } from '../../../server/src/catalog/clients';
import { SERVICES } from '../../../server/src/catalog/clients/services';
import { fixAll } from '../../../server/src/fixes/fix-all';
import { fixable, fixed, TIMEOUTS, WRAP } from '../../fixes/support/fixing';
import { PLATFORM_USES, WITHOUT_TIMEOUT_FIX } from './platform-uses';
import { MODULES } from './running';

const URL = "'https://a.example.com/x'";
const S3_KEY = "{ Bucket: 'b', Key: id }";
const MAIL = '{ from: id, to: id, subject: id, text: id }';
const CHAT = "model: id, messages: [{ role: 'user', content: id }]";

/** What stands at the top of a file, and then its calls. */
const USES: Record<string, [string, ...string[]]> = {
  ...PLATFORM_USES,
  fetch: ['', `fetch(${URL})`],
  'node:http': [
    "import https from 'node:https';",
    `new Promise((resolve, reject) => https.get(${URL}, resolve).on('error', reject))`,
  ],
  undici: [
    "import { fetch, request } from 'undici';",
    `(await request(${URL})).body.json()`,
    `fetch(${URL})`,
  ],
  'node-fetch': [
    "import fetch, { type RequestInit } from 'node-fetch';\ndeclare const init: RequestInit;\nconst { signal } = init;",
    `(await fetch(${URL}, { method: 'POST' })).json()`,
    `(await fetch(${URL}, init)).json()`,
    `(await fetch(${URL}, { signal: init.signal })).json()`,
    `(await fetch(${URL}, { signal })).json()`,
  ],
  'cross-fetch': ["import fetch from 'cross-fetch';", `fetch(${URL})`],
  axios: ["import axios from 'axios';", `axios.post(${URL})`, `axios({ url: ${URL} })`],
  nest: [
    "import { HttpService } from '@nestjs/axios';\nimport { firstValueFrom } from 'rxjs';\nconst http = new HttpService();",
    `firstValueFrom(http.get<string>(${URL}))`,
    `http.axiosRef.post(${URL}, {})`,
  ],
  got: ["import got from 'got';", `got(${URL}).json<string>()`, `got.post(${URL}, { json: {} })`],
  ky: ["import ky from 'ky';", `ky.get(${URL}, { timeout: false }).json()`],
  ofetch: ["import { ofetch } from 'ofetch';", `ofetch<string>(${URL})`],
  superagent: ["import superagent from 'superagent';", `superagent.post(${URL}).send({ id })`],
  needle: ["import needle from 'needle';", `needle('get', ${URL})`],
  wretch: ["import wretch from 'wretch';", `wretch(${URL}).get().json()`],
  'graphql-request': [
    `import { GraphQLClient } from 'graphql-request';\nconst client = new GraphQLClient(${URL});`,
    "client.request({ document: '{ a }' })",
  ],
  'openapi-fetch': [
    `import createClient from 'openapi-fetch';\nconst client = createClient<{ '/a': { get: { responses: { 200: { content: { 'application/json': string } } } } } }>({ baseUrl: ${URL} });`,
    "client.GET('/a')",
  ],
  aws: [
    "import { HeadObjectCommand, S3, S3Client } from '@aws-sdk/client-s3';\nconst client = new S3Client({});\nconst s3 = new S3();",
    `client.send(new HeadObjectCommand(${S3_KEY}))`,
    `s3.deleteObject(${S3_KEY})`,
  ],
  'aws upload': [
    "import { S3Client } from '@aws-sdk/client-s3';\nimport { Upload } from '@aws-sdk/lib-storage';\nconst client = new S3Client({});",
    "new Upload({ client, params: { Bucket: 'b', Key: id, Body: id } }).done()",
  ],
  'aws paginator': [
    "import { paginateListObjectsV2, S3Client } from '@aws-sdk/client-s3';\nconst client = new S3Client({});",
    'paginateListObjectsV2({ client }, { Bucket: id }).next()',
  ],
  request: ["import request from 'request';", `request.get(${URL}, () => undefined)`],
  nuxt: ["declare global {\n  const $fetch: import('ofetch').$Fetch;\n}", `$fetch(${URL})`],
  'aws v2': ["import AWS from 'aws-sdk';\nconst s3 = new AWS.S3();", `s3.headObject(${S3_KEY}).promise()`],
  stripe: [
    "import Stripe from 'stripe';\nconst stripe = new Stripe('key');",
    'stripe.paymentIntents.create({ amount: 1, currency: id })',
  ],
  'stripe read': [
    "import Stripe from 'stripe';\nconst stripe = new Stripe('key');",
    'stripe.customers.retrieve(id)',
  ],
  openai: [
    "import OpenAI from 'openai';\nconst openai = new OpenAI();",
    `(await openai.chat.completions.create({ ${CHAT} })).choices`,
    'openai.models.list()',
  ],
  anthropic: [
    "import Anthropic from '@anthropic-ai/sdk';\nconst client = new Anthropic();",
    `client.messages.create({ ${CHAT}, max_tokens: 1 })`,
  ],
  genai: [
    "import { GoogleGenAI } from '@google/genai';\nconst client = new GoogleGenAI({});",
    'client.models.generateContent({ model: id, contents: id })',
  ],
  'generative-ai': [
    "import { GoogleGenerativeAI } from '@google/generative-ai';\nconst model = new GoogleGenerativeAI('key').getGenerativeModel({ model: 'm' });",
    'model.generateContent(id)',
  ],
  ai: [
    "import { openai } from '@ai-sdk/openai';\nimport { generateText } from 'ai';",
    'generateText({ model: openai(id), prompt: id })',
  ],
  octokit: [
    "import { Octokit } from '@octokit/rest';\nconst octokit = new Octokit();",
    'octokit.rest.repos.get({ owner: id, repo: id })',
    "octokit.request('GET /user')",
  ],
  'octokit with retries': [
    "import { Octokit } from 'octokit';\nconst octokit = new Octokit();",
    'octokit.rest.repos.get({ owner: id, repo: id })',
  ],
  slack: [
    "import { WebClient } from '@slack/web-api';\nconst slack = new WebClient('key');",
    'slack.chat.postMessage({ channel: id, text: id })',
  ],
  'slack webhook': [
    `import { IncomingWebhook } from '@slack/webhook';\nconst hook = new IncomingWebhook(${URL});`,
    'hook.send(id)',
  ],
  twilio: [
    "import twilio from 'twilio';\nconst client = twilio('sid', 'key');",
    'client.messages.create({ to: id })',
  ],
  sendgrid: ["import mail from '@sendgrid/mail';\nmail.setApiKey('key');", `mail.send(${MAIL})`],
  resend: [
    "import { Resend } from 'resend';\nconst resend = new Resend('key');",
    `resend.emails.send(${MAIL})`,
  ],
  nodemailer: [
    "import nodemailer from 'nodemailer';\nconst mailer = nodemailer.createTransport({ host: 'mail.example.com' });",
    `mailer.sendMail(${MAIL})`,
  ],
  grpc: [
    "import { Client, credentials } from '@grpc/grpc-js';\nconst client = new Client('a.example.com:1', credentials.createInsecure());",
    "new Promise((resolve) => client.makeUnaryRequest('/a', (text: string) => Buffer.from(text), String, id, resolve))",
  ],
  connect: [
    `import type { GenService } from '@bufbuild/protobuf/codegenv2';
import type { EmptySchema } from '@bufbuild/protobuf/wkt';
import { createClient } from '@connectrpc/connect';
import { createConnectTransport } from '@connectrpc/connect-node';
declare const Stock: GenService<{ count: { methodKind: 'unary'; input: typeof EmptySchema; output: typeof EmptySchema } }>;
const client = createClient(Stock, createConnectTransport({ baseUrl: ${URL}, httpVersion: '2' }));`,
    'client.count({})',
  ],
  trpc: [
    `import { createTRPCClient, httpLink } from '@trpc/client';
import { initTRPC } from '@trpc/server';
const t = initTRPC.create();
export const router = t.router({ count: t.procedure.query(() => 1) });
const client = createTRPCClient<typeof router>({ links: [httpLink({ url: ${URL} })] });`,
    'client.count.query()',
  ],
  elasticsearch: [
    `import { Client } from '@elastic/elasticsearch';\nconst client = new Client({ node: ${URL} });`,
    'client.search({ index: id })',
    'client.ping()',
  ],
  supabase: [
    `import { createClient } from '@supabase/supabase-js';\nconst client = createClient(${URL}, 'key');`,
    "client.from('a').select().eq('id', id).single()",
  ],
  gcs: [
    "import { Storage } from '@google-cloud/storage';\nconst storage = new Storage();",
    "storage.bucket('b').file(id).save(id, { resumable: false })",
  ],
  azure: [
    `import { ContainerClient } from '@azure/storage-blob';\nconst container = new ContainerClient(${URL});`,
    'container.getBlockBlobClient(id).upload(id, 1)',
    'container.exists()',
  ],
};

const fileOf = (name: string) => {
  const [head, ...calls] = USES[name] ?? WITHOUT_TIMEOUT_FIX[name]!.slice(0, 2);
  const body = calls.map((call) => `  results.push(await ${call});\n`).join('');
  return `${head}\nexport async function run(id: string) {\n  const results: unknown[] = [id];\n${body}  return results;\n}\n`;
};

/** Its default of 30 s counts as a timeout. */
const TIMED = ['twilio'];
const NOT_PROMISES = ['node:http', 'wretch', 'aws paginator', 'request', 'grpc'];
const allBut = (names: string[]) => Object.keys(USES).filter((name) => !names.includes(name));

test.for(NOT_PROMISES)('%s gets no policy, and is told why', (name) => {
  const made = fixable({ 'a.ts': fileOf(name) }, MODULES);
  expect(made.withheld('Protect this call')).toMatch(/not a promise$/);
});

test.for(allBut(TIMED))('%s gets a timeout that compiles against its own types', (name) => {
  fixed(fileOf(name), TIMEOUTS, MODULES);
});

test.for(allBut(NOT_PROMISES))('%s gets a policy that compiles against its own types', (name) => {
  expect(fixed(fileOf(name), WRAP, MODULES).rules()).toEqual([]);
});

test.for(Object.entries(WITHOUT_TIMEOUT_FIX))(
  '%s gets no timeout fix, and is told what to do',
  ([name, use]) => {
    const { reviewer, root } = fixable({ 'a.ts': fileOf(name) }, MODULES);
    const { files, skipped } = fixAll(reviewer, { files: [`${root}/a.ts`], rules: TIMEOUTS });
    expect(files).toEqual([]);
    expect(skipped.map(({ reason }) => reason)).toEqual(use[2] ? [expect.stringMatching(use[2])] : []);
  },
);

test('no client of the catalog is forgotten', () => {
  const files = Object.fromEntries(
    Object.keys({ ...USES, ...WITHOUT_TIMEOUT_FIX }).map((name, index) => [`f${index}.ts`, fileOf(name)]),
  );
  const made = fixable(files, MODULES);
  const used = Object.keys(files).flatMap((file) => made.calls(file).map(({ client }) => client));
  // services.test.ts has the hosted services.
  const labels = new Set(
    [...CLIENTS.filter(({ id }) => used.includes(id)), ...SERVICES].map(({ label }) => label),
  );
  expect([...new Set(CLIENTS.map(({ label }) => label))].filter((label) => !labels.has(label))).toEqual([]);
});
