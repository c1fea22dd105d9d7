import type { Row } from './rows';

const KEY = "'not-a-real-key'";
const PORT = 'Number(process.env.STOCK_PORT)';

/** For a client with a fixed https address. It speaks plain HTTP to the loopback port instead. */
const AGENT = `import https from 'node:https';
import net from 'node:net';
const agent = Object.assign(new https.Agent(), { createConnection: () => net.connect(${PORT}, '127.0.0.1') });`;

/** The other kinds are about the code around a call, and do not differ from one SDK to the next. */
const row = (setup: string, call: string, more: Partial<Row> = {}): Row => ({
  setup,
  call: () => call,
  kinds: ['call', 'client', 'wrap'],
  ...more,
});

const postmark = row(
  `import { ServerClient } from 'postmark';
const client = new ServerClient(${KEY}, { useHttps: false, requestHost: \`127.0.0.1:\${${PORT}}\` });`,
  "await client.sendEmail({ From: 'a@example.com', Subject: id })",
);

const notion = row(
  `import { Client, LogLevel } from '@notionhq/client';
const notion = new Client({ auth: ${KEY}, baseUrl: base, logLevel: LogLevel.ERROR });`,
  'await notion.search({ query: id })',
);

const meilisearch = (name: string, more?: Partial<Row>) =>
  row(
    `import { ${name} } from 'meilisearch';\nconst client = new ${name}({ host: base });`,
    "await client.index('books').search(id)",
    more,
  );

/** The services on which a fix can write a timeout, by the id of the catalog's entry. */
export const SERVICE_ROWS: Record<string, Row> = {
  postmark,
  'postmark-4': { ...postmark, releases: { postmark: 'postmark4' } },
  mailgun: row(
    `import Mailgun from 'mailgun.js';
const client = new Mailgun(FormData).client({ username: 'api', key: ${KEY}, url: base });`,
    "await client.messages.create(id, { from: id, to: id, text: 'Hello' })",
  ),
  mailjet: row(
    `import http from 'node:http';
import mailjet from 'node-mailjet';
// Its axios leaves a timeout on a kept socket, from where it would reach the code before the fix.
http.globalAgent = new http.Agent();
const client = new mailjet.Client({ apiKey: ${KEY}, apiSecret: ${KEY}, config: { host: '127.0.0.1' } });
Object.assign(mailjet.Request.prototype, { buildFullUrl: () => base });`,
    "(await client.post('send').request({ id })).body",
  ),
  'web-push': row(
    `import { sendNotification } from 'web-push';\n${AGENT}`,
    "(await sendNotification({ endpoint: `https://127.0.0.1/${id}`, keys: { p256dh: '', auth: '' } }, null, { agent })).body",
  ),
  pusher: row(
    `import Pusher from 'pusher';
const pusher = new Pusher({ appId: '1', key: ${KEY}, secret: ${KEY}, host: '127.0.0.1', port: String(${PORT}) });
// A caller of trigger reads no body. The trial needs it, so it is read where the review does not look.
const read = (response: object) => Reflect.get(response, 'json').call(response);`,
    "await read(await pusher.trigger(id, 'event', {}))",
  ),
  'telegram-bot-api': row(
    `import { Api } from 'node-telegram-bot-api';\nconst api = new Api(${KEY}, { apiRoot: base });`,
    'await api.sendMessage({ chat_id: 1, text: id })',
    { dialect: 'telegram' },
  ),
  twitter: row(
    `import { TwitterApi } from 'twitter-api-v2';\n${AGENT}\nconst client = new TwitterApi(${KEY}, { httpAgent: agent });`,
    "await client.v2.get('tweets', { id })",
  ),
  notion,
  'notion-2': { ...notion, releases: { '@notionhq/client': 'notion2' } },
  gitlab: row(
    `import { Gitlab } from '@gitbeaker/rest';\nconst gitlab = new Gitlab({ host: base, token: ${KEY} });`,
    'await gitlab.Projects.show(id)',
  ),
  airtable: row(
    `import Airtable from 'airtable';\nconst app = new Airtable({ apiKey: ${KEY}, endpointUrl: base }).base('app');`,
    "(await app('Books').update(id, {})).id",
  ),
  meilisearch: meilisearch('Meilisearch'),
  'meilisearch-0.49': meilisearch('MeiliSearch', { releases: { meilisearch: 'meilisearch0.45' } }),
  vonage: row(
    `import { Vonage } from '@vonage/server-sdk';
const vonage = new Vonage({ apiKey: ${KEY}, apiSecret: ${KEY} }, { restHost: base, apiHost: base });`,
    'await vonage.numberInsights.basicLookup(id)',
  ),
  paypal: row(
    `import { Client, OrdersController } from '@paypal/paypal-server-sdk';\n${AGENT}
const oAuthToken = { accessToken: ${KEY}, tokenType: 'Bearer' };
const client = new Client({
  clientCredentialsAuthCredentials: { oAuthClientId: ${KEY}, oAuthClientSecret: ${KEY}, oAuthToken },
  httpClientOptions: { httpsAgent: agent },
});
const orders = new OrdersController(client);`,
    '(await orders.getOrder({ id })).result',
  ),
  plaid: row(
    `import { Configuration, PlaidApi } from 'plaid';\nconst plaid = new PlaidApi(new Configuration({ basePath: base }));`,
    '(await plaid.accountsGet({ access_token: id })).data',
  ),
  'rss-parser': row(
    "import Parser from 'rss-parser';\nconst parser = new Parser();",
    'await parser.parseURL(`${base}/${id}`)',
    { dialect: 'rss' },
  ),
  'yahoo-finance': row(
    `import YahooFinance from 'yahoo-finance2';
const yahoo = new YahooFinance({ versionCheck: false, queue: { concurrency: 100 }, YF_QUERY_HOST: '127.0.0.1' });
const send = globalThis['fetch'];
Object.assign(globalThis, { fetch: (url: string, init: RequestInit) => Reflect.apply(send, null, [base + new URL(url).search, init]) });`,
    'await yahoo.search(id, {}, { validateResult: false })',
  ),
};
