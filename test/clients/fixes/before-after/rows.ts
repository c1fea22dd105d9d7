import { SERVICE_ROWS } from './service-rows';

/** How a service uses one client. In its code, `base` is the dependency's address and `id` names the caller. */
export interface Row {
  /** The imports, and the client. `ms` is for a client whose default already counts as a timeout. */
  setup: string | ((ms: number) => string);
  /** Gives what the caller wants of the answer. `options` is such as `signal: mine`, or empty. */
  call: (options: string) => string;
  /** The options that take a signal and a number on the call, with `$` for the value. */
  signal?: string;
  timeout?: string;
  /** It throws on `timeout: undefined`, so no working wrapper passes that on. */
  refusesUndefined?: true;
  /** The timeout that its kind of call gets whatever the p99. The trial runs it with a short one in its place. */
  fixedMs?: number;
  /** The request alone, where the body is read from its result with `.json()`. */
  response?: Row['call'];
  /** The body of a function that reads a slow answer to its end. */
  stream?: string;
  longPoll?: string;
  /** The package that is installed under each name, for an older release. */
  releases?: Record<string, string>;
  /** The kinds of fix that are tried, where not all are. */
  kinds?: string[];
  protocol?: 'grpc' | 'smtp';
  /** The form of a healthy answer, where it is not `{ id, padding }`. */
  dialect?: 'anthropic' | 'blob' | 'chat' | 'gemini' | 'mcp' | 'pubsub' | 'rss' | 's3' | 'telegram' | 'trpc';
}

export const URL = '`${base}/items/${id}`';
const POLL = '`${base}/updates/${id}?wait=30`';
export const KEY = "'not-a-real-key'";
const MAIL = "{ from: 'a@example.com', to: `${id}@example.com`, subject: 'Hello', text: 'Hello' }";
export const CHAT = "model: 'model', messages: [{ role: 'user', content: id }]";
const AWS = `endpoint: base, region: 'eu-west-1', credentials: { accessKeyId: ${KEY}, secretAccessKey: ${KEY} }`;
const OBJECT = "{ Bucket: 'bucket', Key: id }";
export const SIGNAL = { signal: 'signal: $' };
export const BOTH = { ...SIGNAL, timeout: 'timeout: $' };

export const last = (options: string) => (options ? `, { ${options} }` : '');
export const more = (options: string) => (options ? `, ${options}` : '');
export const release = (row: Row, name: string, installed: string): Row => ({
  ...row,
  releases: { [name]: installed },
});
export const chunksOf = (stream: string, text = 'Buffer.from(chunk).toString()') => `let text = '';
  const stream = ${stream};
  for await (const chunk of stream) text += ${text};
  return text;`;

function fetchLike(setup: string): Row {
  const response = (options: string) => `fetch(${URL}${last(options)})`;
  return {
    setup,
    response,
    call: (options) => `await withStatus(await ${response(options)})`,
    stream: chunksOf(`(await fetch(${URL})).body`),
    longPoll: `(await fetch(${POLL})).json()`,
    ...SIGNAL,
  };
}

const nodeFetch = fetchLike("import fetch from 'node-fetch';");

const got: Row = {
  setup: "import got from 'got';\nconst client = got.extend({ headers: { accept: 'application/json' } });",
  call: (options) => `await client.get(${URL}${last(options)}).json()`,
  stream: chunksOf(`client.stream(${URL})`),
  longPoll: `client.get(${POLL}).json()`,
  ...SIGNAL,
  timeout: 'timeout: { request: $ }',
};

const ky: Row = {
  setup: "import ky from 'ky';\nconst client = ky.create({ timeout: false });",
  call: (options) => `await client.get(${URL}${last(options)}).json()`,
  stream: chunksOf(`(await client.get(${URL})).body`),
  longPoll: `client.get(${POLL}).json()`,
  ...BOTH,
};

const stripe: Row = {
  setup: `import Stripe from 'stripe';
const stripe = new Stripe(${KEY}, { host: '127.0.0.1', port: process.env.STOCK_PORT, protocol: 'http' });`,
  call: (options) => `await stripe.paymentIntents.create({ amount: 1, currency: id }${last(options)})`,
  timeout: 'timeout: $',
};

const aws: Row = {
  setup: `import { DeleteObjectCommand, GetObjectCommand, S3Client } from '@aws-sdk/client-s3';
const s3 = new S3Client({ ${AWS}, forcePathStyle: true });`,
  call: (options) => `(await s3.send(new DeleteObjectCommand(${OBJECT})${last(options)})).VersionId`,
  stream: chunksOf(`(await s3.send(new GetObjectCommand(${OBJECT}))).Body`),
  signal: 'abortSignal: $',
  dialect: 's3',
};

