import type { ClientEntry } from '../../client-entry';
import { airtable } from './airtable';
import { discord, discordRest } from './discord';
import { gitlab } from './gitlab';
import { hubspot } from './hubspot';
import { auth0, clerk } from './identity';
import { linear } from './linear';
import { mailchimpMarketing, mailchimpTransactional } from './mailchimp';
import { mailgun } from './mailgun';
import { mailjet } from './mailjet';
import { notion, notion2 } from './notion';
import { arctic, openidClient, openidClient5 } from './oauth';
import { braintree, mollie, paypal, paypalCheckout, plaid } from './payments';
import { posthogEvents, posthogFlags } from './posthog';
import { postmark, postmark4 } from './postmark';
import { expo, expo3, webPush } from './push';
import { pusher } from './pusher';
import { rssParser } from './rss-parser';
import { algolia, algolia4, meilisearch, meilisearch49, typesense } from './search';
import { cloudinary, minio } from './storage';
import {
  grammy,
  telegraf,
  telegrafHandler,
  telegramBotApi,
  telegramBotApi0,
  telegramBotApi1,
} from './telegram';
import { twitter } from './twitter';
import { vonage } from './vonage';
import { yahooFinance } from './yahoo-finance';

/** The SDKs of hosted services. */
export const SERVICES: readonly ClientEntry[] = [
  airtable,
  discordRest,
  discord,
  gitlab,
  hubspot,
  clerk,
  auth0,
  linear,
  mailchimpMarketing,
  mailchimpTransactional,
  mailgun,
  mailjet,
  notion,
  notion2,
  arctic,
  openidClient,
  openidClient5,
  paypal,
  paypalCheckout,
  plaid,
  braintree,
  mollie,
  posthogFlags,
  posthogEvents,
  postmark,
  postmark4,
  webPush,
  expo,
  expo3,
  pusher,
  rssParser,
  algolia,
  algolia4,
  meilisearch,
  meilisearch49,
  typesense,
  cloudinary,
  minio,
  telegramBotApi,
  telegramBotApi1,
  telegramBotApi0,
  grammy,
  telegraf,
  telegrafHandler,
  twitter,
  vonage,
  yahooFinance,
];
