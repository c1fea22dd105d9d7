import type { ClientEntry } from '../../client-entry';
import { apolloClient, legacyRestDataSource, restDataSource } from './apollo';
import { playwright, puppeteer } from './browsers';
import { firebaseAuth, firebaseMessaging, firebaseStorage } from './firebase';
import { gaxios } from './gaxios';
import { googleAuth, googleAuth9 } from './google-auth';
import { googleapis, googleapisBefore150 } from './googleapis';
import {
  langchainAgent,
  langchainAnthropic,
  langchainGoogle,
  langchainModel,
  langchainOllama,
  langchainOpenai,
} from './langchain';
import { mcp } from './mcp';
import { cohere, groq, mistral, ollama, replicate } from './models';
import { pubsub } from './pubsub';
import { opensearch, pinecone, qdrant } from './search';

/** The SDKs of cloud platforms, models, search engines and browsers. */
export const PLATFORM_CLIENTS: readonly ClientEntry[] = [
  gaxios,
  googleAuth,
  googleAuth9,
  googleapis,
  googleapisBefore150,
  firebaseAuth,
  firebaseMessaging,
  firebaseStorage,
  pubsub,
  langchainOpenai,
  langchainAnthropic,
  langchainGoogle,
  langchainOllama,
  langchainModel,
  langchainAgent,
  mcp,
  apolloClient,
  restDataSource,
  legacyRestDataSource,
  puppeteer,
  playwright,
  ollama,
  groq,
  mistral,
  cohere,
  replicate,
  pinecone,
  qdrant,
  opensearch,
];
