import type { Bound, CallForm, ClientEntry } from '../../client-entry';
import { sitsOn } from '../sits-on';
import { RACE } from './remedies';

const SERVICE = 'api.telegram.org';

/** The Bot API's methods start with these verbs, which the libraries' own methods mostly do not. */
const WRITES =
  /(send|edit|delete|set|answer|forward|copy|ban|unban|kick|restrict|promote|pin|unpin|leave|create|revoke|approve|decline|export|close|reopen|hide|unhide|add|upload|refund|stop)[A-Z]\w*/;
const FILES = /(send|replyWith)(Document|Photo|Video|Audio|Animation|Voice|MediaGroup)/;

/** The methods of the Bot API, on whatever `owner` leads to. */
function botApi(owner: RegExp, shared: Partial<CallForm> = {}): CallForm[] {
  const on = (method: RegExp): RegExp => new RegExp(`${owner.source}(${method.source})`);
  return [
    { ...shared, path: on(/getUpdates/), effect: 'read', operation: 'long-poll' },
    { ...shared, path: on(/get[A-Z]\w*/), effect: 'read' },
    { ...shared, path: on(FILES), effect: 'write', operation: 'upload' },
    { ...shared, path: on(new RegExp(`${WRITES.source}|reply(With\\w+)?|react`)), effect: 'write' },
  ];
}

/** A bot's handlers are given a context, which has the API's methods and the API itself. */
const IN_HANDLER = /(\w+\(\)\.)*\w+\(\)<0>\./;
const DIRECT = /(?:)/;
const inHandlerOr = (api: RegExp): RegExp => new RegExp(`(${IN_HANDLER.source})?(${api.source})?`);

const signalArgument: Bound = { mechanism: 'signal-argument' };

/** These options also time the long poll for updates, whose length the user chooses. So no fix writes them. */
const timesPollToo = (option: string): Extract<Bound, { mechanism: 'number-option' }> => ({
  mechanism: 'number-option',
  on: 'client',
  option,
  covers: 'total',
  detectOnly: true,
});
const aboveThePoll = (option: string): string =>
  `set ${option} on the client, above the length of its long poll`;

const telegramBot = { label: 'node-telegram-bot-api', packages: ['node-telegram-bot-api'], service: SERVICE };

export const telegramBotApi: ClientEntry = sitsOn('fetch', {
  ...telegramBot,
  id: 'telegram-bot-api',
  versions: '>=2 <3',
  clients: [{ path: /(Bot|Api)\(\)/, options: 1 }],
  types: /Context/,
  calls: botApi(inHandlerOr(/api\./)),
  bounds: [
    { mechanism: 'number-option', on: 'client', option: 'timeoutMs', covers: 'total' },
    signalArgument,
    { mechanism: 'transport-option', on: 'client', option: 'fetch' },
  ],
  defaultTimeout: { ms: 300_000, covers: 'total' },
  retries: {
    attempts: 3,
    afterTimeout: true,
    backoff: { firstMs: 300, factor: 2, maxMs: 30_000 },
    backoffOptions: ['retryBackoffMs'],
    options: [{ on: 'client', option: 'maxRetries', counts: 'retries' }],
  },
  throws: ['errorCode'],
});

const classicBot = {
  ...telegramBot,
  clients: [{ path: /(TelegramBot)?\(\)/, options: 1 }],
  calls: [
    { path: /downloadFile/, effect: 'read', operation: 'download' } satisfies CallForm,
    ...botApi(DIRECT),
  ],
  localCalls: /(add|set|get)\w*Listeners?|stopPolling|closeWebHook|getFileStream/,
};

export const telegramBotApi1: ClientEntry = sitsOn('fetch', {
  ...classicBot,
  id: 'telegram-bot-api-1',
  versions: '>=1 <2',
  bounds: [{ ...timesPollToo('request.timeoutMs'), covers: 'headers' }],
  remedy: aboveThePoll('request.timeoutMs'),
  throws: ['response.status'],
});

export const telegramBotApi0: ClientEntry = sitsOn('node:http', {
  ...classicBot,
  id: 'telegram-bot-api-0',
  versions: '>=0.66 <1',
  bounds: [{ ...timesPollToo('request.timeout'), covers: 'idle' }],
  remedy: aboveThePoll('request.timeout'),
  throws: ['response.statusCode'],
});

export const grammy: ClientEntry = sitsOn('node-fetch-2', {
  id: 'grammy',
  versions: '>=1 <2',
  label: 'grammY',
  packages: ['grammy'],
  service: SERVICE,
  clients: [{ path: /(Bot|Api)\(\)/, options: 1 }],
  types: /(Command|Hears|CallbackQuery)?Context|Composer/,
  calls: botApi(inHandlerOr(/api\.(raw\.)?/)),
  bounds: [
    { ...timesPollToo('client.timeoutSeconds'), inSeconds: true },
    { ...timesPollToo('timeoutSeconds'), inSeconds: true },
    signalArgument,
    { mechanism: 'transport-option', on: 'client', option: 'client.fetch' },
  ],
  remedy: aboveThePoll('client.timeoutSeconds'),
  defaultTimeout: { ms: 500_000, covers: 'total' },
  throws: ['error_code'],
});

/** It times a whole handler, whatever else that does, so no fix writes it. */
const handlerTimeout: Bound = {
  mechanism: 'number-option',
  on: 'client',
  option: 'handlerTimeout',
  covers: 'total',
  detectOnly: true,
};

const telegrafSdk = {
  packages: ['telegraf'],
  service: SERVICE,
  throws: ['code'],
};

export const telegraf: ClientEntry = sitsOn('node-fetch-2', {
  ...telegrafSdk,
  id: 'telegraf',
  versions: '>=4 <5',
  label: 'Telegraf',
  clients: [{ path: /(Telegraf|Telegram)\(\)/, options: 1 }],
  calls: [
    {
      path: /(telegram\.)?callApi/,
      options: 2,
      effect: 'unknown',
      // Its types want the signal of the abort-controller package.
      bounds: [{ mechanism: 'signal-option', on: 'call', option: 'signal', detectOnly: true }],
    },
    ...botApi(/(telegram\.)?/),
  ],
  remedy: RACE,
  defaultTimeout: { ms: 500_000, covers: 'total' },
});

export const telegrafHandler: ClientEntry = sitsOn('node-fetch-2', {
  ...telegrafSdk,
  id: 'telegraf-handler',
  versions: '>=4 <5',
  label: 'Telegraf, in a handler',
  clients: [{ path: /Telegraf\(\)/, options: 1 }],
  types: /(Scenes\.)?(Scene|Wizard|Narrowed)?Context|Composer/,
  calls: botApi(inHandlerOr(/telegram\./)),
  bounds: [handlerTimeout],
  remedy: 'set handlerTimeout on the bot',
  leavesSocketOpen: true,
  defaultTimeout: { ms: 90_000, covers: 'total' },
});
