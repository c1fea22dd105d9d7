import { expect, test } from 'vitest';
import { SERVICES } from '../../../server/src/catalog/clients/services';
import { fixable, fixed, TIMEOUTS, WRAP } from '../../fixes/support/fixing';
import { SERVICE_ROWS } from './before-after/service-rows';
import { MODULES } from './running';

type Use = [head: string, call: string];

const made = (name: string, from: string, args: string): string =>
  `import { ${name} } from '${from}';\nconst client = new ${name}(${args});`;

/** No fix can write their timeout. */
const WITH_REMEDY: Record<string, Use> = {
  'mailchimp-marketing': ["import client from '@mailchimp/mailchimp_marketing';", 'client.ping.get()'],
  'mailchimp-transactional': [
    "import mailchimp from '@mailchimp/mailchimp_transactional';",
    "mailchimp('key').messages.info({ id })",
  ],
  expo: [made('Expo', 'expo-server-sdk', ''), 'client.sendPushNotificationsAsync([{ to: id }])'],
  grammy: [made('Bot', 'grammy', "'key'"), 'client.api.sendMessage(id, id)'],
  telegraf: [made('Telegraf', 'telegraf', "'key'"), 'client.telegram.sendMessage(id, id)'],
  hubspot: [made('Client', '@hubspot/api-client', '{}'), 'client.crm.deals.basicApi.getById(id)'],
  linear: [made('LinearClient', '@linear/sdk', '{}'), 'client.issue(id)'],
  twitter: [made('TwitterApi', 'twitter-api-v2', "'key'"), 'client.v2.tweet(id)'],
  arctic: [made('GitHub', 'arctic', "'id', 'key', null"), 'client.validateAuthorizationCode(id)'],
  clerk: ["import { createClerkClient } from '@clerk/backend';", 'createClerkClient({}).users.getUser(id)'],
  mollie: [
    "import { createMollieClient } from '@mollie/api-client';",
    "createMollieClient({ apiKey: 'key' }).payments.get(id)",
  ],
  cloudinary: ["import { v2 } from 'cloudinary';", 'v2.uploader.destroy(id)'],
  minio: [made('Client', 'minio', "{ endPoint: 'files' }"), 'client.statObject(id, id)'],
};

const WITH_FIX = Object.fromEntries(
  Object.entries(SERVICE_ROWS)
    .filter(([, { releases }]) => !releases)
    .map(([id, { setup, call }]): [string, Use] => [
      id,
      [`${String(setup)}\ndeclare const base: string;`, call('')],
    ]),
);

const fileOf = ([head, call]: Use) =>
  `${head}\nexport async function run(id: string) {\n  return ${call};\n}\n`;

test.for(Object.keys(WITH_FIX))('%s gets a timeout that compiles against its own types', (id) => {
  fixed(fileOf(WITH_FIX[id]!), TIMEOUTS, MODULES);
});

// Each subscription of web-push names its own host, and hosts must not share a breaker.
test.for(Object.keys(WITH_FIX).filter((id) => id !== 'web-push'))(
  '%s gets a policy that compiles against its own types',
  (id) => {
    fixed(fileOf(WITH_FIX[id]!), WRAP, MODULES);
  },
);

test.for(Object.keys(WITH_REMEDY))('%s gets no timeout, and is told what to do', (id) => {
  const { remedy } = SERVICES.find((entry) => entry.id === id)!;
  const project = fixable({ 'a.ts': fileOf(WITH_REMEDY[id]!) }, MODULES);
  expect(project.fix(TIMEOUTS).skipped.map(({ reason }) => reason)).toEqual([
    expect.stringContaining(remedy!),
  ]);
});