const elasticsearch = (options = ''): Row => ({
  setup: (ms) => `import { Client } from '@elastic/elasticsearch';
const client = new Client({ node: base${more(options.replace('$', String(ms)))} });`,
  call: (given) => `await client.search({ index: id }${last(given)})`,
  ...SIGNAL,
  timeout: 'requestTimeout: $',
});

const nodemailer: Row = {
  setup: `import nodemailer from 'nodemailer';
const mailer = nodemailer.createTransport({ host: '127.0.0.1', port: Number(process.env.STOCK_PORT), name: 'localhost' });`,
  call: () => `(await mailer.sendMail(${MAIL})).response`,
  protocol: 'smtp',
};

const octokit: Row = {
  setup: "import { Octokit } from '@octokit/rest';\nconst octokit = new Octokit({ baseUrl: base });",
  call: (options) => `(await octokit.rest.repos.get({ owner: 'shop', repo: id${more(options)} })).data`,
  signal: 'request: { signal: $ }',
};

const resend: Row = {
  setup: `import { Resend } from 'resend';\nconst resend = new Resend(${KEY});`,
  call: (options) => `withoutHeaders(await resend.emails.send(${MAIL}${last(options)}))`,
};

/** By the id of the catalog's entry. */
export const ROWS: Record<string, Row> = {
  ...SERVICE_ROWS,
  fetch: fetchLike(''),
  'undici-fetch': fetchLike("import { fetch } from 'undici';"),
  'node-fetch': nodeFetch,
  'node-fetch-2': release(nodeFetch, 'node-fetch', 'node-fetch2'),
  'cross-fetch': fetchLike("import fetch from 'cross-fetch';"),
  undici: {
    setup: "import { request } from 'undici';",
    call: (options) => `await (await request(${URL}${last(options)})).body.json()`,
    stream: chunksOf(`(await request(${URL})).body`),
    longPoll: `(await request(${POLL})).body.json()`,
    ...SIGNAL,
  },
  'node-http': {
    setup: "import http from 'node:http';\nimport { json } from 'node:stream/consumers';",
    call: (options) => `await new Promise((resolve, reject) => {
    http.get(${URL}${last(options)}, (response) => resolve(json(response))).on('error', reject);
  })`,
    ...SIGNAL,
  },
  axios: {
    setup: "import axios from 'axios';\nconst client = axios.create({ baseURL: base });",
    call: (options) => `(await client.post('/items', { id }${last(options)})).data`,
    stream: chunksOf("(await client.get(`/items/${id}`, { responseType: 'stream' })).data"),
    longPoll: `(await client.get(${POLL})).data`,
    ...BOTH,
  },
  'nest-http': {
    setup: `import { HttpService } from '@nestjs/axios';
import { firstValueFrom } from 'rxjs';
const http = new HttpService();`,
    call: (options) => `(await firstValueFrom(http.get(${URL}${last(options)}))).data`,
    longPoll: `(await firstValueFrom(http.get(${POLL}))).data`,
    ...BOTH,
  },
  got,
  'got-11': { ...release(got, 'got', 'got11'), signal: undefined },
  ky: release(ky, 'ky', 'ky2'),
  'ky-1': ky,
  ofetch: {
    setup: "import { ofetch } from 'ofetch';\nconst client = ofetch.create({ baseURL: base });",
    call: (options) => `await client(\`/items/\${id}\`${last(options)})`,
    stream: chunksOf("await client(`/items/${id}`, { responseType: 'stream' })"),
    longPoll: `client(${POLL})`,
    ...BOTH,
  },
  superagent: {
    setup: "import superagent from 'superagent';\nconst client = superagent.agent();",
    call: (options) => `(await client.post(${URL}).send({ id })${options}).body`,
    longPoll: `(await client.get(${POLL})).body`,
    timeout: '.timeout($)',
  },
  needle: {
    setup: "import needle from 'needle';",
    call: (options) => `(await needle('get', ${URL}${last(options)})).body`,
    longPoll: `(await needle('get', ${POLL})).body`,
    ...SIGNAL,
  },
  wretch: {
    setup: "import wretch from 'wretch';",
    call: () => `await wretch(${URL}).get().json()`,
    longPoll: `wretch(${POLL}).get().json()`,
  },
  request: {
    setup: "import request from 'request';\nconst client = request.defaults({ json: true });",
    call: (options) => `await new Promise((resolve, reject) => {
    client.get({ url: ${URL}${more(options)} }, (error, _, body) => (error ? reject(error) : resolve(body)));
  })`,
    timeout: 'timeout: $',
  },
  'graphql-request': {
    setup: "import { GraphQLClient } from 'graphql-request';\nconst client = new GraphQLClient(base);",
    call: (options) => `await client.request({ document: '{ id }', variables: { id }${more(options)} })`,
    ...SIGNAL,
  },
  'openapi-fetch': {
    setup: "import createClient from 'openapi-fetch';\nconst client = createClient({ baseUrl: base });",
    call: (options) =>
      `withoutHeaders(await client.GET('/items/{id}', { params: { path: { id } }${more(options)} }))`,
    ...SIGNAL,
  },
  trpc: {
    setup: `import { createTRPCClient, httpLink } from '@trpc/client';
const client = createTRPCClient({ links: [httpLink({ url: base })] });`,
    call: (options) => `await client.items.get.query(id${last(options)})`,
    ...SIGNAL,
    dialect: 'trpc',
  },

  stripe,
  'stripe-17': release(stripe, 'stripe', 'stripe17'),
  'stripe-13': release(stripe, 'stripe', 'stripe13'),
  'stripe-8': release(stripe, 'stripe', 'stripe8'),
  aws,
  'aws-before-3.910': release(aws, '@aws-sdk/client-s3', 's3-before-910'),
  'aws-upload': {
    setup: `import { S3Client } from '@aws-sdk/client-s3';
import { Upload } from '@aws-sdk/lib-storage';
const client = new S3Client({ ${AWS}, forcePathStyle: true });`,
    call: () =>
      "(await new Upload({ client, params: { Bucket: 'bucket', Key: id, Body: 'Hello' } }).done()).VersionId",
    fixedMs: 600_000,
    dialect: 's3',
  },
  'aws-v2': {
    setup: `import AWS from 'aws-sdk';\nconst s3 = new AWS.S3({ ${AWS}, s3ForcePathStyle: true });`,
    call: () => `(await s3.deleteObject(${OBJECT}).promise()).VersionId`,
    stream: `return String((await s3.getObject(${OBJECT}).promise()).Body);`,
    dialect: 's3',
  },
  openai: {
    setup: `import OpenAI from 'openai';\nconst openai = new OpenAI({ apiKey: ${KEY}, baseURL: base });`,
    call: (options) => `await openai.chat.completions.create({ ${CHAT} }${last(options)})`,
    stream: chunksOf(
      `await openai.chat.completions.create({ ${CHAT}, stream: true })`,
      'chunk.choices[0].delta.content',
    ),
    ...BOTH,
    refusesUndefined: true,
    dialect: 'chat',
  },
  anthropic: {
    setup: `import Anthropic from '@anthropic-ai/sdk';
const client = new Anthropic({ apiKey: ${KEY}, authToken: null, baseURL: base });`,
    call: (options) => `await client.messages.create({ ${CHAT}, max_tokens: 1 }${last(options)})`,
    stream: chunksOf(
      `await client.messages.create({ ${CHAT}, max_tokens: 1, stream: true })`,
      'chunk.delta.text',
    ),
    ...BOTH,
    refusesUndefined: true,
    dialect: 'anthropic',
  },
  'google-genai': {
    setup: `import { GoogleGenAI } from '@google/genai';
const client = new GoogleGenAI({ apiKey: ${KEY}, vertexai: false, httpOptions: { baseUrl: base } });`,
    call: (options) =>
      `(await client.models.generateContent({ model: 'model', contents: id${more(options)} })).text`,
    stream: chunksOf(
      "await client.models.generateContentStream({ model: 'model', contents: id })",
      'chunk.text',
    ),
    signal: 'config: { abortSignal: $ }',
    timeout: 'config: { httpOptions: { timeout: $ } }',
    dialect: 'gemini',
  },
  'google-generative-ai': {
    setup: `import { GoogleGenerativeAI } from '@google/generative-ai';
const model = new GoogleGenerativeAI(${KEY}).getGenerativeModel({ model: 'model' }, { baseUrl: base });`,
    call: (options) => `(await model.generateContent(id${last(options)})).response.text()`,
    stream: chunksOf('(await model.generateContentStream(id)).stream', 'chunk.text()'),
    ...BOTH,
    dialect: 'gemini',
  },
  ai: {
    setup: `import { createOpenAI } from '@ai-sdk/openai';
import { generateText, streamText } from 'ai';
const openai = createOpenAI({ apiKey: ${KEY}, baseURL: base });`,
    call: (options) =>
      `(await generateText({ model: openai.chat('model'), prompt: id${more(options)} })).text`,
    stream: chunksOf("streamText({ model: openai.chat('model'), prompt: id }).textStream", 'chunk'),
    signal: 'abortSignal: $',
    timeout: 'timeout: $',
    dialect: 'chat',
  },
  octokit,
  'octokit-18': release(octokit, '@octokit/rest', 'octokit18'),
  slack: {
    // By default it retries for half an hour.
    setup: `import { WebClient } from '@slack/web-api';
const slack = new WebClient(${KEY}, { slackApiUrl: \`\${base}/\`, retryConfig: { retries: 1 } });`,
    call: () => "await slack.chat.postMessage({ channel: id, text: 'Hello' })",
  },
  'slack-webhook': {
    setup: "import { IncomingWebhook } from '@slack/webhook';\nconst hook = new IncomingWebhook(base);",
    call: () => 'await hook.send(id)',
  },
  twilio: {
    setup: (ms) => `import twilio from 'twilio';
const client = twilio('AC-not-a-real-account', ${KEY}, { timeout: ${ms} });
client.api.baseUrl = base;`,
    call: () => "(await client.messages.create({ to: id, body: 'Hello' })).body",
  },
  sendgrid: {
    setup: `import { MailService } from '@sendgrid/mail';
const mail = new MailService();
mail.setApiKey('SG.not-a-real-key');
mail.client.setDefaultRequest('baseUrl', base);`,
    call: () => `(await mail.send(${MAIL}))[0].body`,
  },
  resend: { ...resend, ...SIGNAL },
  'resend-4': release(resend, 'resend', 'resend4'),
  nodemailer,
  'nodemailer-6': release(nodemailer, 'nodemailer', 'nodemailer6'),
  grpc: {
    setup: `import { Client, credentials } from '@grpc/grpc-js';
const client = new Client(\`ipv4:127.0.0.1:\${process.env.STOCK_PORT}\`, credentials.createInsecure());`,
    call: (options) => `await new Promise((resolve, reject) => {
    client.makeUnaryRequest('/Stock/Get', Buffer.from, String, id${last(options)}, (error, reply) => (error ? reject(error) : resolve(reply)));
  })`,
    stream: chunksOf("client.makeServerStreamRequest('/Stock/Watch', Buffer.from, String, id)", 'chunk'),
    timeout: 'deadline: Date.now() + $',
    protocol: 'grpc',
  },
  connect: {
    setup: `import { create, createFileRegistry } from '@bufbuild/protobuf';
import { file_google_protobuf_api, FileDescriptorProtoSchema } from '@bufbuild/protobuf/wkt';
import { createClient } from '@connectrpc/connect';
import { createConnectTransport } from '@connectrpc/connect-node';
const fields = ['id', 'padding'].map((name, index) => ({ name, jsonName: name, number: index + 1, type: 9 }));
const file = create(FileDescriptorProtoSchema, {
  name: 'stock.proto',
  syntax: 'proto3',
  messageType: [{ name: 'Item', field: fields }],
  service: [{ name: 'Stock', method: [{ name: 'Get', inputType: '.Item', outputType: '.Item' }] }],
});
const Stock = createFileRegistry(file, () => file_google_protobuf_api).getService('Stock');
const client = createClient(Stock, createConnectTransport({ baseUrl: base, httpVersion: '1.1', useBinaryFormat: false }));`,
    call: (options) => `await client.get({ id }${last(options)})`,
    ...SIGNAL,
    timeout: 'timeoutMs: $',
  },
  elasticsearch: elasticsearch(),
  'elasticsearch-8': release(elasticsearch('requestTimeout: $'), '@elastic/elasticsearch', 'elasticsearch8'),
  supabase: {
    setup: `import { createClient } from '@supabase/supabase-js';
const client = createClient(base, ${KEY}, { auth: { persistSession: false }, realtime: { transport: EventTarget } });`,
    call: (options) => `await client.from('items').insert({ id }).select()${options}`,
    signal: '.abortSignal($)',
  },
  'google-cloud-storage': {
    // With an endpoint of its own, it asks for no credentials.
    setup: `import { Storage } from '@google-cloud/storage';
const storage = new Storage({ apiEndpoint: base, projectId: 'shop', retryOptions: { autoRetry: false } });`,
    call: () => "(await storage.bucket('items').file(id).getMetadata())[0]",
  },
  'azure-blob': {
    // By default it sleeps for 16 s between its attempts.
    setup: `import { AnonymousCredential, ContainerClient } from '@azure/storage-blob';
const container = new ContainerClient(\`\${base}/account/items\`, new AnonymousCredential(), { retryOptions: { retryDelayInMs: 10, maxRetryDelayInMs: 10 } });`,
    call: (options) => `(await container.getBlobClient(id).setMetadata({}${last(options)})).versionId`,
    stream: chunksOf('(await container.getBlobClient(id).download()).readableStreamBody'),
    signal: 'abortSignal: $',
    dialect: 'blob',
  },
};
