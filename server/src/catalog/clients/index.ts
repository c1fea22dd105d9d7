import type { ClientEntry } from '../client-entry';
import { ai, ai5, ai4 } from './ai';
import { anthropic, anthropic0 } from './anthropic';
import { aws, awsBefore910 } from './aws';
import { awsPaginator, awsPaginatorBefore910, awsUpload, awsUploadBefore910 } from './aws-helpers';
import { awsV2 } from './aws-v2';
import { axios, axios021 } from './axios';
import { azureBlob } from './azure-blob';
import { connect } from './connect';
import { crossFetch } from './cross-fetch';
import {
  elasticsearch,
  elasticsearch8,
  elasticsearch813,
  elasticsearch7,
  earlyElasticsearch7,
} from './elasticsearch';
import { globalFetch } from './fetch';
import { googleCloudStorage } from './google-cloud-storage';
import { googleGenai, googleGenai1 } from './google-genai';
import { googleGenerativeAi } from './google-generative-ai';
import { got, got11 } from './got';
import { graphqlRequest, graphqlRequest6 } from './graphql-request';
import { grpc } from './grpc';
import { ky, ky1, ky0 } from './ky';
import { needle, needle2 } from './needle';
import { nestHttp } from './nest-http';
import { nodeFetch, nodeFetch2 } from './node-fetch';
import { nodeHttp } from './node-http';
import { nodemailer, nodemailer6 } from './nodemailer';
import { octokit, retryingOctokit, octokit18 } from './octokit';
import { nuxtFetch, ofetch } from './ofetch';
import { openai, openai7 } from './openai';
import { openapiFetch } from './openapi-fetch';
import { PLATFORM_CLIENTS } from './platforms';
import { request } from './request';
import { resend, resend4 } from './resend';
import { sendgrid } from './sendgrid';
import { SERVICES } from './services';
import { slack, slack7, slackWebhook, slackWebhook7 } from './slack';
import { stripe, stripe13, stripe17, stripe8 } from './stripe';
import { supabase, EARLIER_SUPABASE } from './supabase';
import { superagent } from './superagent';
import { trpc } from './trpc';
import { twilio, twilio4 } from './twilio';
import { undici, undiciFetch } from './undici';
import { wretch } from './wretch';

/** The first entry that fits a package's version is taken. Where no version is known, that is the package's first. */
export const CLIENTS: readonly ClientEntry[] = [
  globalFetch,
  undiciFetch,
  undici,
  nodeFetch,
  nodeFetch2,
  crossFetch,
  nodeHttp,
  axios,
  axios021,
  nestHttp,
  got,
  got11,
  ky,
  ky1,
  ky0,
  ofetch,
  nuxtFetch,
  superagent,
  needle,
  needle2,
  wretch,
  graphqlRequest,
  graphqlRequest6,
  openapiFetch,
  ...PLATFORM_CLIENTS,
  ai,
  ai5,
  ai4,
  anthropic,
  anthropic0,
  aws,
  awsBefore910,
  awsUpload,
  awsUploadBefore910,
  awsPaginator,
  awsPaginatorBefore910,
  awsV2,
  azureBlob,
  connect,
  elasticsearch,
  elasticsearch8,
  elasticsearch813,
  elasticsearch7,
  earlyElasticsearch7,
  googleCloudStorage,
  googleGenai,
  googleGenai1,
  googleGenerativeAi,
  grpc,
  nodemailer6,
  nodemailer,
  octokit,
  retryingOctokit,
  octokit18,
  openai,
  openai7,
  request,
  resend,
  resend4,
  sendgrid,
  ...SERVICES,
  slack,
  slack7,
  slackWebhook,
  slackWebhook7,
  stripe,
  stripe17,
  stripe13,
  stripe8,
  supabase,
  ...EARLIER_SUPABASE,
  trpc,
  twilio,
  twilio4,
];
