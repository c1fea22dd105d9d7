import { test } from 'vitest';
import { checkCalls, type Example } from './check-calls';

const EXAMPLES: Record<string, Example> = {
  Stripe: {
    source: `
import Stripe from 'stripe';
const stripe = new Stripe(process.env.KEY!, { apiVersion: '2024-06-20' });
const quick = new Stripe('key', { timeout: 5000, maxNetworkRetries: 0 });
export async function pay(id: string, params: Stripe.PaymentIntentCreateParams, event: Stripe.Event) {
  await stripe.paymentIntents.create(params); // => missing effect=payment attempts=3 to=api.stripe.com
  await stripe.paymentIntents.confirm(id, {}, { timeout: 900 }); // => bounded ms=900 effect=payment
  await stripe.checkout.sessions.create({}, { idempotencyKey: id }); // => missing effect=write
  await stripe.customers.retrieve(id, { timeout: 900 }); // => ineffective effect=read
  await stripe.customers.update(id, params); // => missing effect=write
  await stripe.customers.retrieveSource(id, id, {}, { timeout: 900 }); // => bounded
  await stripe.customers.deleteSource(id, id); // => missing
  await stripe.subscriptions.list({}).autoPagingToArray({ limit: 9 }); // => missing effect=read
  await quick.balance.retrieve(); // => bounded ms=5000 attempts=1
  const customer = await quick.customers.create({}); // => bounded
  customer.metadata.plan.toUpperCase();
  event.type.startsWith('invoice');
  stripe.webhooks.constructEvent('', '', '');
  await stripe.webhooks.constructEventAsync('', '', '');
  Stripe.createFetchHttpClient();
}`,
  },
  'Stripe 14 from CommonJS': {
    file: 'src/service.js',
    dependencies: { stripe: '^14.0.0' },
    source: `
const stripe = require('stripe')(process.env.KEY);
exports.load = async (id) => {
  await stripe.customers.retrieve(id); // => missing attempts=2
  await stripe.customers.retrieve(id, { timeout: 900 }); // => bounded
};
exports.save = (id, changes) => stripe.customers.update(id, changes); // => missing`,
  },
  'Stripe in a class': {
    source: `
import { Stripe } from 'stripe';
export class Billing {
  readonly stripe: Stripe;
  constructor(key: string) {
    this.stripe = new Stripe(key);
  }
  refund = (charge: string) => this.stripe.refunds.create({ charge }); // => missing effect=payment
}
export class Invoices {
  constructor(private readonly stripe: Stripe) {}
  list = () => this.stripe.invoices.list(); // => missing effect=read
}`,
  },
  'Stripe injected beside a client that is never handed on': {
    source: `
import { Stripe } from 'stripe';
export class Billing {
  private readonly stripe = new Stripe('key');
  refund = (charge: string) => this.stripe.refunds.create({ charge }); // => missing effect=payment
}
export class Invoices {
  constructor(private readonly stripe: Stripe) {}
  list = () => this.stripe.invoices.list(); // => unknown effect=read
}`,
  },
  'AWS SDK v3': {
    source: `
import { DynamoDBClient } from '@aws-sdk/client-dynamodb';
import { GetObjectCommand, HeadObjectCommand, PutObjectCommand, S3, S3Client, paginateListObjectsV2, type StorageClass } from '@aws-sdk/client-s3';
import * as SQS from '@aws-sdk/client-sqs';
import { DynamoDBDocumentClient, QueryCommand } from '@aws-sdk/lib-dynamodb';
import { Upload } from '@aws-sdk/lib-storage';
import { getSignedUrl } from '@aws-sdk/s3-request-presigner';
import { NodeHttpHandler } from '@smithy/node-http-handler';
const s3 = new S3Client({ region: 'eu-west-1' });
const timed = new S3Client({ requestHandler: new NodeHttpHandler({ socketTimeout: 3000 }), maxAttempts: 2 });
const connecting = new S3({ requestHandler: NodeHttpHandler.create({ connectionTimeout: 500 }) });
const warning = new S3({ requestHandler: { requestTimeout: 500 } });
const table = DynamoDBDocumentClient.from(new DynamoDBClient({ requestHandler: { socketTimeout: 900 } }));
export async function store(input: Input, tier: StorageClass, command: PutObjectCommand) {
  await s3.send(new HeadObjectCommand(input)); // => missing effect=read attempts=3 to=AWS_s3
  await s3.send(new PutObjectCommand(input), { abortSignal: AbortSignal.timeout(500) }); // => bounded effect=write kind=upload
  await s3.send(command); // => missing
  const object = await timed.send(new GetObjectCommand(input)); // => bounded ms=3000 attempts=2 kind=download
  await object.Body.transformToString();
  await connecting.deleteObject(input); // => ineffective effect=write
  await warning.listBuckets({}); // => ineffective effect=read
  await new SQS.SQSClient({}).send(new SQS.ReceiveMessageCommand(input)); // => missing kind=long-poll to=AWS_sqs
  await table.send(new QueryCommand(input)); // => bounded ms=900 effect=read to=AWS_dynamodb
  await new Upload({ client: s3, params: input }).done(); // => missing kind=upload to=AWS_s3
  await new Upload({ client: timed, params: input }).done(); // => bounded
  for await (const page of paginateListObjectsV2({ client: s3 }, input)) page.Contents.map(String); // => missing effect=read
  for await (const page of paginateListObjectsV2({ client: timed }, input)) page.Contents.map(String); // => bounded
  await getSignedUrl(s3, new GetObjectCommand(input));
  tier.toLowerCase();
  s3.middlewareStack.add(() => {});
  s3.destroy();
}`,
  },
  'AWS SDK v3 before 3.910, injected by type': {
    dependencies: { '@aws-sdk/client-sns': '^3.500.0' },
    source: `
import { PublishCommand, SNSClient } from '@aws-sdk/client-sns';
export const provider = { useFactory: () => new SNSClient({ requestHandler: { requestTimeout: 900 } }) };
export class Events {
  constructor(private readonly sns: SNSClient) {}
  publish = () => this.sns.send(new PublishCommand({})); // => bounded ms=900 effect=write
}`,
  },
  'AWS SDK v2': {
    file: 'src/service.js',
    source: `
const AWS = require('aws-sdk');
const s3 = new AWS.S3();
const table = new AWS.DynamoDB.DocumentClient({ httpOptions: { timeout: 900 } });
AWS.config.update({ region: 'eu-west-1' });
exports.load = async (params) => {
  await s3.getObject(params).promise(); // => missing effect=read to=AWS_s3
  await table.put(params).promise(); // => bounded effect=write to=AWS_dynamodb
  s3.getSignedUrl('getObject', params);
  AWS.DynamoDB.Converter.marshall(params);
};`,
  },
  'AWS SDK v2 with a global timeout': {
    source: `
import AWS from 'aws-sdk';
AWS.config.update({ httpOptions: { timeout: 900 } });
export const send = () => new AWS.SES().sendEmail({}).promise(); // => bounded ms=900`,
  },
  OpenAI: {
    source: `
import OpenAI, { AzureOpenAI, toFile } from 'openai';
const openai = new OpenAI();
const azure = new AzureOpenAI({ endpoint: 'https://corp.example.com', timeout: 9000, maxRetries: 1 });
export async function ask(params: Params, id: string) {
  const answer = await openai.chat.completions.create(params); // => missing kind=model attempts=3 to=api.openai.com
  answer.choices[0].message.content.trim();
  await openai.responses.create({ stream: true }, { signal: AbortSignal.timeout(500) }); // => bounded kind=stream +deadline-cuts-stream
  await openai.embeddings.create({ input: '', timeout: 500 }); // => ineffective effect=read
  await openai.beta.threads.runs.retrieve(id, {}, { timeout: 500 }); // => bounded effect=read
  await openai.withOptions({ timeout: 700 }).models.list(); // => bounded ms=700
  await openai.models.list({ timeout: 700 }); // => bounded ms=700
  await azure.images.generate(params); // => bounded attempts=2 to=corp.example.com
  await toFile(Buffer.from(''));
  await openai.webhooks.unwrap('', {});
}
export const addMessage = (thread: string, message: Message) => openai.beta.threads.messages.create(thread, message); // => missing`,
  },
  Anthropic: {
    source: `
import Anthropic from '@anthropic-ai/sdk';
export class Assistant {
  private client = new Anthropic({ apiKey: '' });
  async ask(params: Anthropic.MessageCreateParams) {
    await this.client.messages.create(params); // => missing kind=model to=api.anthropic.com
    await this.client.beta.messages.create(params, { timeout: 500 }); // => bounded
    await this.client.messages.stream(params).on('text', () => {}).finalMessage(); // => missing kind=stream
  }
}`,
  },
  'Google GenAI': {
    source: `
import { GoogleGenAI } from '@google/genai';
import { GoogleGenerativeAI } from '@google/generative-ai';
const ai = new GoogleGenAI({ apiKey: '' });
const timed = new GoogleGenAI({ httpOptions: { timeout: 900 } });
export async function ask() {
  await ai.models.generateContent({ model: '' }); // => missing kind=model
  await ai.models.generateContent({ config: { abortSignal: AbortSignal.timeout(500) } }); // => bounded
  await timed.models.embedContent({}); // => bounded effect=read
  await timed.chats.create({ model: '' }).sendMessage({ message: '' }); // => bounded
  const chat = ai.chats.create({ config: { httpOptions: { timeout: 700 } } });
  await chat.sendMessage({ message: '' }); // => bounded ms=700
  await chat.sendMessage({ message: '', config: {} }); // => ineffective
  chat.getHistory();
  await new GoogleGenerativeAI('').getGenerativeModel({}).generateContent(''); // => missing
  await new GoogleGenerativeAI('').getGenerativeModel({}, { timeout: 500 }).startChat().sendMessage(''); // => bounded
}`,
  },
  'the ai package': {
    source: `
import { openai } from '@ai-sdk/openai';
import { embed, generateObject, generateText, streamText, tool } from 'ai';
const model = openai('model');
export async function ask() {
  await generateText({ model, tools: { a: tool({}) } }); // => missing attempts=3
  await generateText({ model, timeout: 500 }); // => bounded ms=500
  await generateText({ model, timeout: { totalMs: 700 } }); // => bounded ms=700
  await generateObject({ model, timeout: 500 }); // => ineffective
  await embed({ model, abortSignal: AbortSignal.timeout(500) }); // => bounded effect=read
  return streamText({ model }).toTextStreamResponse(); // => missing kind=stream
}`,
  },
  Octokit: {
    source: `
import { getOctokit } from '@actions/github';
import { Octokit as Core } from '@octokit/core';
import { retry } from '@octokit/plugin-retry';
import { App, Octokit } from 'octokit';
const github = new Octokit({ auth: '' });
const ignoring = new (Core.plugin(retry))({ request: { timeout: 500 } });
export async function load(app: App) {
  await github.rest.repos.get({}); // => missing effect=read to=api.github.com
  await github.issues.createComment({ request: { signal: AbortSignal.timeout(500) } }); // => bounded effect=write
  await github.request('DELETE /repos/{repo}', {}); // => missing effect=write
  await github.graphql('{ viewer }'); // => missing
  await github.paginate(github.rest.issues.list, { request: { signal: AbortSignal.timeout(500) } }); // => ineffective
  await ignoring.request('GET /user'); // => ineffective effect=read
  await getOctokit('').rest.pulls.merge({}); // => missing effect=write
  await (await app.getInstallationOctokit(1)).rest.repos.get({}); // => missing
  await new Octokit({ request: { fetch } }).request('GET /user'); // => missing
  await new Octokit({ request: { fetch: withDeadline } }).request('GET /user'); // => unknown
  github.log.info('');
  github.rest.repos.get.endpoint({});
  app.webhooks.on('push', () => {});
}`,
  },
  'Octokit 18': {
    dependencies: { '@octokit/rest': '^18.0.0' },
    source: `
import { Octokit } from '@octokit/rest';
export const load = () => new Octokit({ request: { timeout: 500 } }).repos.get({}); // => bounded ms=500`,
  },
  Slack: {
    source: `
import { WebClient } from '@slack/web-api';
import { IncomingWebhook } from '@slack/webhook';
const slack = new WebClient('token');
const timed = new WebClient('token', { timeout: 900, retryConfig: { retries: 1 } });
export async function tell() {
  await slack.chat.postMessage({}); // => missing effect=write attempts=11 to=slack.com
  await timed.users.lookupByEmail({}); // => bounded effect=read attempts=2
  await new IncomingWebhook(process.env.SLACK_HOOK_URL).send(''); // => missing to=SLACK_HOOK_URL
  slack.on('rate_limited', () => {});
}`,
  },
  Twilio: {
    file: 'src/service.js',
    source: `
const twilio = require('twilio');
const client = twilio('sid', 'token');
exports.text = async (sid) => {
  await client.messages.create({}); // => bounded ms=30000 effect=write
  await client.verify.v2.services(sid).verifications.create({}); // => bounded
  await twilio('sid', 'token', { timeout: 900 }).messages(sid).fetch(); // => bounded ms=900 effect=read
  twilio.validateRequest('', '', '', {});
  new twilio.twiml.MessagingResponse().message('');
};`,
  },
  SendGrid: {
    source: `
import mail, { MailService } from '@sendgrid/mail';
mail.setApiKey('');
const timed = new MailService();
timed.setTimeout(900);
export async function send(message: Message) {
  await mail.send(message); // => missing effect=write to=api.sendgrid.com
  await mail.send(message, { timeout: 500 }); // => ineffective
  await timed.sendMultiple(message); // => bounded ms=900
}`,
  },
  'SendGrid with a timeout on the module': {
    source: `
import * as mail from '@sendgrid/mail';
mail.setTimeout(900);
export const send = () => mail.send({}); // => bounded ms=900`,
  },
  Resend: {
    source: `
import { Resend } from 'resend';
const resend = new Resend('key');
export async function send(message: Message) {
  await resend.emails.send(message); // => missing effect=write
  await resend.batch.send([message], { signal: AbortSignal.timeout(500) }); // => bounded
  await resend.emails.send(message, { timeout: 500 }); // => ineffective
  await resend.domains.list(); // => missing effect=read
  resend.webhooks.verify({});
}`,
  },
  Nodemailer: {
    source: `
import nodemailer, { createTransport, type SendMailOptions } from 'nodemailer';
const plain = nodemailer.createTransport({ host: 'smtp.example.com' });
export async function send(message: SendMailOptions) {
  await plain.sendMail({ to: '' }); // => missing effect=write to=smtp.example.com
  await plain.sendMail(message); // => missing
  await createTransport('smtp://mail.example.com').verify(); // => missing
  await createTransport({ socketTimeout: 900 }).sendMail({}); // => bounded
  await createTransport({ connectionTimeout: 900 }).sendMail({}); // => ineffective
  await createTransport({ SES: {} }).sendMail({}); // => unknown
  plain.close();
}`,
  },
  'Nodemailer by type': {
    source: `
import * as nodemailer from 'nodemailer';
import type Mail from 'nodemailer/lib/mailer';
export const provider = { useFactory: () => nodemailer.createTransport({ host: process.env.SMTP_HOST }) };
export class Mailer {
  constructor(private readonly first: nodemailer.Transporter, private readonly second: Mail) {}
  async send() {
    await this.first.sendMail({}); // => missing to=SMTP_HOST
    await this.second.sendMail({}); // => missing
  }
}`,
  },
  gRPC: {
    source: `
import * as grpc from '@grpc/grpc-js';
import { promisify } from 'node:util';
const proto = grpc.loadPackageDefinition(definition) as any;
const stock = new proto.shop.v1.Stock('stock:50051', grpc.credentials.createInsecure());
const Prices = grpc.makeGenericClientConstructor(service, 'Prices');
const configured = new Prices('prices:50051', credentials, { 'grpc.service_config': '{}' });
export async function load(query: Query, done: Callback, metadata: grpc.Metadata, options: grpc.CallOptions) {
  stock.get(query, metadata, inTime(), done); // => unknown
  stock.get(query, metadata, done); // => missing
  stock.get(query, metadata, options, done); // => unknown
  stock.get(query, () => {}); // => missing to=stock:50051
  stock.get(query, done); // => missing
  stock.get(query, new grpc.Metadata(), done); // => missing
  stock.get(query, { deadline: Date.now() + 500 }, done); // => bounded ms=500
  stock.get(query, new grpc.Metadata(), { deadline: new Date(Date.now() + 500) }, done); // => bounded
  stock.get(query, { deadline: 500 }, done); // => ineffective
  stock.get(query, { timeout: 500 }, done); // => ineffective
  await promisify(stock.get.bind(stock))(query); // => missing
  configured.get(query, done); // => unknown
  new grpc.Server().addService(proto.shop.v1.Stock.service, {});
  stock.close();
}`,
  },
  Connect: {
    source: `
import { createClient } from '@connectrpc/connect';
import { createConnectTransport, createGrpcTransport } from '@connectrpc/connect-node';
const stock = createClient(Stock, createConnectTransport({ baseUrl: 'https://stock.example.com' }));
const prices = createClient(Prices, createGrpcTransport({ defaultTimeoutMs: 900 }));
export async function load() {
  await stock.get({}); // => missing to=stock.example.com
  await stock.get({}, { timeoutMs: 500 }); // => bounded
  await prices.get({}); // => bounded ms=900
  await prices.get({}, { timeoutMs: 0 }); // => missing
  await prices.get({}, { timeoutMs: undefined }); // => bounded ms=900
}`,
  },
  Elasticsearch: {
    source: `
import { Client } from '@elastic/elasticsearch';
const search = new Client({ node: 'https://search.example.com:9200' });
export async function find() {
  await search.search({ index: '' }); // => missing effect=read to=search.example.com:9200
  await search.search({ timeout: '5s' }); // => ineffective
  await search.indices.create({}, { requestTimeout: 500 }); // => bounded effect=write
  await search.child({ requestTimeout: 900 }).bulk({}); // => bounded
  await search.close();
}`,
  },
  'Elasticsearch 8': {
    dependencies: { '@elastic/elasticsearch': '^8.10.0' },
    source: `
import { Client } from '@elastic/elasticsearch';
export const find = () => new Client({}).search({ timeout: '5s' }); // => bounded ms=30000`,
  },
  Supabase: {
    source: `
import { createClient, type SupabaseClient } from '@supabase/supabase-js';
export const supabase = createClient(process.env.SUPABASE_URL, '');
export async function load(injected: SupabaseClient) {
  await supabase.from('a').select('*').eq('id', 1).single(); // => missing effect=read to=SUPABASE_URL
  await supabase.from('a').insert({}).select().abortSignal(AbortSignal.timeout(500)); // => bounded effect=write
  await injected.schema('b').rpc('f'); // => missing
  await supabase.functions.invoke('f', { timeout: 500 }); // => bounded
  await supabase.auth.admin.deleteUser(''); // => missing effect=write
  await supabase.storage.from('a').createSignedUrl('', 1); // => missing effect=read
  supabase.storage.from('a').getPublicUrl('');
  supabase.auth.onAuthStateChange(() => {});
  supabase.channel('a').subscribe();
}`,
  },
  'Google Cloud Storage': {
    source: `
import { Storage, type Bucket } from '@google-cloud/storage';
const bucket = new Storage().bucket('a');
export async function store(injected: Bucket) {
  await bucket.file('a').save(''); // => missing effect=write to=storage.googleapis.com
  await bucket.getFiles(); // => missing effect=read
  await new Storage({ timeout: 900 }).bucket('a').file('a').download(); // => bounded
  bucket.file('a').publicUrl();
}`,
  },
  'Azure Blob Storage': {
    source: `
import { BlobServiceClient, type ContainerClient } from '@azure/storage-blob';
const service = BlobServiceClient.fromConnectionString('');
export async function store(container: ContainerClient, data: Buffer) {
  const blob = service.getContainerClient('a').getBlockBlobClient('b');
  await blob.upload(data, data.length); // => missing effect=write
  await blob.uploadData(data, { abortSignal: AbortSignal.timeout(500) }); // => bounded
  await container.getBlobClient('a').exists(); // => missing effect=read
  await blob.generateSasUrl({});
}`,
  },
  'Azure Blob Storage with a hint to the server': {
    source: `
import { BlobServiceClient } from '@azure/storage-blob';
const service = new BlobServiceClient('', credential, { retryOptions: { tryTimeoutInMs: 500 } });
export const make = () => service.getContainerClient('a').createIfNotExists(); // => ineffective`,
  },
};

test.for(Object.entries(EXAMPLES))('%s', ([, example]) => checkCalls(example));
