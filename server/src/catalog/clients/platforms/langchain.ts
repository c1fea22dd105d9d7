import type { Bound, CallForm, ClientEntry, Retries } from '../../client-entry';
import { FETCH_DEFAULT } from '../fetch';

/** Any runnable turns `timeout` into a signal, which lasts through its retries and the rest of its chain. */
const ON_RUN: Bound[] = [
  { mechanism: 'number-option', on: 'call', option: 'timeout', covers: 'total', spansAttempts: true },
  { mechanism: 'signal-option', on: 'call', option: 'signal' },
];

/** It retries by itself, and switches off the retries of the provider's SDK. */
const retries: Retries = {
  attempts: 7,
  afterTimeout: true,
  backoff: { firstMs: 2_000, factor: 2 },
  options: [{ on: 'client', option: 'maxRetries', counts: 'retries' }],
};

const RUNS: CallForm[] = [
  { path: /invoke|generate|call|predict|predictMessages/, options: 1, effect: 'unknown', operation: 'model' },
  // A batch takes as long as it is large, so no usual value fits it.
  { path: /batch/, options: 1, effect: 'unknown', operation: 'stream' },
  { path: /stream/, options: 1, effect: 'unknown', operation: 'stream' },
  { path: /streamEvents|streamLog/, options: 1, effect: 'unknown', operation: 'stream', returns: 'iterable' },
];

function embeddings(bounds: Bound[]): CallForm[] {
  return [
    { path: /embedQuery/, effect: 'read', bounds },
    { path: /embedDocuments/, effect: 'read', operation: 'model', bounds },
  ];
}

const model = {
  evidence: 'ran',
  runsInChains: true,
  typesDiffer: true,
  derivations: [
    { path: /withConfig\(\)/, options: 0 },
    { path: /(pipe|bindTools|withStructuredOutput|withRetry|withFallbacks|withListeners|assign|pick)\(\)/ },
  ],
  makersWithoutOptions: /withConfig/,
  defaultTimeout: FETCH_DEFAULT,
  retries,
  failure: { shows: 'throws', status: ['status'] },
} satisfies Partial<ClientEntry>;

/** `withConfig({ timeout })` does what the option does on a call. */
const configured: Bound = {
  mechanism: 'number-option',
  on: 'client',
  option: 'timeout',
  covers: 'total',
  spansAttempts: true,
  detectOnly: true,
};

const OPENAI_CLIENT: Bound[] = [
  { mechanism: 'number-option', on: 'client', option: 'timeout', covers: 'headers' },
  { mechanism: 'transport-option', on: 'client', option: 'configuration.fetch' },
];

export const langchainOpenai: ClientEntry = {
  ...model,
  id: 'langchain-openai',
  versions: '>=0.3 <2',
  otherVersions: { langchain: '<0.2' },
  label: 'LangChain OpenAI',
  packages: [
    '@langchain/openai',
    'langchain/chat_models/openai',
    'langchain/llms/openai',
    'langchain/embeddings/openai',
  ],
  service: 'api.openai.com',
  addressOptions: ['configuration.baseURL', 'azureOpenAIEndpoint', 'azureOpenAIBasePath'],
  clients: [
    { path: /Azure(Chat)?OpenAI(Embeddings)?\(\)/, options: 0, service: 'Azure OpenAI' },
    { path: /(Chat)?OpenAI(Embeddings|Responses|Completions)?\(\)/, options: 0 },
  ],
  calls: [...RUNS, ...embeddings(OPENAI_CLIENT)],
  bounds: [
    ...ON_RUN,
    ...OPENAI_CLIENT,
    {
      mechanism: 'number-option',
      on: 'client',
      option: 'configuration.timeout',
      covers: 'headers',
      detectOnly: true,
    },
  ],
};

