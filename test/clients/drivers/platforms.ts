import https from 'node:https';
import net from 'node:net';
import * as apollo from '@apollo/client';
import { RESTDataSource } from '@apollo/datasource-rest';
import { ChatAnthropic } from '@langchain/anthropic';
import { ChatGoogleGenerativeAI, GoogleGenerativeAIEmbeddings } from '@langchain/google-genai';
import { ChatOllama, OllamaEmbeddings } from '@langchain/ollama';
import { Mistral } from '@mistralai/mistralai';
import { Client as McpClient } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { Client as OpenSearch } from '@opensearch-project/opensearch';
import { Pinecone } from '@pinecone-database/pinecone';
import { QdrantClient } from '@qdrant/js-client-rest';
import { CohereClientV2 } from 'cohere-ai';
import Groq from 'groq-sdk';
import { Ollama } from 'ollama';
import Replicate from 'replicate';
import type { Driver, Options, SampleCall } from '../support/driver';
import { loadAfresh } from '../support/load-afresh';
import { older, onReleases } from '../support/releases';
import type { Server } from '../support/servers';

const KEY = 'not-a-real-key';
const UNIMPLEMENTED = 12;
const CHAT = { model: 'model', messages: [{ role: 'user', content: 'Hello' }] };

function googleAuthLike({ OAuth2Client }: any): Driver {
  return {
    // GoogleAuth hands its `clientOptions` to a client like this one.
    client: ({ url }, { clientOptions, ...options }) => {
      const endpoints = {
        oauth2RevokeUrl: url,
        oauth2FederatedSignonPemCertsUrl: url,
        oauth2FederatedSignonJwkCertsUrl: url,
      };
      const client = new OAuth2Client({ clientId: KEY, endpoints, ...clientOptions, ...options });
      client.setCredentials({ access_token: KEY });
      return client;
    },
    calls: [
      { path: 'verifyIdToken', args: () => [{ idToken: KEY }] },
      { path: 'revokeToken', args: () => [KEY] },
      { path: 'request', args: ({ url }) => [{ url }] },
    ],
  };
}

/** Every API's package is generated alike. `googleapis` adds only the object that holds their shared options. */
function googleapisLike({ sheets_v4: { Sheets } }: any): Driver {
  return {
    client: ({ url }, options) => {
      const google = { _options: {} };
      const sheets = new Sheets({ rootUrl: url, auth: KEY, ...options }, google);
      return { spreadsheets: sheets.spreadsheets, options: (given: Options) => (google._options = given) };
    },
    calls: [
      { path: 'spreadsheets.get', args: () => [{ spreadsheetId: 'id' }] },
      // With a body, a timeout that passes before the request is sent would be an uncaught error.
      { path: 'spreadsheets.create', args: () => [{}] },
    ],
  };
}

/** Firebase's hosts cannot be set, so its agent connects to the server whatever the address. */
function firebaseApp(admin: any, { port }: Server) {
  const httpAgent = Object.assign(new https.Agent(), {
    createConnection: () => net.connect(port, '127.0.0.1'),
  });
  const credential = { getAccessToken: async () => ({ access_token: KEY, expires_in: 3600 }) };
  return admin.initializeApp({ projectId: 'project', credential, httpAgent }, `app-${port}`);
}

const INVOKE: SampleCall = { path: 'invoke', args: () => ['Hello'] };
const EMBED: SampleCall = { path: 'embedQuery', args: () => ['Hello'] };
const attemptsOfCaller = (model: any) => model.caller.maxRetries + 1;

const inChain = (model: any) => Object.assign(model.pipe(String), { caller: model.caller });

/** Most models take a timeout of their own only through `withConfig`. */
function configured(model: any, timeout: number | undefined, embeddings?: any) {
  const runnable = timeout ? model.withConfig({ timeout }) : model;
  return {
    caller: model.caller,
    invoke: runnable.invoke.bind(runnable),
    embedQuery: embeddings?.embedQuery.bind(embeddings),
  };
}

