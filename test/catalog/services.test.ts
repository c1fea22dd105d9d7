import { expect, test } from 'vitest';
import { project } from '../support/project';
import { checkCalls, type Example } from './check-calls';

const EXAMPLES: Record<string, Example> = {
  Postmark: {
    source: `
import * as postmark from 'postmark';
import { ServerClient } from 'postmark';
const quick = new postmark.ServerClient('key', { timeout: 10 });
const mistaken = new postmark.Client('key', { timeout: 10000 });
export class Mailer {
  private readonly client: ServerClient;
  constructor(token: string) {
    this.client = new ServerClient(token);
  }
  async send(mail: postmark.Message) {
    await this.client.sendEmail(mail); // => missing effect=write to=api.postmarkapp.com
    await quick.getBounces(); // => bounded ms=10000 effect=read
    await mistaken.sendEmail(mail); // => ineffective
    this.client.getClientOptions();
    new postmark.Models.Message('a', 'b');
  }
}`,
  },
  Mailgun: {
    source: `
import FormData from 'form-data';
import Mailgun from 'mailgun.js';
const mailgun = new Mailgun(FormData);
const mg = mailgun.client({ username: 'api', key: 'key' });
const quick = new Mailgun(FormData).client({ username: 'api', key: 'key', timeout: 900 });
export async function send(domain: string) {
  const sent = await mg.messages.create(domain, {}); // => missing effect=write to=Mailgun
  await quick.domains.list(); // => bounded ms=900 effect=read
  sent.id.trim();
}`,
  },
  'Mailchimp from CommonJS': {
    file: 'src/service.js',
    source: `
const marketing = require('@mailchimp/mailchimp_marketing');
const mandrill = require('@mailchimp/mailchimp_transactional')('key');
marketing.setConfig({ apiKey: 'key', server: 'us1' });
exports.join = async (list, member) => {
  await marketing.lists.getListMember(list, member); // => missing effect=read
  await marketing.lists.addListMember(list, member); // => missing effect=write to=api.mailchimp.com
  await mandrill.messages.send({ message: {} }); // => missing effect=write to=mandrillapp.com
};`,
  },
  'Mailchimp with timeouts': {
    source: `
import marketing from '@mailchimp/mailchimp_marketing';
import transactional from '@mailchimp/mailchimp_transactional';
const mandrill = transactional('key');
mandrill.setDefaultTimeoutMs(900);
(marketing as any).timeout = 800;
export async function ping() {
  await marketing.ping.get(); // => bounded ms=800
  await mandrill.users.ping(); // => bounded ms=900 effect=read
}`,
  },
  Mailjet: {
    source: `
import Mailjet from 'node-mailjet';
const mailjet = Mailjet.apiConnect('key', 'secret');
const quick = new Mailjet({ apiKey: 'key', options: { timeout: 900 } });
export async function send(id: string) {
  await mailjet.post('send', { version: 'v3.1' }).request({}); // => missing effect=write
  await quick.get('contact').id(id).request(); // => bounded ms=900 effect=read
}`,
  },
  'push services': {
    source: `
import { Expo } from 'expo-server-sdk';
import Pusher from 'pusher';
import webpush, { sendNotification, type PushSubscription } from 'web-push';
const expo = new Expo();
const pusher = new Pusher({ appId: '1', key: 'key', secret: 'secret', cluster: 'eu' });
export async function push(to: PushSubscription, token: string) {
  webpush.setVapidDetails('a', 'b', 'c');
  webpush.generateVAPIDKeys();
  await webpush.sendNotification(to, 'Hello'); // => missing effect=write
  await sendNotification(to, 'Hello', { TTL: 60, timeout: 900 }); // => bounded ms=900
  Expo.isExpoPushToken(token);
  const [chunk] = expo.chunkPushNotifications([{ to: token }]);
  await expo.sendPushNotificationsAsync(chunk); // => missing to=exp.host
  await pusher.trigger('room', 'event', {}); // => missing
  pusher.authorizeChannel('1', 'room');
}`,
  },
  'node-telegram-bot-api 0': {
    dependencies: { 'node-telegram-bot-api': '^0.66.0' },
    source: `
import TelegramBot from 'node-telegram-bot-api';
const bot = new TelegramBot('key', { polling: true });
const quick = new TelegramBot('key', { request: { timeout: 20000 } });
bot.setMaxListeners(20);
bot.onText(/start/, async (message) => {
  await bot.sendMessage(message.chat.id, 'Hello'); // => missing effect=write to=api.telegram.org
  await quick.getChat(message.chat.id); // => bounded ms=20000 effect=read
  await bot.stopPolling();
});`,
  },
  'node-telegram-bot-api 2': {
    dependencies: { 'node-telegram-bot-api': '^2.0.0' },
    source: `
import { Bot } from 'node-telegram-bot-api';
const bot = new Bot('key');
bot.command('start', async (context) => {
  await context.reply('Hello'); // => missing attempts=3
  await bot.api.getMe(AbortSignal.timeout(900)); // => bounded ms=900
});`,
  },
  grammY: {
    source: `
import { Api, Bot, InlineKeyboard } from 'grammy';
const bot = new Bot('key', { client: { timeoutSeconds: 40 } });
const api = new Api('key');
bot.command('start', async (context) => {
  await context.reply('Hello', { reply_markup: new InlineKeyboard().text('a') }); // => bounded ms=40000
  context.hasCommand('start');
});
export async function tell(id: number) {
  await api.sendMessage(id, 'Hello'); // => missing effect=write
  await api.sendPhoto(id, 'a', {}, AbortSignal.timeout(900)); // => bounded ms=900 kind=upload
  await bot.api.getMe(); // => bounded effect=read
  await bot.stop();
}`,
  },
  Telegraf: {
    source: `
import { Markup, Telegraf } from 'telegraf';
const bot = new Telegraf('key', { handlerTimeout: 9000 });
bot.start((context) => context.reply('Hello', Markup.removeKeyboard())); // => bounded ms=9000
bot.on('text', async (context) => {
  await context.telegram.getChat(1); // => bounded effect=read
  await context.scene.leave();
});
export async function tell(id: number) {
  await bot.telegram.sendMessage(id, 'Hello'); // => missing effect=write
  await bot.telegram.callApi('getMe', {}, { signal: AbortSignal.timeout(900) }); // => bounded ms=900
  bot.stop();
}`,
  },
  Discord: {
    source: `
import { Client, EmbedBuilder, REST, Routes, WebhookClient, type ChatInputCommandInteraction, type TextChannel } from 'discord.js';
const client = new Client({ intents: [], rest: { timeout: 900, retries: 0 } });
const hook = new WebhookClient({ url: 'https://discord.com/api/webhooks/1/a' });
const rest = new REST({ version: '10' }).setToken('key');
client.on('messageCreate', (message) => message.reply('Hello')); // => bounded ms=900
export async function tell(id: string) {
  const channel = (await client.channels.fetch(id)) as TextChannel; // => bounded effect=read attempts=1
  await channel.send({ embeds: [new EmbedBuilder().setTitle('a')] }); // => bounded effect=write to=discord.com
  await hook.send('Hello'); // => bounded ms=15000 attempts=4
  await rest.put(Routes.applicationCommands(id), { body: [] }); // => bounded ms=15000 effect=write
  client.channels.cache.delete(id);
  client.guilds.cache.get(id);
}
export async function execute(interaction: ChatInputCommandInteraction) {
  await interaction.deferReply(); // => unknown
  interaction.options.getString('name');
}`,
  },
  Twitter: {
    source: `
import { TwitterApi, type TwitterApiReadWrite } from 'twitter-api-v2';
export class Poster {
  private client: TwitterApiReadWrite;
  start() {
    this.client = new TwitterApi('key').readWrite;
  }
  async post(text: string) {
    const { data } = await this.client.v2.tweet(text); // => missing effect=write to=api.x.com
    await this.client.v2.get('users/me', {}, { timeout: 900 }); // => bounded ms=900 effect=read
    this.client.generateOAuth2AuthLink('https://example.com');
    data.id.trim();
  }
}`,
  },
  'Notion, HubSpot and Airtable': {
    source: `
import { Client as HubSpot, Signature } from '@hubspot/api-client';
import { Client, isFullPage } from '@notionhq/client';
import Airtable from 'airtable';
const notion = new Client({ auth: 'key' });
const quick = new Client({ timeoutMs: 900 });
const hubspot = new HubSpot({ accessToken: 'key', numberOfApiCallRetries: 3 });
const base = new Airtable({ apiKey: 'key' }).base('app');
export async function copy(id: string) {
  const { results } = await notion.databases.query({ database_id: id }); // => missing effect=read
  results.filter(isFullPage);
  await quick.blocks.children.append({ block_id: id }); // => bounded ms=900 effect=write
  hubspot.setAccessToken(id);
  hubspot.oauth.getAuthorizationUrl(id, id, id);
  Signature.isValid({});
  await hubspot.crm.contacts.searchApi.doSearch({}); // => missing effect=read attempts=3
  await hubspot.crm.deals.basicApi.create({}); // => missing effect=write
  const rows = await base('Books').select({}).all(); // => missing effect=read
  await base('Books').find(id); // => missing effect=read
  await base.table('Books').create({}); // => missing effect=write
  rows.find((row) => row.get('name'));
}`,
  },
  'a race, where nothing better can be written': {
    source: `
import { Client } from '@hubspot/api-client';
const hubspot = new Client({ accessToken: 'key' });
export async function load(id: string) {
  const late = new Promise((_, reject) => setTimeout(reject, 900));
  return Promise.race([hubspot.crm.deals.basicApi.getById(id), late]); // => bounded ms=900
}`,
  },
  'Linear and GitLab': {
    source: `
import { Gitlab } from '@gitbeaker/rest';
import { LinearClient } from '@linear/sdk';
const linear = new LinearClient({ apiKey: 'key' });
const gitlab = new Gitlab({ token: 'key' });
const quick = new Gitlab({ token: 'key', queryTimeout: 900 });
export async function file(id: string) {
  const issue = await linear.issue(id); // => missing effect=read to=api.linear.app
  await issue.update({ title: issue.title.trim() }); // => missing effect=write
  const { nodes } = await issue.comments(); // => missing effect=read
  nodes.map(({ body }) => body);
  await new LinearClient({ signal: AbortSignal.timeout(900) }).createIssue({}); // => bounded ms=900
  const projects = await gitlab.Projects.all({}); // => missing effect=read to=GitLab
  await quick.Issues.create(id, 'Hello'); // => bounded ms=900 effect=write
  projects.map(({ name }) => name);
}`,
  },
  'sign-in': {
    source: `
import { auth, clerkClient, currentUser, getAuth } from '@clerk/nextjs/server';
import { generateState, GitHub } from 'arctic';
import { ManagementClient } from 'auth0';
import * as openid from 'openid-client';
const github = new GitHub('id', 'secret', null);
const auth0 = new ManagementClient({ domain: 'a.auth0.com', token: 'key' });
export async function signIn(code: string, url: URL) {
  github.createAuthorizationURL(generateState(), []);
  const tokens = await github.validateAuthorizationCode(code); // => missing to=github_sign-in
  tokens.accessToken();
  const config = await openid.discovery(url, 'id', 'secret', undefined, { timeout: 5 }); // => bounded ms=5000
  await openid.calculatePKCECodeChallenge(openid.randomPKCECodeVerifier());
  openid.buildAuthorizationUrl(config, {});
  await openid.authorizationCodeGrant(config, url); // => bounded ms=30000
  await (await clerkClient()).users.getUser(getAuth(url).userId); // => missing effect=read
  await currentUser(); // => missing effect=read to=api.clerk.com
  await (await auth()).getToken();
  await auth0.users.update({ id: code }, {}); // => bounded ms=10000 effect=write
}`,
  },
  'openid-client 5': {
    dependencies: { 'openid-client': '^5.6.0' },
    source: `
import { generators, Issuer, type BaseClient } from 'openid-client';
export async function signIn(url: string) {
  const issuer = await Issuer.discover(url); // => bounded ms=3500 effect=read
  const client = new issuer.Client({ client_id: 'id' });
  client.authorizationUrl({ state: generators.state() });
  const tokens = await client.callback(url, client.callbackParams(url)); // => bounded effect=write
  return tokens.claims();
}
export const profile = (client: BaseClient, token: string) => client.userinfo(token); // => bounded`,
  },
  'search engines': {
    source: `
import { algoliasearch } from 'algoliasearch';
import { MeiliSearch } from 'meilisearch';
import Typesense from 'typesense';
const algolia = algoliasearch('app', 'key');
const meili = new MeiliSearch({ host: 'http://search:7700' });
const books = new MeiliSearch({ host: 'http://search:7700', timeout: 900 }).index('books');
const typesense = new Typesense.Client({ nodes: [], apiKey: 'key', connectionTimeoutSeconds: 2 });
export async function find(text: string) {
  await algolia.searchSingleIndex({ indexName: text }); // => bounded ms=2000 attempts=4
  await algolia.saveObjects({ indexName: text, objects: [] }); // => bounded effect=write
  algolia.generateSecuredApiKey({ parentApiKey: text });
  const { hits } = await meili.index('books').search(text); // => missing effect=read to=Meilisearch
  await meili.index('books').search(text, {}, { signal: AbortSignal.timeout(800) }); // => bounded ms=800
  await books.addDocuments(hits); // => bounded ms=900 effect=write
  await typesense.collections('books').documents().search({ q: text }); // => bounded ms=2000 effect=read
}`,
  },
  'Algolia 4': {
    dependencies: { algoliasearch: '^4.20.0' },
    source: `
import algoliasearch from 'algoliasearch';
const index = algoliasearch('app', 'key', { timeouts: { connect: 1, read: 2, write: 9 } }).initIndex('books');
export async function find(text: string) {
  await index.search(text); // => bounded ms=1000
  await index.saveObject({ objectID: text }); // => bounded effect=write
}`,
  },
  PostHog: {
    source: `
import { PostHog } from 'posthog-node';
const posthog = new PostHog('key', { host: 'https://eu.posthog.com' });
export async function track(distinctId: string) {
  posthog.capture({ distinctId, event: 'paid' });
  await posthog.identify({ distinctId });
  await posthog.isFeatureEnabled('flag', distinctId); // => bounded ms=3000 effect=read to=PostHog
  await posthog.flush(); // => bounded ms=10000 attempts=4
}`,
  },
  Vonage: {
    source: `
import { Vonage } from '@vonage/server-sdk';
const vonage = new Vonage({ apiKey: 'key' });
const quick = new Vonage({ apiKey: 'key' }, { timeout: 900 });
export async function text(to: string) {
  await vonage.sms.send({ to }); // => missing effect=write
  await quick.accounts.getBalance(); // => bounded ms=900 effect=read
  vonage.video.generateClientToken(to);
  vonage.sms.verifySignature(to, {}, to, to);
}`,
  },
  'PayPal and Plaid': {
    source: `
import checkout from '@paypal/checkout-server-sdk';
import { Client, OrdersController } from '@paypal/paypal-server-sdk';
import { Configuration, PlaidApi } from 'plaid';
const orders = new OrdersController(new Client({ timeout: 0 }));
const quick = new OrdersController(new Client({ timeout: 900 }));
const older = new checkout.core.PayPalHttpClient(new checkout.core.LiveEnvironment('id', 'secret'));
const plaid = new PlaidApi(new Configuration({ baseOptions: { headers: {} } }));
const quickPlaid = new PlaidApi(new Configuration({ baseOptions: { timeout: 800 } }));
export async function pay(id: string) {
  await orders.captureOrder({ id }); // => missing effect=payment to=PayPal
  await quick.getOrder({ id }); // => bounded ms=900 effect=read
  await older.execute(new checkout.orders.OrdersGetRequest(id)); // => bounded ms=30000 effect=read
  await plaid.accountsGet({}); // => missing effect=read
  await plaid.linkTokenCreate({}, { timeout: 700 }); // => bounded ms=700
  await quickPlaid.accountsGet({}); // => bounded ms=800
}`,
  },
  'Braintree and Mollie': {
    source: `
import createMollieClient from '@mollie/api-client';
import braintree from 'braintree';
const gateway = new braintree.BraintreeGateway({ merchantId: 'a' });
const quick = new braintree.BraintreeGateway({ merchantId: 'b' });
quick.config.timeout = 900;
const mollie = createMollieClient({ apiKey: 'key' });
export async function pay(id: string) {
  await gateway.transaction.sale({ amount: id }); // => missing effect=payment to=Braintree
  await quick.customer.find(id); // => bounded ms=900 effect=read
  await gateway.webhookNotification.parse(id, id);
  const payment = await mollie.payments.create({}); // => missing effect=payment attempts=3
  return payment.getCheckoutUrl();
}`,
  },
  'feeds and quotes': {
    source: `
import Parser from 'rss-parser';
import YahooFinance from 'yahoo-finance2';
const parser = new Parser();
const yahoo = new YahooFinance();
export async function read(text: string) {
  await parser.parseURL('https://news.example.com/feed'); // => missing to=news.example.com
  await new Parser({ timeout: 900 }).parseURL(text); // => bounded ms=900
  await parser.parseString(text);
  await yahoo.quote(text); // => missing effect=read to=Yahoo_Finance
  await yahoo.chart(text, {}, { fetchOptions: { signal: AbortSignal.timeout(800) } }); // => bounded ms=800
}`,
  },
  'Cloudinary and MinIO': {
    source: `
import { v2 as cloudinary } from 'cloudinary';
import * as Minio from 'minio';
const minio = new Minio.Client({ endPoint: 'files' });
export async function store(name: string) {
  await cloudinary.uploader.upload(name, { timeout: 90000 }); // => bounded ms=90000 kind=upload
  await cloudinary.uploader.destroy(name); // => missing
  await cloudinary.search.expression(name).execute(); // => missing effect=read
  await cloudinary.uploader.add_tag(name, [name], { timeout: 900 }); // => bounded ms=900
  cloudinary.url(name);
  await minio.statObject('bucket', name); // => missing effect=read
  await minio.presignedGetObject('bucket', name);
}`,
  },
};

test.for(Object.keys(EXAMPLES))('%s', (name) => checkCalls(EXAMPLES[name]!));

test('the message says what to do only where the call takes no timeout', () => {
  const source = `import { TwitterApi } from 'twitter-api-v2';
const { v2 } = new TwitterApi('key');
export const post = () => v2.tweet('Hello');
export const read = () => v2.get('users/me');`;
  const found = project({ 'a.ts': source }).findings('a.ts');
  expect(found.filter(({ rule }) => rule === 'missing-timeout').map(({ message }) => message)).toEqual([
    expect.stringMatching(/for ever\. To bound it, race the call against a timer$/),
    expect.stringMatching(/for ever$/),
  ]);
});
