import { expect, test } from 'vitest';
import { project } from '../support/project';
import { checkCalls, type Example } from './check-calls';

const EXAMPLES: Record<string, Example> = {
  googleapis: {
    source: `
import { google, type calendar_v3, type sheets_v4 } from 'googleapis';
const auth = new google.auth.OAuth2(process.env.ID, process.env.SECRET);
const sheets = google.sheets({ version: 'v4', auth });
const drive = google.drive({ version: 'v3', auth, timeout: 5000 });
export async function run(id: string, sheet: sheets_v4.Schema$Sheet) {
  const { data } = await sheets.spreadsheets.values.get({ spreadsheetId: id }); // => missing effect=read attempts=4 to=Google_sheets
  await sheets.spreadsheets.values.append({ spreadsheetId: id }); // => missing effect=write attempts=1
  await sheets.spreadsheets.get({ spreadsheetId: id }, { timeout: 900 }); // => bounded ms=900
  await sheets.spreadsheets.get({ spreadsheetId: id, timeout: 900 }); // => ineffective
  await drive.files.list(); // => bounded ms=5000 to=Google_drive
  await google.drive('v3').files.create({ media: {} }); // => missing kind=upload
  await google.oauth2({ version: 'v2', auth }).userinfo.get(); // => missing to=Google_oauth2
  await auth.getToken(id); // => missing to=Google_OAuth
  auth.setCredentials({ access_token: id });
  auth.generateAuthUrl({ scope: [] });
  data.values.map(String);
  sheet.properties.title.trim();
}
export class Calendars {
  private calendar: calendar_v3.Calendar;
  connect() {
    this.calendar = google.calendar({ version: 'v3', auth });
  }
  list = () => this.calendar.events.list({}); // => missing to=Google_calendar
}
export const add = (calendar: calendar_v3.Calendar) => calendar.events.insert({}); // => unknown to=Google_calendar`,
  },
  'googleapis with shared options, from CommonJS': {
    file: 'src/service.js',
    source: `
const { google } = require('googleapis');
google.options({ timeout: 4000 });
exports.list = () => google.gmail('v1').users.messages.list({ userId: 'me' }); // => bounded ms=4000`,
  },
  'one Google API': {
    source: `
import { auth, sheets, sheets_v4 } from '@googleapis/sheets';
const credentials = new auth.GoogleAuth({ scopes: [] });
export async function run() {
  await sheets({ version: 'v4', auth: await credentials.getClient() }).spreadsheets.get({}); // => missing to=Google_sheets
  await new sheets_v4.Sheets({ timeout: 900 }).spreadsheets.get({}); // => bounded to=Google_sheets
}`,
  },
  'google-auth-library': {
    source: `
import { GoogleAuth, JWT, OAuth2Client } from 'google-auth-library';
const quick = new OAuth2Client({ clientId: 'id', transporterOptions: { timeout: 900 } });
export class Login {
  private readonly client: OAuth2Client;
  constructor(config: { get(name: string): string }) {
    this.client = new OAuth2Client(config.get('CLIENT_ID'));
  }
  async check(idToken: string) {
    const ticket = await this.client.verifyIdToken({ idToken }); // => missing effect=read
    await quick.getToken(idToken); // => bounded ms=900
    await new JWT({ email: idToken }).authorize(); // => missing
    const client = await new GoogleAuth().getIdTokenClient('audience');
    await client.request({ url: 'https://run.example.com/x', method: 'POST' }); // => missing to=run.example.com effect=write
    await client.request({ url: 'https://run.example.com/x', timeout: 900 }); // => bounded
    return ticket.getPayload();
  }
}`,
  },
  gaxios: {
    source: `
import { Gaxios, request } from 'gaxios';
const client = new Gaxios({ baseURL: 'https://a.example.com', timeout: 900 });
export async function run() {
  await request({ url: 'https://b.example.com/x' }); // => missing to=b.example.com effect=read
  await client.request({ url: '/x', method: 'POST' }); // => bounded to=a.example.com effect=write
}`,
  },
  'gaxios with defaults': {
    source: `
import * as gaxios from 'gaxios';
gaxios.instance.defaults = { timeout: 900 };
export const run = () => gaxios.request({ url: 'https://b.example.com/x' }); // => bounded ms=900`,
  },
  'firebase-admin': {
    source: `
import * as admin from 'firebase-admin';
import { getAuth } from 'firebase-admin/auth';
import { getMessaging, type Messaging } from 'firebase-admin/messaging';
const app = admin.initializeApp({ credential: admin.credential.cert('key.json') });
export async function run(token: string, messaging: Messaging, injected: admin.app.App) {
  await admin.messaging().send({ token }); // => bounded ms=15000 attempts=5 to=fcm.googleapis.com
  await app.messaging().sendEachForMulticast({ tokens: [token] }); // => bounded
  await getMessaging(app).subscribeToTopic(token, 'news'); // => bounded
  await messaging.send({ token }); // => bounded
  await injected.auth().deleteUser(token); // => bounded effect=write
  await getAuth().getUser(token); // => bounded ms=25000 to=Firebase_Auth
  await getAuth().verifyIdToken(token, true); // => bounded
  await getAuth().verifyIdToken(token);
  await admin.auth().createCustomToken(token);
  await admin.storage().bucket().file(token).save(token); // => missing kind=upload
  admin.firestore.FieldValue.serverTimestamp();
}`,
  },
  'Pub/Sub': {
    source: `
import { PubSub, type Message, type Topic } from '@google-cloud/pubsub';
const pubsub = new PubSub({ projectId: 'shop' });
export const quick = pubsub.topic('orders', { gaxOpts: { timeout: 900 } });
export async function run(data: Buffer) {
  await pubsub.topic('orders').publishMessage({ data }); // => missing effect=write to=Google_Pub/Sub
  await quick.publishMessage({ data }); // => bounded ms=900
  await quick.exists(); // => missing effect=read
  await pubsub.createTopic('orders', { timeout: 900 }); // => bounded
  const [made] = await pubsub.topic('a').get({ autoCreate: true, timeout: 900 }); // => bounded
  await made.publishMessage({ data }); // => missing
  pubsub.subscription('orders').on('message', (message: Message) => message.ack());
  await pubsub.close();
}`,
  },
  'a topic that is handed in': {
    source: `
import { PubSub, type Topic } from '@google-cloud/pubsub';
export const pubsub = new PubSub();
export const orders = pubsub.topic('orders', { gaxOpts: { timeout: 900 } });
export const send = (topic: Topic) => topic.publishMessage({}); // => bounded ms=900`,
  },
  LangChain: {
    source: `
import { ChatAnthropic } from '@langchain/anthropic';
import { StringOutputParser } from '@langchain/core/output_parsers';
import { ChatPromptTemplate } from '@langchain/core/prompts';
import { RunnableSequence } from '@langchain/core/runnables';
import { ChatOllama } from '@langchain/ollama';
import { ChatOpenAI, OpenAIEmbeddings } from '@langchain/openai';
import { createAgent } from 'langchain';
import { LLMChain } from 'langchain/chains';
const model = new ChatOpenAI({ model: 'a' });
const quick = new ChatOpenAI({ timeout: 9000, maxRetries: 1 });
const prompt = ChatPromptTemplate.fromTemplate('{text}');
const parser = new StringOutputParser();
export async function run(text: string) {
  await model.invoke(text); // => missing kind=model attempts=7 to=api.openai.com
  await model.invoke(text, { timeout: 9000 }); // => bounded ms=9000
  await quick.withStructuredOutput({}).invoke(text); // => bounded attempts=2
  await model.bindTools([]).stream(text); // => missing kind=stream
  await prompt.pipe(model).pipe(parser).invoke({ text }); // => missing to=api.openai.com
  await prompt.pipe(quick).invoke({ text }); // => bounded
  await RunnableSequence.from([prompt, model, parser]).invoke({ text }); // => missing
  await new LLMChain({ llm: model, prompt }).call({ text }); // => missing
  await prompt.pipe(parser).invoke({ text });
  await prompt.invoke({ text });
  await model.getNumTokens(text);
  await new OpenAIEmbeddings().embedQuery(text); // => missing effect=read
  await new ChatAnthropic({}).invoke(text); // => missing to=api.anthropic.com
  await new ChatAnthropic({ clientOptions: { timeout: 9000 } }).invoke(text); // => bounded
  await new ChatAnthropic({}).withConfig({ timeout: 9000 }).invoke(text); // => bounded
  await new ChatOllama({}).invoke(text); // => missing to=Ollama
  await createAgent({ model, tools: [] }).invoke({ messages: [] }); // => missing
  await createAgent({ model: quick, tools: [] }).invoke({ messages: [] }); // => bounded
}`,
  },
  'LangChain models that are handed in': {
    source: `
import type { BaseChatModel } from '@langchain/core/language_models/chat_models';
import { PromptTemplate } from '@langchain/core/prompts';
import { ChatOpenAI } from '@langchain/openai';
export const ask = (model: BaseChatModel) => model.invoke('Hello'); // => unknown
function summarise(model: BaseChatModel) {
  return PromptTemplate.fromTemplate('a').pipe(model).invoke({}); // => missing to=api.openai.com
}
export const run = () => summarise(new ChatOpenAI());
export class Writer {
  private readonly model = new ChatOpenAI();
  private readonly chain = PromptTemplate.fromTemplate('a').pipe(this.model);
  write = () => this.chain.invoke({}); // => missing
}`,
  },
  MCP: {
    source: `
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
const client = new Client({ name: 'a', version: '1' });
export async function run(name: string, transport: never, given: Client) {
  await client.connect(transport); // => missing
  await client.callTool({ name }); // => missing kind=model
  await client.callTool({ name }, undefined, { timeout: 900 }); // => bounded ms=900
  await client.listTools({}, { maxTotalTimeout: 900 }); // => ineffective
  await given.listTools(); // => missing effect=read
  client.getServerCapabilities();
  await client.close();
  await new McpServer({ name, version: '1' }).connect(transport);
}`,
  },
  'Apollo Client': {
    source: `
import { ApolloClient, ApolloLink, createHttpLink, HttpLink } from '@apollo/client/core';
import { setContext } from '@apollo/client/link/context';
import { timeoutLink } from 'some-links';
const uri = 'https://graph.example.com';
const plain = new ApolloClient({ uri });
const signed = new ApolloClient({ link: setContext(() => ({})).concat(createHttpLink({ uri })) });
const linked = new ApolloClient({ link: ApolloLink.from([timeoutLink, new HttpLink({ uri })]) });
const own = new ApolloClient({ link: new HttpLink({ uri, fetch: (url: string) => timeoutLink(url) }) });
export async function run(query: never) {
  await plain.query({ query }); // => missing effect=read to=graph.example.com
  await signed.mutate({ mutation: query }); // => missing effect=write to=graph.example.com
  await plain.query({ query, context: { fetchOptions: { signal: AbortSignal.timeout(900) } } }); // => bounded
  await linked.query({ query }); // => unknown
  await own.query({ query }); // => unknown
  plain.readQuery({ query });
}`,
  },
  RESTDataSource: {
    source: `
import { RESTDataSource } from '@apollo/datasource-rest';
import { RESTDataSource as Legacy } from 'apollo-datasource-rest';
export class Films extends RESTDataSource {
  override baseURL = 'https://films.example.com/';
  one = (id: string) => this.get(\`films/\${id}\`); // => missing effect=read to=films.example.com
  async add(body: object) {
    return this.post('films', { body, signal: AbortSignal.timeout(900) }); // => bounded effect=write
  }
}
export class Books extends RESTDataSource {
  override willSendRequest(_: string, request: { signal?: AbortSignal }) {
    request.signal = AbortSignal.timeout(900);
  }
  all() {
    return this.get('books'); // => unknown
  }
}
export class Songs extends Legacy {
  constructor() {
    super();
    this.baseURL = process.env.SONGS_URL;
  }
  async all() {
    await this.get('songs', { page: 1 }); // => missing to=SONGS_URL
    await this.get('songs', {}, { timeout: 900 }); // => bounded
  }
}`,
  },
  Puppeteer: {
    source: `
import puppeteer, { type Page } from 'puppeteer';
export async function print(url: string) {
  const browser = await puppeteer.launch({ headless: true });
  const page = await browser.newPage();
  await page.goto(url); // => bounded ms=30000
  await page.goto(url, { waitUntil: 'networkidle0', timeout: 0 }); // => missing
  await page.setContent(url, { timeout: 0 }); // => missing
  await page.waitForSelector('main');
  await page.waitForFunction('ready', { timeout: 0 }); // => missing
  await page.pdf({ timeout: 5000 });
  await puppeteer.launch({ timeout: 0 }); // => missing
}
export async function crawl(url: string) {
  const page = await (await puppeteer.launch()).newPage();
  page.setDefaultNavigationTimeout(0);
  await page.goto(url); // => missing
  await page.goto(url, { timeout: 9000 }); // => bounded ms=9000
  await page.waitForSelector('main');
}
export const open = (page: Page) => page.goto('https://a.example.com', { timeout: 0 }); // => missing to=a.example.com`,
  },
  Playwright: {
    source: `
import { chromium } from 'playwright';
export async function print(url: string) {
  const context = await (await chromium.launch()).newContext();
  context.setDefaultTimeout(0);
  const page = await context.newPage();
  await page.goto(url); // => missing
  await page.waitForFunction('ready', undefined, { timeout: 900 });
}
export async function look(url: string) {
  const page = await (await chromium.launch()).newPage();
  page.setDefaultTimeout(9000);
  await page.goto(url); // => bounded ms=9000
  await page.goto(url, { timeout: 0 }); // => missing
}`,
  },
  'AWS waiters': {
    source: `
import { S3Client, waitUntilObjectExists } from '@aws-sdk/client-s3';
const client = new S3Client({});
const quick = new S3Client({ requestHandler: { socketTimeout: 900 } });
export async function run(input: never) {
  await waitUntilObjectExists({ client, maxWaitTime: 30 }, input); // => missing effect=read to=AWS_s3
  await waitUntilObjectExists({ client, maxWaitTime: 30, abortSignal: AbortSignal.timeout(900) }, input); // => ineffective
  await waitUntilObjectExists({ client: quick, maxWaitTime: 30 }, input); // => bounded
}`,
  },
  'request.del': {
    source: `
import request from 'request';
export const drop = (done: () => void) => request.del('https://a.example.com', done); // => missing effect=write`,
  },
  models: {
    source: `
import { Mistral } from '@mistralai/mistralai';
import { CohereClientV2 } from 'cohere-ai';
import Groq from 'groq-sdk';
import ollama, { Ollama } from 'ollama';
import Replicate from 'replicate';
export async function run(chat: { model: string }, signal: AbortSignal) {
  await ollama.chat(chat); // => missing kind=model to=Ollama
  await new Ollama({ host: process.env.OLLAMA_URL }).list(); // => missing to=OLLAMA_URL
  ollama.abort();
  await new Groq().chat.completions.create(chat); // => missing attempts=3
  await new Groq({ timeout: 9000 }).models.list(); // => bounded
  await new Mistral({}).chat.complete(chat); // => missing kind=model
  await new Mistral({}).chat.complete(chat, { timeoutMs: 9000 }); // => bounded
  await new CohereClientV2({}).rerank(chat, { timeoutInSeconds: 9 }); // => bounded ms=9000
  await new CohereClientV2({}).chat(chat); // => missing
  await new Replicate().run('a/b', { input: {} }); // => missing
  await new Replicate().run('a/b', { input: {}, signal: AbortSignal.timeout(9000) }); // => ineffective
}`,
  },
  search: {
    source: `
import { Client } from '@opensearch-project/opensearch';
import { Pinecone } from '@pinecone-database/pinecone';
import { QdrantClient } from '@qdrant/js-client-rest';
const index = new Pinecone().index('books');
export async function run(vector: number[]) {
  await index.namespace('a').query({ vector, topK: 1 }); // => missing effect=read to=Pinecone
  await index.upsert([]); // => missing effect=write
  await new QdrantClient({}).search('books', { vector }); // => missing
  await new QdrantClient({}).search('books', { vector, timeout: 5 }); // => ineffective
  await new QdrantClient({ timeout: 900 }).upsert('books', {}); // => bounded
  await new Client({}).search({}); // => bounded ms=30000 attempts=4
}`,
  },
};

test.for(Object.entries(EXAMPLES))('%s', ([, example]) => checkCalls(example));

test('the parts of a catalogued package that no entry describes stay blind spots', () => {
  const source = `
import { PromptTemplate } from '@langchain/core/prompts';
import admin from 'firebase-admin';
import { AgentExecutor } from 'langchain/agents';
export async function run(id: string) {
  await admin.firestore().collection('users').doc(id).get();
  await admin.auth().createCustomToken(id);
  await new AgentExecutor({}).invoke({});
  await PromptTemplate.fromTemplate(id).format({});
}`;
  const { inventory } = project({ 'package.json': '{}', 'src/service.ts': source }).review('src/service.ts');
  expect(inventory!.blindSpots.map(({ module, calls }) => [module, ...calls])).toEqual([
    ['firebase-admin', 'firestore.collection.doc.get'],
    ['langchain/agents', 'AgentExecutor.invoke'],
  ]);
});
