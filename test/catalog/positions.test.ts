import { expect, test } from 'vitest';
import { project } from '../support/project';
import { checkCalls } from './check-calls';

const SIGNAL = '{ signal: AbortSignal.timeout(1000) }';
const run = (head: string, lines: string) =>
  `${head}\nexport async function run(id: string, other: string, body: any, signal: AbortSignal) {${lines}\n}\n`;
const OPENAI = "import OpenAI from 'openai';\nconst ai = new OpenAI();";
const STRIPE = "import Stripe from 'stripe';\nconst stripe = new Stripe('key');";
const ANTHROPIC = "import Anthropic from '@anthropic-ai/sdk';\nconst ai = new Anthropic();";

test("a timeout counts only in the argument that holds the method's options", () => {
  checkCalls({
    dependencies: { openai: '6.49.0' },
    source: run(
      OPENAI,
      `
  await ai.responses.retrieve(id, ${SIGNAL}); // => ineffective ms=1000
  await ai.responses.retrieve(id, { timeout: 1000 }); // => ineffective
  await ai.responses.retrieve(id, { signal }); // => missing
  await ai.responses.retrieve(id, {}, ${SIGNAL}); // => bounded
  await ai.vectorStores.files.list(id, ${SIGNAL}); // => ineffective
  await ai.models.retrieve(id, ${SIGNAL}); // => bounded
  await ai.models.retrieve(id, {}, ${SIGNAL}); // => ineffective
  await ai.models.list(${SIGNAL}); // => bounded
  await ai.files.list(${SIGNAL}); // => ineffective
  await ai.files.list(body); // => missing
  await ai.files.list({}, body); // => unknown
  await ai.invented.create({}, ${SIGNAL}); // => unknown
  await ai.invented.create({ id }); // => missing`,
    ),
  });
});

test('a second id pushes the options back, whatever it is called', () => {
  checkCalls({
    dependencies: { stripe: '23.4.0' },
    source: run(
      STRIPE,
      `
  await stripe.customers.retrievePaymentMethod(id, other, { timeout: 1000 }); // => ineffective
  await stripe.customers.retrievePaymentMethod(id, other, {}, { timeout: 1000 }); // => bounded
  await stripe.customers.retrieve(id, { timeout: 1000 }); // => ineffective
  await stripe.payouts.reverse(id); // => missing effect=payment`,
    ),
  });
});

test.for([
  [
    STRIPE,
    { stripe: '17.7.0' },
    'stripe.customers.retrievePaymentMethod(id, other, { timeout: 1000 })',
    'bounded',
  ],
  [STRIPE, { stripe: '21.0.0' }, 'stripe.customers.retrieve(id, { timeout: 1000 })', 'bounded'],
  [STRIPE, { stripe: '22.0.0' }, 'stripe.customers.retrieve(id, { timeout: 1000 })', 'ineffective'],
  [STRIPE, { stripe: '17.7.0' }, 'stripe.customers.create(body)', 'missing'],
  [STRIPE, { stripe: '17.7.0' }, 'stripe.accounts.retrieve({}, { timeout: 1000 })', 'bounded'],
  [OPENAI, { openai: '4.104.0' }, `ai.files.list(${SIGNAL})`, 'bounded'],
  [OPENAI, { openai: '7.79.0' }, `ai.files.list(${SIGNAL})`, 'bounded'],
  [OPENAI, { openai: '4.104.0' }, `ai.beta.threads.runs.update(id, other, ${SIGNAL})`, 'ineffective'],
  [OPENAI, { openai: '5.1.0' }, `ai.beta.threads.runs.update(id, body, ${SIGNAL})`, 'bounded'],
  [ANTHROPIC, { '@anthropic-ai/sdk': '0.39.0' }, `ai.models.retrieve(id, ${SIGNAL})`, 'bounded'],
  [ANTHROPIC, { '@anthropic-ai/sdk': '0.60.0' }, `ai.models.retrieve(id, ${SIGNAL})`, 'ineffective'],
  [ANTHROPIC, { '@anthropic-ai/sdk': '0.45.0' }, `ai.models.retrieve(id, ${SIGNAL})`, 'unknown'],
  [ANTHROPIC, {}, `ai.models.retrieve(id, ${SIGNAL})`, 'unknown'],
  [ANTHROPIC, {}, 'ai.models.retrieve(id)', 'missing'],
] as const)('%#: the version decides', ([head, dependencies, call, verdict]) => {
  checkCalls({ dependencies, source: run(head, `\n  await ${call}; // => ${verdict}`) });
});

test("needle's third argument is the data, unless the method has none", () => {
  checkCalls({
    source: run(
      "import needle from 'needle';",
      `
  await needle('get', 'https://a.example.com', ${SIGNAL}); // => bounded
  await needle('post', 'https://a.example.com', ${SIGNAL}); // => missing`,
    ),
  });
});

test.for([
  [OPENAI, { openai: '6.49.0' }, 'ai.invented.create({})', /does not know where OpenAI's invented.create/],
  [ANTHROPIC, {}, 'ai.models.retrieve(id)', /differs between versions/],
  [
    STRIPE,
    { stripe: '17.7.0' },
    'stripe.customers.retrieve(id, body)',
    /as its parameters or as its options/,
  ],
  [STRIPE, {}, 'stripe.customers.retrieve(id, { stripeAccount: id })', /as its parameters or as its options/],
  [STRIPE, { stripe: '23.4.0' }, 'stripe.customers.retrievePaymentMethod(id)', /lacks an argument/],
] as const)('%#: a position in doubt says why', ([head, dependencies, call, reason]) => {
  const { calls } = project({ 'package.json': JSON.stringify({ dependencies }), 'a.ts': run(head, call) });
  expect(calls('a.ts')[0]!.optionsArgument?.uncertainty).toMatch(reason);
});
