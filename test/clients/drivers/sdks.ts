import http from 'node:http';
import https from 'node:https';
import { createOpenAI } from '@ai-sdk/openai';
import Anthropic from '@anthropic-ai/sdk';
import { DynamoDBClient } from '@aws-sdk/client-dynamodb';
import { S3 } from '@aws-sdk/client-s3';
import { DynamoDBDocumentClient, PutCommand } from '@aws-sdk/lib-dynamodb';
import { Upload } from '@aws-sdk/lib-storage';
import { AnonymousCredential, BlobServiceClient } from '@azure/storage-blob';
import { create, createFileRegistry } from '@bufbuild/protobuf';
import { file_google_protobuf_empty, FileDescriptorProtoSchema } from '@bufbuild/protobuf/wkt';
import { createClient as createConnectClient } from '@connectrpc/connect';
import { createConnectTransport } from '@connectrpc/connect-node';
import { Client as Elasticsearch } from '@elastic/elasticsearch';
import { GoogleGenAI } from '@google/genai';
import { GoogleGenerativeAI } from '@google/generative-ai';
import * as grpc from '@grpc/grpc-js';
import { Octokit } from '@octokit/rest';
import sendgrid from '@sendgrid/mail';
import { WebClient } from '@slack/web-api';
import { IncomingWebhook } from '@slack/webhook';
import { createClient as createSupabaseClient } from '@supabase/supabase-js';
import * as ai from 'ai';
import AWS from 'aws-sdk';
import { Client as Elasticsearch8 } from 'elasticsearch8';
import nodemailer from 'nodemailer';
import nodemailer6 from 'nodemailer6';
import { Octokit as Octokit18 } from 'octokit18';
import OpenAI from 'openai';
import { Resend } from 'resend';
import { S3 as S3Before910 } from 's3-before-910';
import Stripe from 'stripe';
import Stripe13 from 'stripe13';
import Stripe17 from 'stripe17';
import Stripe8 from 'stripe8';
import twilio from 'twilio';
import type { Driver, Options } from '../support/driver';
import { loadAfresh } from '../support/load-afresh';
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

function stripeLike(Library: any): Driver {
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

function elasticsearchLike(Library: any): Driver {
  return {
    client: ({ url }, options) => new Library({ node: url, ...options }),
    calls: [
      { path: 'search', args: () => [{ index: 'books' }] },
      { path: 'index', args: () => [{ index: 'books', document: {} }] },
    ],
  };
}

function octokitLike(Library: any): Driver {
  return {
    client: ({ url }, options) => new Library({ baseUrl: url, log: silentLogger, ...options }),
    calls: [
      { path: 'rest.repos.get', args: () => [{ owner: 'owner', repo: 'repo' }] },
      { path: 'request', args: () => ['POST /markdown'] },
      { path: 'graphql', args: () => ['{ viewer }'] },
      { path: 'paginate', args: () => ['GET /issues'] },
    ],
  };
}

function nodemailerLike(Library: any): Driver {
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

function awsLike(Library: any): Driver {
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

const provider = ({ url }: Server) => createOpenAI({ baseURL: url, apiKey: KEY });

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
  stripe: stripeLike(Stripe),
  'stripe-17': stripeLike(Stripe17),
  'stripe-13': stripeLike(Stripe13),
  'stripe-8': stripeLike(Stripe8),

  aws: awsLike(S3),
  'aws-before-3.910': awsLike(S3Before910),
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

  openai: {
    client: ({ url }, options) => new OpenAI({ baseURL: url, apiKey: KEY, ...options }),
    calls: [
      { path: 'embeddings.create', args: () => [{ model: 'model', input: 'Hello' }] },
      { path: 'chat.completions.create', args: () => [{ model: 'model', messages: [] }] },
      { path: 'models.retrieve', args: () => ['model'] },
    ],
  },

  anthropic: {
    client: ({ url }, options) => new Anthropic({ baseURL: url, apiKey: KEY, authToken: null, ...options }),
    calls: [
      { path: 'messages.countTokens', args: () => [{ model: 'model', messages: [] }] },
      { path: 'messages.create', args: () => [{ model: 'model', max_tokens: 1, messages: [] }] },
    ],
  },

  'google-genai': {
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
  },

  'google-generative-ai': {
    client: ({ url }, options) =>
      new GoogleGenerativeAI(KEY).getGenerativeModel({ model: 'model' }, { baseUrl: url, ...options }),
    calls: [{ path: 'generateContent', args: () => ['Hello'] }],
  },

  ai: {
    client: () => ai,
    calls: [
      {
        path: 'generateText',
        args: (server) => [{ model: provider(server).chat('model'), prompt: 'Hello' }],
      },
      { path: 'embed', args: (server) => [{ model: provider(server).embedding('model'), value: 'Hello' }] },
    ],
  },

  octokit: octokitLike(Octokit),
  'octokit-18': octokitLike(Octokit18),

  slack: {
    client: ({ url }, options) =>
      new WebClient(KEY, { slackApiUrl: `${url}/`, logger: silentLogger, ...options }),
    calls: [
      { path: 'users.list' },
      { path: 'chat.postMessage', args: () => [{ channel: 'C1', text: 'Hello' }] },
    ],
    quickRetries: { retryConfig: { minTimeout: 1, maxTimeout: 1 } },
  },

  'slack-webhook': {
    client: ({ url }, options) => new IncomingWebhook(url, options),
    calls: [{ path: 'send', args: () => ['Hello'] }],
  },

  twilio: {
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
  },

  sendgrid: {
    client: ({ url }) => {
      const mail = new (sendgrid as any).MailService();
      mail.setApiKey(`SG.${KEY}`);
      mail.client.setDefaultRequest('baseUrl', url);
      return mail;
    },
    calls: [{ path: 'send', args: () => [MAIL] }],
  },

  resend: {
    client: ({ url }, options) => new Resend(KEY, { baseUrl: url, ...options }),
    calls: [{ path: 'domains.list' }, { path: 'emails.send', args: () => [MAIL] }],
  },

  'resend-4': {
    client: ({ url }, options) => {
      // It reads its address from the environment once, as it loads.
      process.env.RESEND_BASE_URL = url;
      return new (loadAfresh('resend4').Resend)(KEY, options);
    },
    calls: [{ path: 'emails.send', args: () => [MAIL] }, { path: 'domains.list' }],
  },

  nodemailer: nodemailerLike(nodemailer),
  'nodemailer-6': nodemailerLike(nodemailer6),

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

  connect: {
    client: ({ url }, options) =>
      createConnectClient(
        pingService(),
        createConnectTransport({ baseUrl: url, httpVersion: '1.1', useBinaryFormat: false, ...options }),
      ),
    calls: [{ path: 'ping', args: () => [{}] }],
    downStatus: grpc.status.UNAVAILABLE,
  },

  elasticsearch: elasticsearchLike(Elasticsearch),
  'elasticsearch-8': elasticsearchLike(Elasticsearch8),

  supabase: {
    client: ({ url }, options) =>
      createSupabaseClient(url, KEY, {
        auth: { persistSession: false, autoRefreshToken: false },
        // Node 20 has no WebSocket, and nothing here opens one.
        realtime: { transport: Object as any },
        ...options,
      }),
    calls: [
      { path: 'from().select' },
      { path: 'from().insert', args: () => [{ id: 1 }] },
      { path: 'functions.invoke', args: () => ['hello'] },
      { path: 'storage.from().list' },
    ],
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
