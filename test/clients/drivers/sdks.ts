import http from 'node:http';
import https from 'node:https';
import { DynamoDBClient } from '@aws-sdk/client-dynamodb';
import { S3 } from '@aws-sdk/client-s3';
import { DynamoDBDocumentClient, PutCommand } from '@aws-sdk/lib-dynamodb';
import { Upload } from '@aws-sdk/lib-storage';
import { AnonymousCredential, BlobServiceClient } from '@azure/storage-blob';
import { create, createFileRegistry } from '@bufbuild/protobuf';
import { file_google_protobuf_empty, FileDescriptorProtoSchema } from '@bufbuild/protobuf/wkt';
import { Storage } from '@google-cloud/storage';
import { GoogleGenerativeAI } from '@google/generative-ai';
import * as grpc from '@grpc/grpc-js';
import AWS from 'aws-sdk';
import { Resend } from 'resend';
import type { Driver, Options } from '../support/driver';
import { loadAfresh } from '../support/load-afresh';
import { older, onReleases, requireOlder } from '../support/releases';
import type { Server } from '../support/servers';

const KEY = 'not-a-real-key';
const MAIL = { from: 'a@example.com', to: 'b@example.com', subject: 'Hello', text: 'Hello' };
const S3_OBJECT = { Bucket: 'bucket', Key: 'key' };
const silentLogger: any = {
  debug() {},
  info() {},
  warn() {},
  error() {},
  setLevel() {},
  getLevel() {},
  setName() {},
};
const httpAgent = (options: Options) => new http.Agent(options);
const httpsAgent = (options: Options) => new https.Agent(options);

const awsOptions = ({ url }: Server) => ({
  endpoint: url,
  region: 'eu-west-1',
  credentials: { accessKeyId: KEY, secretAccessKey: KEY },
});

function stripeLike({ default: Library }: any): Driver {
  return {
    client: ({ port }, options) =>
      new Library(KEY, { host: '127.0.0.1', port, protocol: 'http', ...options }),
    calls: [
      { path: 'customers.retrieve', args: () => ['cus_1'] },
      { path: 'paymentIntents.create', args: () => [{ amount: 1 }] },
      { path: 'paymentIntents.confirm', args: () => ['pi_1', { return_url: 'app://paid' }] },
    ],
    instances: { httpAgent },
  };
}

function elasticsearchLike({ Client: Library }: any): Driver {
  return {
    client: ({ url }, options) => {
      const client = new Library({ node: url, ...options });
      // Version 7 first asks the server what it is. This marks that as done.
      const check = Object.getOwnPropertySymbols(client.transport).find(
        ({ description }) => description === 'product check',
      );
      if (client.transport[check!] === 0) client.transport[check!] = 2;
      return client;
    },
    calls: [
      { path: 'search', args: () => [{ index: 'books' }] },
      { path: 'index', args: () => [{ index: 'books', body: {} }] },
    ],
  };
}

function octokitLike({ Octokit: Library }: any): Driver {
  return {
    client: ({ url }, options) =>
      // The throttle would make the experiments take turns.
      new Library({ baseUrl: url, log: silentLogger, throttle: { enabled: false }, ...options }),
    calls: [
      { path: 'rest.repos.get', args: () => [{ owner: 'owner', repo: 'repo' }] },
      { path: 'request', args: () => ['POST /markdown'] },
      { path: 'graphql', args: () => ['{ viewer }'] },
      { path: 'paginate', args: () => ['GET /issues'] },
    ],
  };
}

function nodemailerLike({ default: Library }: any): Driver {
  return {
    protocol: 'smtp',
    client: ({ port }, options) =>
      Library.createTransport({
        host: '127.0.0.1',
        port,
        name: 'localhost',
        pool: 'maxConnections' in options,
        ...options,
      } as Options),
    calls: [{ path: 'sendMail', args: () => [MAIL] }],
    downStatus: 421,
  };
}

function s3(Library: any, server: Server, options: Options) {
  return new Library({ ...awsOptions(server), forcePathStyle: true, logger: silentLogger, ...options });
}

