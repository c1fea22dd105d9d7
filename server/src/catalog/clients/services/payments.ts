import type { Bound, ClientEntry } from '../../client-entry';
import { sitsOn } from '../sits-on';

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