/** With a session, the client skips its handshake. */
const mcpCall = (path: string, args: unknown[]): SampleCall => ({
  path,
  args: () => structuredClone(args),
  invoke: async (client, given, { url }) => {
    await client.connect(new StreamableHTTPClientTransport(new URL(url), { sessionId: 'session' }));
    return client[path](...given);
  },
});

function apolloLike({ ApolloClient, gql, HttpLink, InMemoryCache }: any): Driver {
  return {
    client: ({ url }, { link }) =>
      new ApolloClient({ cache: new InMemoryCache(), link: new HttpLink({ uri: url, ...link }) }),
    calls: [
      { path: 'query', args: () => [{ query: gql('{ stock }') }] },
      { path: 'mutate', args: () => [{ mutation: gql('mutation { order }') }] },
    ],
  };
}

export const PLATFORM_DRIVERS: Record<string, Driver> = {
  gaxios: await onReleases(['gaxios', 'gaxios6'], ({ Gaxios }) => ({
    client: (_, options) => {
      const client = new Gaxios(options);
      return Object.assign(client, { instance: client });
    },
    calls: [
      { path: 'request', args: ({ url }) => [{ url }] },
      ...(Gaxios.prototype.fetch ? [{ path: 'fetch', args: ({ url }: Server) => [url] }] : []),
    ],
  })),

  googleapis: await onReleases(['@googleapis/sheets'], googleapisLike),
  'googleapis-before-150': await onReleases(['sheets9'], googleapisLike),

  'google-auth': await onReleases(['google-auth-library'], googleAuthLike),
  'google-auth-9': await onReleases(['google-auth9'], googleAuthLike),

  'firebase-auth': await onReleases(['firebase-admin', 'firebase-admin12'], ({ default: admin }) => ({
    client: (server) => firebaseApp(admin, server).auth(),
    calls: [
      { path: 'getUser', args: () => ['user'] },
      { path: 'deleteUser', args: () => ['user'] },
    ],
  })),

  'firebase-messaging': await onReleases(['firebase-admin', 'firebase-admin12'], ({ default: admin }) => ({
    client: (server) => firebaseApp(admin, server).messaging(),
    calls: [{ path: 'send', args: () => [{ topic: 'news' }] }],
  })),

  pubsub: await onReleases(['@google-cloud/pubsub', 'pubsub4'], ({ PubSub }) => ({
    protocol: 'grpc',
    // It retries a server that is unavailable until its deadline, so the server sends another error.
    downBody: { code: UNIMPLEMENTED },
    downStatus: UNIMPLEMENTED,
    client: ({ port }, options) =>
      new PubSub({ projectId: 'project', apiEndpoint: `127.0.0.1:${port}`, emulatorMode: true }).topic(
        'news',
        options,
      ),
    calls: [
      { path: 'publishMessage', args: () => [{ data: Buffer.from('Hello') }] },
      { path: 'getMetadata' },
    ],
  })),

  'langchain-openai': await onReleases(
    ['@langchain/openai', older('@langchain/openai'), older('langchain-openai0.3')],
    ({ ChatOpenAI, OpenAIEmbeddings }) => ({
      client: ({ url }, options) => {
        const fields = { apiKey: KEY, ...options, configuration: { baseURL: url, ...options.configuration } };
        return configured(
          new ChatOpenAI({ model: 'model', ...fields }),
          undefined,
          new OpenAIEmbeddings(fields),
        );
      },
      calls: [INVOKE, EMBED],
      defaultAttempts: attemptsOfCaller,
    }),
  ),

  'langchain-anthropic': {
    client: ({ url }, { timeout, ...options }) =>
      configured(
        new ChatAnthropic({ model: 'model', maxTokens: 1, apiKey: KEY, anthropicApiUrl: url, ...options }),
        timeout,
      ),
    calls: [INVOKE],
    defaultAttempts: attemptsOfCaller,
  },

  'langchain-google': {
    client: ({ url }, { timeout, ...options }) => {
      const fields = { model: 'model', apiKey: KEY, baseUrl: url, ...options };
      return configured(
        inChain(new ChatGoogleGenerativeAI(fields)),
        timeout,
        new GoogleGenerativeAIEmbeddings(fields),
      );
    },
    calls: [INVOKE, EMBED],
    defaultAttempts: attemptsOfCaller,
  },

  'langchain-ollama': {
    client: ({ url }, { timeout, ...options }) => {
      const fields = { model: 'model', baseUrl: url, ...options };
      return configured(inChain(new ChatOllama(fields)), timeout, new OllamaEmbeddings(fields));
    },
    calls: [INVOKE, EMBED],
  },

  mcp: {
    client: () => new McpClient({ name: 'test', version: '1' }),
    calls: [mcpCall('listTools', [{}]), mcpCall('callTool', [{ name: 'tool' }]), mcpCall('ping', [])],
  },

  'apollo-client': {
    ...apolloLike(apollo),
    // Its main module needs React.
    others: [{ ...apolloLike(loadAfresh('apollo3/core')), release: 'apollo3' }],
  },

  'apollo-rest': {
    client: ({ url }, options) =>
      new (class extends RESTDataSource {
        override baseURL = url;
      })(options),
    calls: [
      { path: 'get', args: () => ['items'] },
      { path: 'post', args: () => ['items'] },
    ],
  },

  ollama: {
    client: ({ url }, options) => new Ollama({ host: url, ...options }),
    calls: [{ path: 'list' }, { path: 'chat', args: () => [{ ...CHAT }] }],
  },

  groq: {
    client: ({ url }, options) => new Groq({ baseURL: url, apiKey: KEY, ...options }),
    calls: [
      { path: 'models.retrieve', args: () => ['model'] },
      { path: 'chat.completions.create', args: () => [CHAT] },
      { path: 'models.list' },
    ],
  },

  mistral: {
    client: ({ url }, options) => new Mistral({ serverURL: url, apiKey: KEY, ...options }),
    calls: [{ path: 'chat.complete', args: () => [CHAT] }, { path: 'models.list' }],
  },

  cohere: {
    client: ({ url }, options) => new CohereClientV2({ baseUrl: url, token: KEY, ...options }),
    calls: [
      { path: 'rerank', args: () => [{ model: 'model', query: 'Hello', documents: ['Hello'] }] },
      { path: 'chat', args: () => [CHAT] },
    ],
  },

  replicate: {
    client: ({ url }, options) => new Replicate({ baseUrl: url, auth: KEY, ...options }),
    calls: [
      { path: 'predictions.get', args: () => ['id'] },
      { path: 'predictions.create', args: () => [{ version: 'version', input: {} }] },
      { path: 'run', args: () => ['owner/model', { input: {} }] },
    ],
  },

  pinecone: {
    client: ({ url }, options) =>
      new Pinecone({ apiKey: KEY, controllerHostUrl: url, ...options }).index({ name: 'books', host: url }),
    calls: [
      { path: 'query', args: () => [{ vector: [1], topK: 1 }] },
      { path: 'upsert', args: () => [{ records: [{ id: 'id', values: [1] }] }] },
    ],
  },

  qdrant: {
    client: ({ url }, options) => new QdrantClient({ url, checkCompatibility: false, ...options }),
    calls: [
      { path: 'search', args: () => ['books', { vector: [1] }] },
      { path: 'upsert', args: () => ['books', { points: [] }] },
    ],
  },

  opensearch: {
    client: ({ url }, options) => new OpenSearch({ node: url, ...options }),
    calls: [
      { path: 'search', args: () => [{ index: 'books' }] },
      { path: 'index', args: () => [{ index: 'books', body: {} }] },
    ],
  },
};