function awsLike({ S3: Library }: any): Driver {
  return {
    client: (server, options) => s3(Library, server, options),
    calls: [
      { path: 'getObject', args: () => [S3_OBJECT] },
      { path: 'deleteObject', args: () => [S3_OBJECT] },
      {
        path: 'send',
        args: () => [new PutCommand({ TableName: 'books', Item: { id: 1 } })],
        invoke: (_, [command, options], server) =>
          DynamoDBDocumentClient.from(new DynamoDBClient(awsOptions(server))).send(command, options),
      },
    ],
    instances: { 'requestHandler.httpAgent': httpAgent, 'requestHandler.httpsAgent': httpsAgent },
    finish: async (result) => (await result).Body?.transformToString(),
  };
}

function openaiLike({ OpenAI }: any): Driver {
  return {
    client: ({ url }, options) => new OpenAI({ baseURL: url, apiKey: KEY, ...options }),
    calls: [
      { path: 'embeddings.create', args: () => [{ model: 'model', input: 'Hello' }] },
      { path: 'chat.completions.create', args: () => [{ model: 'model', messages: [] }] },
      { path: 'models.retrieve', args: () => ['model'] },
    ],
  };
}

function anthropicLike({ Anthropic }: any): Driver {
  return {
    client: ({ url }, options) => new Anthropic({ baseURL: url, apiKey: KEY, authToken: null, ...options }),
    calls: [
      { path: 'messages.countTokens', args: () => [{ model: 'model', messages: [] }] },
      { path: 'messages.create', args: () => [{ model: 'model', max_tokens: 1, messages: [] }] },
    ],
  };
}

/** Each major of the AI SDK needs its own major of a provider. */
const PROVIDERS: Record<string, string> = { ai: '@ai-sdk/openai', ai5: 'ai-openai2' };

async function aiLike(ai: unknown, release: string): Promise<Driver> {
  const name = PROVIDERS[release];
  const { createOpenAI } = name ? await import(name) : requireOlder('@ai-sdk/openai');
  const provider = ({ url }: Server) => createOpenAI({ baseURL: url, apiKey: KEY });
  return {
    client: () => ai,
    calls: [
      {
        path: 'generateText',
        args: (server) => [{ model: provider(server).chat('model'), prompt: 'Hello' }],
      },
      { path: 'embed', args: (server) => [{ model: provider(server).embedding('model'), value: 'Hello' }] },
    ],
  };
}

function slackLike({ WebClient }: any): Driver {
  return {
    client: ({ url }, options) =>
      new WebClient(KEY, { slackApiUrl: `${url}/`, logger: silentLogger, ...options }),
    calls: [
      { path: 'users.list' },
      { path: 'chat.postMessage', args: () => [{ channel: 'C1', text: 'Hello' }] },
    ],
    quickRetries: { retryConfig: { minTimeout: 1, maxTimeout: 1 } },
  };
}

function webhookLike({ IncomingWebhook }: any): Driver {
  return {
    client: ({ url }, options) => new IncomingWebhook(url, options),
    calls: [{ path: 'send', args: () => ['Hello'] }],
  };
}

function twilioLike({ default: twilio }: any): Driver {
  return {
    client: ({ url }, options) => {
      const client = twilio('AC-not-a-real-account', KEY, options);
      client.api.baseUrl = url;
      return client;
    },
    calls: [
      { path: 'messages().fetch' },
      { path: 'messages.create', args: () => [{ to: '+15005550006', body: 'Hello' }] },
    ],
    limitsOnlyTls: true,
  };
}

function supabaseLike({ createClient }: any): Driver {
  return {
    client: ({ url }, options) =>
      createClient(url, KEY, {
        auth: { persistSession: false, autoRefreshToken: false },
        // Node 20 has no WebSocket, and nothing here opens one.
        realtime: { transport: Object },
        ...options,
      }),
    calls: [
      { path: 'from().select' },
      { path: 'from().insert', args: () => [{ id: 1 }] },
      { path: 'functions.invoke', args: () => ['hello'] },
      { path: 'storage.from().list' },
    ],
  };
}