export const langchainAnthropic: ClientEntry = {
  ...model,
  id: 'langchain-anthropic',
  versions: '>=1 <2',
  label: 'LangChain Anthropic',
  packages: ['@langchain/anthropic'],
  service: 'api.anthropic.com',
  addressOptions: ['anthropicApiUrl', 'clientOptions.baseURL'],
  clients: [{ path: /ChatAnthropic\(\)/, options: 0 }],
  calls: RUNS,
  bounds: [
    ...ON_RUN,
    { mechanism: 'number-option', on: 'client', option: 'clientOptions.timeout', covers: 'total' },
    configured,
    { mechanism: 'transport-option', on: 'client', option: 'clientOptions.fetch' },
  ],
};

const UNWRITTEN: Bound[] = [...ON_RUN, configured].map((bound) => ({ ...bound, detectOnly: true }));

/** These models do not hand the signal to their request. Only a chain around them then frees the caller. */
const dropsSignal = {
  ...model,
  leavesSocketOpen: true,
  remedy: 'race the call against a timer, or pass { timeout } to a chain that holds the model',
} satisfies Partial<ClientEntry>;

export const langchainGoogle: ClientEntry = {
  ...dropsSignal,
  id: 'langchain-google',
  versions: '>=2 <3',
  label: 'LangChain Google GenAI',
  packages: ['@langchain/google-genai'],
  service: 'generativelanguage.googleapis.com',
  addressOptions: ['baseUrl'],
  clients: [{ path: /(ChatGoogleGenerativeAI|GoogleGenerativeAIEmbeddings)\(\)/, options: 0 }],
  calls: [...RUNS, ...embeddings([])],
  bounds: UNWRITTEN,
};

const ownFetch: Bound = { mechanism: 'transport-option', on: 'client', option: 'fetch' };

export const langchainOllama: ClientEntry = {
  ...dropsSignal,
  id: 'langchain-ollama',
  versions: '>=1 <2',
  label: 'LangChain Ollama',
  packages: ['@langchain/ollama'],
  service: 'Ollama',
  addressOptions: ['baseUrl'],
  clients: [{ path: /(ChatOllama|Ollama|OllamaEmbeddings)\(\)/, options: 0 }],
  calls: [...RUNS, ...embeddings([ownFetch])],
  bounds: [...UNWRITTEN, ownFetch],
  retries: undefined,
  failure: { shows: 'throws', status: ['status_code'] },
};

/** The other providers, and a model that is known only by its base class. Their own options are not known. */
export const langchainModel: ClientEntry = {
  ...model,
  id: 'langchain-model',
  versions: '<2',
  otherVersions: { '@langchain/google-vertexai': '<3' },
  label: 'LangChain model',
  packages: [
    /@langchain\/(aws|groq|mistralai|cohere|deepseek|xai|cerebras|openrouter|google-vertexai)/,
    '@langchain/core/language_models/chat_models',
    '@langchain/core/language_models/base',
    'langchain/chat_models/universal',
  ],
  evidence: 'read',
  service: 'the model provider',
  clients: [
    { path: /Chat[A-Z]\w*\(\)/, options: 0 },
    { path: /initChatModel\(\)/, options: 1 },
  ],
  types: /Base(Chat|Language)Model|LanguageModelLike/,
  calls: RUNS,
  bounds: UNWRITTEN,
  remedy: 'pass { timeout } as the second argument, and check that the provider obeys it',
  defaultTimeout: undefined,
};

/** An agent runs its model and its tools for as many steps as it needs, so no usual value fits it. */
export const langchainAgent: ClientEntry = {
  id: 'langchain-agent',
  versions: '<2',
  label: 'LangChain agent',
  packages: ['langchain', '@langchain/langgraph/prebuilt'],
  evidence: 'read',
  service: 'the model provider',
  clients: [{ path: /create(React)?Agent\(\)/, options: 0 }],
  derivations: [{ path: /withConfig\(\)/, options: 0 }],
  calls: RUNS,
  bounds: [
    ...ON_RUN,
    configured,
    ...['llm', 'model'].flatMap((name) =>
      ['timeout', 'clientOptions.timeout'].map((option): Bound => ({
        mechanism: 'number-option',
        on: 'client',
        option: `${name}.${option}`,
        covers: 'total',
      })),
    ),
  ].map((bound) => ({ ...bound, detectOnly: true })),
  remedy: 'set a timeout on its model, or pass { timeout } for the whole run',
  failure: model.failure,
};
