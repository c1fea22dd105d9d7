const URL = "'https://a.example.com/x'";
const CHAT = "model: id, messages: [{ role: 'user', content: id }]";

/** As in every-client.test.ts: what stands at the top of a file, and then its calls. */
export const PLATFORM_USES: Record<string, [string, ...string[]]> = {
  gaxios: ["import { request } from 'gaxios';", `request<string>({ url: ${URL} })`],
  googleapis: [
    "import { sheets } from '@googleapis/sheets';\nconst client = sheets('v4');",
    'client.spreadsheets.values.get({ spreadsheetId: id })',
    'client.spreadsheets.create()',
  ],
  'google auth': [
    "import { OAuth2Client } from 'google-auth-library';\nconst client = new OAuth2Client();",
    `client.request({ url: ${URL} })`,
  ],
  pubsub: [
    "import { PubSub } from '@google-cloud/pubsub';\nconst pubsub = new PubSub();",
    'pubsub.topic(id).publishMessage({ json: { id } })',
  ],
  langchain: [
    `import { ChatAnthropic } from '@langchain/anthropic';
import { PromptTemplate } from '@langchain/core/prompts';
import { ChatOpenAI } from '@langchain/openai';
const model = new ChatOpenAI();`,
    "PromptTemplate.fromTemplate('{id}').pipe(model).invoke({ id })",
    'new ChatAnthropic({ model: id }).invoke(id)',
  ],
  'langchain embeddings': [
    "import { OpenAIEmbeddings } from '@langchain/openai';\nconst embeddings = new OpenAIEmbeddings();",
    'embeddings.embedQuery(id)',
  ],
  mcp: [
    "import { Client } from '@modelcontextprotocol/sdk/client/index.js';\nconst client = new Client({ name: 'a', version: '1' });",
    'client.callTool({ name: id })',
    'client.listTools()',
  ],
  apollo: [
    `import { ApolloClient, gql, HttpLink, InMemoryCache } from '@apollo/client';
const client = new ApolloClient({ cache: new InMemoryCache(), link: new HttpLink({ uri: ${URL} }) });`,
    "client.query({ query: gql('{ a }') })",
  ],
  'data source': [
    `import { RESTDataSource } from '@apollo/datasource-rest';
class Films extends RESTDataSource {
  override baseURL = ${URL};
  async one(id: string) {
    return this.get<string>(\`films/\${id}\`);
  }
}`,
    'new Films().one(id)',
  ],
  groq: [
    "import Groq from 'groq-sdk';\nconst client = new Groq();",
    `client.chat.completions.create({ ${CHAT} })`,
  ],
  mistral: [
    "import { Mistral } from '@mistralai/mistralai';\nconst client = new Mistral();",
    `client.chat.complete({ ${CHAT} })`,
  ],
  cohere: [
    "import { CohereClientV2 } from 'cohere-ai';\nconst client = new CohereClientV2({});",
    `client.chat({ ${CHAT} })`,
  ],
  replicate: [
    "import Replicate from 'replicate';\nconst client = new Replicate();",
    'client.predictions.get(id)',
  ],
  qdrant: [
    "import { QdrantClient } from '@qdrant/js-client-rest';\nconst client = new QdrantClient();",
    'client.getCollection(id)',
  ],
};

/** No fix writes a timeout for these. Each has what the user is told to do, unless its default counts. */
export const WITHOUT_TIMEOUT_FIX: Record<string, [head: string, call: string, remedy?: RegExp]> = {
  'google login': [
    "import { OAuth2Client } from 'google-auth-library';",
    'new OAuth2Client(process.env.ID).getToken(id)',
    /transporterOptions/,
  ],
  'firebase auth': ["import { getAuth } from 'firebase-admin/auth';", 'getAuth().getUser(id)'],
  'firebase messaging': ["import admin from 'firebase-admin';", 'admin.messaging().send({ token: id })'],
  'firebase storage': [
    "import admin from 'firebase-admin';",
    'admin.storage().bucket().file(id).delete()',
    /timer/,
  ],
  'langchain google': [
    "import { ChatGoogleGenerativeAI } from '@langchain/google-genai';",
    'new ChatGoogleGenerativeAI({ model: id }).invoke(id)',
    /chain/,
  ],
  'langchain ollama': [
    "import { ChatOllama } from '@langchain/ollama';",
    'new ChatOllama().invoke(id)',
    /chain/,
  ],
  'langchain model': [
    "import { ChatGroq } from '@langchain/groq';",
    'new ChatGroq({}).invoke(id)',
    /second argument/,
  ],
  'langchain agent': [
    "import { createAgent } from 'langchain';",
    'createAgent({ model: "a:b" }).invoke({})',
    /its model/,
  ],
  'old data source': [
    "import { RESTDataSource } from 'apollo-datasource-rest';\nclass Films extends RESTDataSource {}",
    `new Films().get(${URL})`,
    /willSendRequest/,
  ],
  puppeteer: ["import puppeteer from 'puppeteer-core';", 'puppeteer.launch({ timeout: 0 })', /timeout of 0/],
  playwright: [
    "import { chromium } from 'playwright-core';",
    'chromium.launch({ timeout: 0 })',
    /timeout of 0/,
  ],
  ollama: ["import ollama from 'ollama';", 'ollama.list()', /a fetch that/],
  pinecone: [
    "import { Pinecone } from '@pinecone-database/pinecone';",
    'new Pinecone().listIndexes()',
    /fetchApi/,
  ],
  opensearch: ["import { Client } from '@opensearch-project/opensearch';", 'new Client({}).search({})'],
};