function genaiLike({ GoogleGenAI }: any): Driver {
  return {
    client: ({ url }, { config, httpOptions }) => {
      const client = new GoogleGenAI({
        apiKey: KEY,
        vertexai: false,
        httpOptions: { baseUrl: url, ...httpOptions },
      });
      const chat = client.chats.create({ model: 'model', config });
      return Object.assign(client, { sendMessage: chat.sendMessage.bind(chat) });
    },
    calls: [
      { path: 'sendMessage', args: () => [{ message: 'Hello' }] },
      { path: 'models.generateContent', args: () => [{ model: 'model', contents: 'Hello' }] },
      { path: 'interactions.create', args: () => [{ model: 'model', input: 'Hello' }] },
    ],
  };
}

async function connectLike({ createClient }: any, release: string): Promise<Driver> {
  const isOlder = release === older('@connectrpc/connect');
  const { createConnectTransport } = isOlder
    ? requireOlder('@connectrpc/connect-node')
    : await import('@connectrpc/connect-node');
  return {
    client: ({ url }, options) =>
      createClient(
        isOlder ? olderPingService() : pingService(),
        createConnectTransport({ baseUrl: url, httpVersion: '1.1', useBinaryFormat: false, ...options }),
      ),
    calls: [{ path: 'ping', args: () => [{}] }],
    downStatus: grpc.status.UNAVAILABLE,
  };
}

function olderPingService() {
  const { Empty, MethodKind } = requireOlder('@bufbuild/protobuf');
  return {
    typeName: 'Pings',
    methods: { ping: { name: 'Ping', I: Empty, O: Empty, kind: MethodKind.Unary } },
  };
}

function pingService() {
  const method = { name: 'Ping', inputType: '.google.protobuf.Empty', outputType: '.google.protobuf.Empty' };
  const file = create(FileDescriptorProtoSchema, {
    name: 'ping.proto',
    syntax: 'proto3',
    dependency: ['google/protobuf/empty.proto'],
    service: [{ name: 'Pings', method: [method] }],
  });
  return createFileRegistry(file, () => file_google_protobuf_empty).getService('Pings')!;
}

const asIs = (bytes: Buffer) => bytes;
const GrpcPings = grpc.makeGenericClientConstructor(
  {
    ping: {
      path: '/Pings/Ping',
      requestStream: false,
      responseStream: false,
      requestSerialize: asIs,
      requestDeserialize: asIs,
      responseSerialize: asIs,
      responseDeserialize: asIs,
    },
  },
  'Pings',
);

