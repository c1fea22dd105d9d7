import type { CallForm, ClientEntry, Effect, Retries } from '../client-entry';

/** Methods that take `(params, options)`. */
const WITHOUT_ID: [RegExp, Effect][] = [
  [/(paymentIntents|charges|refunds|transfers|payouts|topups|subscriptions)\.create/, 'payment'],
  [/(\w+\.)+(list|search)|(balance|balanceSettings|tax\.settings)\.retrieve/, 'read'],
  [/invoices\.(createPreview|retrieveUpcoming|listUpcomingLines)|accounts\.retrieveCurrent/, 'read'],
  [/(\w+\.)+(create|createFrom\w+)|(balanceSettings|tax\.settings)\.update|oauth\.\w+/, 'write'],
];

/** Methods that take one or more ids before `(params, options)`. */
const WITH_ID: [RegExp, Effect][] = [
  [
    /(paymentIntents|charges|invoices|payouts|transfers)\.(confirm|capture|pay|reverse|createReversal)/,
    'payment',
  ],
  [/(\w+\.)+(retrieve|list)\w*/, 'read'],
  [/(\w+\.)+\w+/, 'write'],
];

/** Before version 22, the options could stand in the place of the parameters. */
function callForms(optionsMayComeEarly: boolean): CallForm[] {
  const form = ([path, effect]: [RegExp, Effect], options: number): CallForm => ({
    path,
    effect,
    options,
    optionsFloat: { from: optionsMayComeEarly ? options - 1 : options },
    filler: '{}',
    returns: effect === 'read' ? 'extended-promise' : 'promise',
    decoys: optionsMayComeEarly
      ? []
      : [
          {
            on: options - 1,
            option: 'timeout',
            because: 'is sent to Stripe: the options come after the parameters',
          },
        ],
  });
  return [
    ...WITHOUT_ID.map((each) => form(each, 1)),
    ...WITH_ID.map((each) => form(each, 2)),
    { path: /rawRequest/, options: 3, filler: '{}', effect: 'unknown' },
  ];
}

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
  versions: '>=22',
  evidence: 'ran',
  service: 'api.stripe.com',
  addressOptions: ['host'],
  clients: [{ path: /(Stripe)?\(\)/, options: 1 }],
  calls: callForms(false),
  localCalls: /(webhooks|errors|_\w+)\..*|oauth\.authorizeUrl|.*\.(bind|toString)/,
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
  calls: callForms(true),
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
  versions: '<13',
  retries: retries(1, 2_000),
};
