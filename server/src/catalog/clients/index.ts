import type { ClientEntry } from '../client-entry';
import { ai } from './ai';
import { anthropic } from './anthropic';
import { aws } from './aws';
import { awsV2 } from './aws-v2';
import { axios } from './axios';
import { azureBlob } from './azure-blob';
import { connect } from './connect';
import { crossFetch } from './cross-fetch';
import { elasticsearch, elasticsearch8 } from './elasticsearch';
import { globalFetch } from './fetch';
import { googleCloudStorage } from './google-cloud-storage';
import { googleGenai } from './google-genai';
import { got, got11 } from './got';
import { graphqlRequest } from './graphql-request';
import { grpc } from './grpc';
import { ky, ky1 } from './ky';
import { needle } from './needle';
import { nestHttp } from './nest-http';
import { nodeFetch, nodeFetch2 } from './node-fetch';
import { nodeHttp } from './node-http';
import { nodemailer } from './nodemailer';
import { octokit } from './octokit';
import { nuxtFetch, ofetch } from './ofetch';
import { openai } from './openai';
import { openapiFetch } from './openapi-fetch';
import { resend } from './resend';
import { sendgrid } from './sendgrid';
import { slack, slackWebhook } from './slack';
import { stripe, stripe13, stripe17, stripe8 } from './stripe';
import { supabase } from './supabase';
import { superagent } from './superagent';
import { twilio } from './twilio';
import { undici, undiciFetch } from './undici';

/** Of the entries for one package, the newest version comes first. */
export const CLIENTS: readonly ClientEntry[] = [
  globalFetch,
  undiciFetch,
  undici,
  nodeFetch,
  nodeFetch2,
  crossFetch,
  nodeHttp,
  axios,
  nestHttp,
  got,
  got11,
  ky,
  ky1,
  ofetch,
  nuxtFetch,
  superagent,
  needle,
  graphqlRequest,
  openapiFetch,
  ai,
  anthropic,
  aws,
  awsV2,
  azureBlob,
  connect,
  elasticsearch,
  elasticsearch8,
  googleCloudStorage,
  googleGenai,
  grpc,
  nodemailer,
  octokit,
  openai,
  resend,
  sendgrid,
  slack,
  slackWebhook,
  stripe,
  stripe17,
  stripe13,
  stripe8,
  supabase,
  twilio,
];