export const SDK_DRIVERS: Record<string, Driver> = {
  stripe: await onReleases(['stripe'], stripeLike),
  'stripe-17': await onReleases(['stripe17'], stripeLike),
  'stripe-13': await onReleases(['stripe13'], stripeLike),
  'stripe-8': await onReleases(['stripe8'], stripeLike),

  aws: await onReleases(['@aws-sdk/client-s3'], awsLike),
  'aws-before-3.910': await onReleases(['s3-before-910'], awsLike),
  'aws-upload': {
    client: (server, { client }) =>
      new Upload({ client: s3(S3, server, client), params: { ...S3_OBJECT, Body: 'Hello' } }),
    calls: [{ path: 'done' }],
  },

  'aws-v2': {
    client: (server, options) => new AWS.S3({ ...awsOptions(server), s3ForcePathStyle: true, ...options }),
    calls: [
      { path: 'getObject', args: () => [S3_OBJECT] },
      { path: 'deleteObject', args: () => [S3_OBJECT] },
    ],
    finish: (request) => request.promise(),
  },

  openai: await onReleases(['openai', 'openai5', 'openai4'], openaiLike),
  'openai-7.5': await onReleases(['openai7'], openaiLike),
  anthropic: await onReleases(['@anthropic-ai/sdk'], anthropicLike),
  'anthropic-0': await onReleases(['anthropic0.60', 'anthropic0.137', 'anthropic0.39'], anthropicLike),
  'google-genai': await onReleases(['@google/genai'], genaiLike),
  'google-genai-1': await onReleases(['genai1'], genaiLike),

  'google-generative-ai': {
    client: ({ url }, options) =>
      new GoogleGenerativeAI(KEY).getGenerativeModel({ model: 'model' }, { baseUrl: url, ...options }),
    calls: [{ path: 'generateContent', args: () => ['Hello'] }],
  },

  ai: await onReleases(['ai'], aiLike),
  'ai-5': await onReleases(['ai5'], aiLike),
  'ai-4': await onReleases([older('ai')], aiLike),

  octokit: await onReleases(['@octokit/rest', 'octokit20', 'octokit19'], octokitLike),
  'octokit-with-retries': await onReleases(['octokit'], octokitLike),
  'octokit-18': await onReleases(['octokit18'], octokitLike),

  slack: await onReleases(['@slack/web-api'], slackLike),
  'slack-7': await onReleases(['slack7', 'slack6'], slackLike),
  'slack-webhook': await onReleases(['@slack/webhook'], webhookLike),
  'slack-webhook-7': await onReleases(['slack-webhook7'], webhookLike),

  twilio: await onReleases(['twilio', 'twilio5'], twilioLike),
  'twilio-4': await onReleases(['twilio4'], twilioLike),

  sendgrid: await onReleases(['@sendgrid/mail', 'sendgrid7'], ({ default: { MailService } }) => ({
    client: ({ url }) => {
      const mail = new MailService();
      mail.setApiKey(`SG.${KEY}`);
      mail.client.setDefaultRequest('baseUrl', url);
      return mail;
    },
    calls: [{ path: 'send', args: () => [MAIL] }],
  })),

  resend: {
    client: ({ url }, options) => new Resend(KEY, { baseUrl: url, ...options }),
    calls: [{ path: 'domains.list' }, { path: 'emails.send', args: () => [MAIL] }],
  },

  'resend-4': {
    release: 'resend4',
    client: ({ url }, options) => {
      // It reads its address from the environment once, as it loads.
      process.env.RESEND_BASE_URL = url;
      return new (loadAfresh('resend4').Resend)(KEY, options);
    },
    calls: [{ path: 'emails.send', args: () => [MAIL] }, { path: 'domains.list' }],
  },

  nodemailer: await onReleases(['nodemailer'], nodemailerLike),
  'nodemailer-6': await onReleases(['nodemailer6'], nodemailerLike),

  grpc: {
    protocol: 'grpc',
    client: ({ port }, options) =>
      new GrpcPings(`ipv4:127.0.0.1:${port}`, grpc.credentials.createInsecure(), options),
    calls: [
      {
        path: 'ping',
        args: () => [Buffer.alloc(0)],
        invoke: (client, args) => new Promise((resolve) => client.ping(...args, resolve)),
      },
    ],
    downStatus: grpc.status.UNAVAILABLE,
  },

  connect: await onReleases(['@connectrpc/connect', older('@connectrpc/connect')], connectLike),

  elasticsearch: await onReleases(['@elastic/elasticsearch'], elasticsearchLike),
  'elasticsearch-8': await onReleases(['elasticsearch8'], elasticsearchLike),
  'elasticsearch-8.13': await onReleases(['elasticsearch8.13'], elasticsearchLike),
  'elasticsearch-7': await onReleases(['elasticsearch7'], elasticsearchLike),

  supabase: await onReleases(['@supabase/supabase-js'], supabaseLike),
  'supabase-2': await onReleases(['supabase2.45'], supabaseLike),

  'google-cloud-storage': {
    // With an endpoint of its own, it asks for no credentials.
    client: ({ url }, options) =>
      new Storage({ apiEndpoint: url, projectId: 'project', ...options }).bucket('books').file('book'),
    calls: [
      { path: 'getMetadata' },
      { path: 'setMetadata', args: () => [{}] },
      { path: 'download' },
      { path: 'save', args: () => ['Hello', { resumable: false }] },
      { path: 'save', args: () => ['Hello'] },
    ],
    downBody: { error: { code: 503, message: 'down' } },
  },

  'azure-blob': {
    client: ({ url }, options) =>
      new BlobServiceClient(`${url}/account`, new AnonymousCredential(), options)
        .getContainerClient('container')
        .getBlockBlobClient('blob'),
    calls: [{ path: 'getProperties' }, { path: 'upload', args: () => ['Hello', 5] }, { path: 'download' }],
    quickRetries: { retryOptions: { retryDelayInMs: 1, maxRetryDelayInMs: 1 } },
  },
};
