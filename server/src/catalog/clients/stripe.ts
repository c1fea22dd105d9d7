import type { CallForm, ClientEntry, Effect, Retries, Signatures } from '../client-entry';
import { STRIPE_METHODS } from './signatures/stripe';

const signatures: Signatures = {
  package: 'stripe',
  methods: STRIPE_METHODS,
  earlyOptions: {
    versions: '<22',
    keys: [
      'apiKey',
      'idempotencyKey',
      'stripeAccount',
      'apiVersion',
      'maxNetworkRetries',
      'timeout',
      'host',
      'authenticator',
      'stripeContext',
      'headers',
      'additionalHeaders',
      'streaming',
    ],
  },
};

const EFFECTS: [RegExp, Effect][] = [
  [/(paymentIntents|charges|refunds|transfers|payouts|topups|subscriptions)\.create/, 'payment'],
  [
    /(paymentIntents|charges|invoices|payouts|transfers)\.(confirm|capture|pay|reverse|createReversal)/,
    'payment',
  ],
  [/(\w+\.)+(search|(retrieve|list)\w*)|invoices\.createPreview/, 'read'],
  [/(\w+\.)+\w+/, 'write'],
  [/rawRequest/, 'unknown'],
];

const calls = EFFECTS.map(([path, effect]): CallForm => ({
  path,
  effect,
  signatures,
  returns: effect === 'read' ? 'extended-promise' : 'promise',
}));

function retries(attempts: number, maxBackoffMs: number): Retries {
  return {
    attempts,
    afterTimeout: true,
    backoff: { firstMs: 500, factor: 2, maxMs: maxBackoffMs },
    options: [
      { on: 'client', option: 'maxNetworkRetries', counts: 'retries' },
      { on: 'call', option: 'maxNetworkRetries', counts: 'retries' },
    ],
  };
}

export const stripe: ClientEntry = {
  id: 'stripe',
  label: 'Stripe',
  packages: ['stripe'],
  versions: '>=22 <24',
  evidence: 'ran',
  service: 'api.stripe.com',
  addressOptions: ['host'],
  clients: [{ path: /(Stripe)?\(\)/, options: 1 }],
  calls,
  localCalls: /(webhooks|errors|Decimal|_\w+)\..*|oauth\.authorizeUrl|.*\.(bind|toString)/,
  bounds: [
    { mechanism: 'number-option', on: 'call', option: 'timeout', covers: 'idle' },
    { mechanism: 'number-option', on: 'client', option: 'timeout', covers: 'idle' },
  ],
  defaultTimeout: { ms: 80_000, covers: 'idle' },
  retries: retries(3, 5_000),
  failure: { shows: 'throws', status: ['statusCode'] },
  socketLimits: [{ on: 'client', option: 'httpAgent.maxSockets' }],
};

export const stripe17: ClientEntry = {
  ...stripe,
  id: 'stripe-17',
  versions: '>=17 <22',
  bounds: [
    { mechanism: 'number-option', on: 'call', option: 'timeout', covers: 'headers' },
    { mechanism: 'number-option', on: 'client', option: 'timeout', covers: 'headers' },
  ],
};

export const stripe13: ClientEntry = {
  ...stripe17,
  id: 'stripe-13',
  versions: '>=13 <17',
  retries: retries(2, 2_000),
};

export const stripe8: ClientEntry = {
  ...stripe17,
  id: 'stripe-8',
  versions: '>=8 <13',
  retries: retries(1, 2_000),
};
