import type { ClientEntry } from '../client-entry';
import { ai } from './ai';
import { anthropic } from './anthropic';
import { aws, awsBefore910 } from './aws';
import { awsPaginator, awsPaginatorBefore910, awsUpload, awsUploadBefore910 } from './aws-helpers';
import { awsV2 } from './aws-v2';
import { axios } from './axios';
import { azureBlob } from './azure-blob';
import { connect } from './connect';
import { crossFetch } from './cross-fetch';
import { elasticsearch, elasticsearch8 } from './elasticsearch';
import { globalFetch } from './fetch';
import { googleCloudStorage } from './google-cloud-storage';
import { googleGenai } from './google-genai';
import { googleGenerativeAi } from './google-generative-ai';
import { got, got11 } from './got';
import { graphqlRequest } from './graphql-request';
import { grpc } from './grpc';
import { ky, ky1 } from './ky';
import { needle } from './needle';
import { nestHttp } from './nest-http';
import { nodeFetch, nodeFetch2 } from './node-fetch';
import { nodeHttp } from './node-http';
import { nodemailer, nodemailer6 } from './nodemailer';
import { octokit, octokit18 } from './octokit';
import { nuxtFetch, ofetch } from './ofetch';
import { openai } from './openai';
import { openapiFetch } from './openapi-fetch';
import { request } from './request';
import { resend, resend4 } from './resend';
import { sendgrid } from './sendgrid';
import { slack, slackWebhook } from './slack';
import { stripe, stripe13, stripe17, stripe8 } from './stripe';
import { supabase } from './supabase';
import { superagent } from './superagent';
import { trpc } from './trpc';
import { twilio } from './twilio';
import { undici, undiciFetch } from './undici';
import { wretch } from './wretch';

/** The first entry that fits a package's version is taken, so one without a range comes last. */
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
  wretch,
  graphqlRequest,
  openapiFetch,
  ai,
  anthropic,
  awsBefore910,
  aws,
  awsUploadBefore910,
  awsUpload,
  awsPaginatorBefore910,
  awsPaginator,
  awsV2,
  azureBlob,
  connect,
  elasticsearch,
  elasticsearch8,
  googleCloudStorage,
  googleGenai,
  googleGenerativeAi,
  grpc,
  nodemailer6,
  nodemailer,
  octokit18,
  octokit,
  openai,
  request,
  resend,
  resend4,
  sendgrid,
  slack,
  slackWebhook,
  stripe,
  stripe17,
  stripe13,
  stripe8,
  supabase,
  trpc,
  twilio,
];
