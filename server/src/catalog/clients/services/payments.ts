import type { Bound, ClientEntry } from '../../client-entry';
import { sitsOn } from '../sits-on';
import { RACE } from './remedies';

const paypalTimeout = {
  mechanism: 'number-option',
  on: 'client',
  option: 'timeout',
  covers: 'idle',
} satisfies Bound;

export const paypal: ClientEntry = sitsOn('axios', {
  id: 'paypal',
  versions: '>=2 <3',
  label: 'PayPal',
  packages: ['@paypal/paypal-server-sdk'],
  service: 'PayPal',
  // A controller is given the client, which has the options.
  clients: [{ path: /\w+Controller\(\)/, options: 0 }],
  sendsThrough: { on: 'client', bound: paypalTimeout },
  calls: [
    { path: /(get|list|search)\w+|\w+Get/, options: 1, effect: 'read' },
    { path: /\w*([cC]apture|[aA]uthorize|[rR]efund|[vV]oid)\w*/, options: 1, effect: 'payment' },
    { path: /\w+/, options: 1, effect: 'write' },
  ],
  bounds: [
    paypalTimeout,
    { ...paypalTimeout, option: 'httpClientOptions.timeout', detectOnly: true },
    { mechanism: 'signal-option', on: 'call', option: 'abortSignal', detectOnly: true },
  ],
  throws: ['statusCode'],
});

export const paypalCheckout: ClientEntry = sitsOn('node:http', {
  id: 'paypal-checkout',
  versions: '>=1 <2',
  label: 'PayPal Checkout',
  packages: ['@paypal/checkout-server-sdk'],
  service: 'PayPal',
  clients: [{ path: /core\.PayPalHttpClient\(\)/ }],
  calls: [
    { path: /execute/, firstArgument: /\w+GetRequest/, effect: 'read' },
    { path: /execute/, effect: 'payment' },
  ],
  defaultTimeout: { ms: 30_000, covers: 'idle' },
  throws: ['statusCode'],
});

export const plaid: ClientEntry = sitsOn('axios', {
  id: 'plaid',
  versions: '>=47',
  label: 'Plaid',
  packages: ['plaid'],
  service: 'Plaid',
  clients: [{ path: /PlaidApi\(\)/, options: 0 }],
  calls: [
    { path: /\w+(Get|GetById|List|Search|Sync)/, options: 1, effect: 'read' },
    { path: /(transfer|bankTransfer|paymentInitiationPayment)Create/, options: 1, effect: 'payment' },
    { path: /\w+/, options: 1, effect: 'write' },
  ],
  result: 'data-field',
  bounds: [
    { mechanism: 'number-option', on: 'call', option: 'timeout', covers: 'idle' },
    {
      mechanism: 'number-option',
      on: 'client',
      option: 'baseOptions.timeout',
      covers: 'idle',
      overriddenBy: 'timeout',
      detectOnly: true,
    },
  ],
  passes: [{ on: 'call', only: ['signal'] }],
});

export const braintree: ClientEntry = sitsOn('node:http', {
  id: 'braintree',
  label: 'Braintree',
  packages: ['braintree'],
  versions: '>=3 <4',
  service: 'Braintree',
  clients: [{ path: /BraintreeGateway\(\)/, options: 0 }],
  calls: [
    { path: /\w+\.search/, effect: 'read', returns: 'handle' },
    { path: /\w+\.(find\w*|all)/, effect: 'read' },
    { path: /transaction\.\w+|subscription\.(create|retryCharge)/, effect: 'payment' },
    { path: /\w+\.\w+/, effect: 'write' },
  ],
  localCalls: /webhook(Notification|Testing)\.\w+|oauth\.connectUrl|config\..*/,
  bounds: [
    { mechanism: 'setter', member: 'config.timeout', style: 'assignment', covers: 'idle', detectOnly: true },
  ],
  decoys: [
    { on: 'client', option: 'timeout', because: 'is ignored by Braintree, which reads config.timeout' },
  ],
  remedy: 'assign milliseconds to config.timeout of the gateway',
  defaultTimeout: { ms: 60_000, covers: 'idle' },
  throws: [],
});

export const mollie: ClientEntry = sitsOn('node-fetch-2', {
  id: 'mollie',
  label: 'Mollie',
  packages: ['@mollie/api-client'],
  versions: '>=4 <5',
  service: 'api.mollie.com',
  clients: [{ path: /(createMollieClient)?\(\)/, options: 0 }],
  types: /MollieClient/,
  calls: [
    { path: /\w+\.iterate/, effect: 'read', returns: 'iterable' },
    { path: /\w+\.(get\w*|list|page|all)/, effect: 'read' },
    {
      path: /(payments|payment(Captures|Refunds)|customer(Payments|Subscriptions))\.create/,
      effect: 'payment',
    },
    { path: /\w+\.\w+/, effect: 'write' },
  ],
  remedy: RACE,
  retries: {
    attempts: 3,
    afterTimeout: false,
    backoff: { firstMs: 2_000, factor: 1 },
    retryAfter: 'before-retry',
    options: [],
  },
  throws: ['statusCode'],
});
