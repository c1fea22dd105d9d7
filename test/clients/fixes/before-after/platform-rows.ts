import { CHAT, chunksOf, KEY, last, more, release, URL, type Row } from './rows';

const TIMEOUT = { timeout: 'timeout: $' };

const googleapis = (name: string): Row => ({
  setup: `import { sheets } from '${name}';\nconst client = sheets({ version: 'v4', rootUrl: base, auth: ${KEY} });`,
  call: (options) =>
    `(await client.spreadsheets.batchUpdate({ spreadsheetId: id, requestBody: {} }${last(options)})).data`,
  ...TIMEOUT,
});

// By default LangChain sleeps for up to two minutes between its attempts.
const langchain = (name: string, from: string, address: string, dialect: Row['dialect']): Row => ({
  setup: `import { ${name} } from '${from}';
const model = new ${name}({ model: 'model', maxTokens: 1, maxRetries: 0, apiKey: ${KEY}, ${address} });`,
  call: (options) => `(await model.invoke(id${last(options)})).content`,
  ...TIMEOUT,
  dialect,
});

/** The kinds that join signals do not depend on the client, so most of these rows leave them out. */
export const PLATFORM_ROWS: Record<string, Row> = {
  gaxios: {
    setup: "import { Gaxios } from 'gaxios';\nconst client = new Gaxios();",
    call: (options) => `(await client.request({ url: ${URL}${more(options)} })).data`,
    stream: chunksOf(`(await client.request({ url: ${URL}, responseType: 'stream' })).data`),
  },
  googleapis: googleapis('@googleapis/sheets'),
  'googleapis-before-150': release(googleapis('googleapis'), 'googleapis', 'sheets9'),
  'google-auth': {
    setup: `import { OAuth2Client } from 'google-auth-library';
const client = new OAuth2Client({ credentials: { access_token: ${KEY} } });`,
    call: (options) => `(await client.request({ url: ${URL}${more(options)} })).data`,
  },
  pubsub: {
    setup: `import { PubSub } from '@google-cloud/pubsub';
const pubsub = new PubSub({ projectId: 'shop', apiEndpoint: \`127.0.0.1:\${process.env.STOCK_PORT}\`, emulatorMode: true });
const topic = pubsub.topic('orders', { batching: { maxMessages: 1 } });`,
    call: () => 'await topic.publishMessage({ data: Buffer.from(id) })',
    protocol: 'grpc',
    dialect: 'pubsub',
  },
  'langchain-openai': {
    ...langchain('ChatOpenAI', '@langchain/openai', 'configuration: { baseURL: base }', 'chat'),
    stream: chunksOf('await model.stream(id)', 'chunk.content'),
  },
  'langchain-anthropic': langchain(
    'ChatAnthropic',
    '@langchain/anthropic',
    'anthropicApiUrl: base',
    'anthropic',
  ),
  mcp: {
    setup: `import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
const client = new Client({ name: 'shop', version: '1' });
await Reflect.apply(client.connect, client, [new StreamableHTTPClientTransport(new URL(base), { sessionId: 'a' })]);`,
    call: (options) => `await client.callTool({ name: id }${options && `, undefined${last(options)}`})`,
    ...TIMEOUT,
    dialect: 'mcp',
  },
  'apollo-client': {
    setup: `import { ApolloClient, gql, HttpLink, InMemoryCache } from '@apollo/client';
const client = new ApolloClient({ cache: new InMemoryCache(), link: new HttpLink({ uri: base }) });
const query = gql('query ($id: ID) { id(of: $id) }');`,
    call: (options) =>
      `(await client.query({ query, variables: { id }, fetchPolicy: 'no-cache'${more(options)} })).data`,
  },
  'apollo-rest': {
    setup: `import { RESTDataSource } from '@apollo/datasource-rest';
class Stock extends RESTDataSource {
  baseURL = base;
}`,
    call: (options) => `await new Stock().get(\`items/\${id}\`${last(options)})`,
  },
  groq: {
    setup: `import Groq from 'groq-sdk';\nconst client = new Groq({ apiKey: ${KEY}, baseURL: base });`,
    call: (options) => `await client.chat.completions.create({ ${CHAT} }${last(options)})`,
    dialect: 'chat',
  },
  mistral: {
    setup: `import { Mistral } from '@mistralai/mistralai';
const client = new Mistral({ apiKey: ${KEY}, serverURL: base });`,
    call: (options) => `await client.chat.complete({ ${CHAT} }${last(options)})`,
    dialect: 'chat',
  },
  cohere: {
    setup: `import { CohereClientV2 } from 'cohere-ai';
const client = new CohereClientV2({ token: ${KEY}, baseUrl: base });`,
    call: (options) => `await client.chat({ ${CHAT} }${last(options)})`,
  },
  replicate: {
    setup: `import Replicate from 'replicate';\nconst client = new Replicate({ auth: ${KEY}, baseUrl: base });`,
    call: (options) => `await client.predictions.get(id${last(options)})`,
  },
  qdrant: {
    setup: `import { QdrantClient } from '@qdrant/js-client-rest';
const client = new QdrantClient({ url: base, checkCompatibility: false });`,
    call: () => 'await client.getCollection(id)',
  },
};
