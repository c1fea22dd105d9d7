import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { fixed, TIMEOUTS } from '../../fixes/support/fixing';
import { modulesWith } from '../support/modules-with';
import { dependency, load, settle } from './running';

/** The release, its package, what stands at the top of the file, and a call to `url`. */
const USES: [string, string, string, string][] = [
  ['axios0.21', 'axios', "import axios from 'axios';", 'axios.get(url)'],
  ['needle2', 'needle', "import needle from 'needle';", "needle('get', url)"],
  [
    'graphql-request6',
    'graphql-request',
    "import { GraphQLClient } from 'graphql-request';",
    "new GraphQLClient(url).request({ document: '{ a }' })",
  ],
  [
    'slack-webhook7',
    '@slack/webhook',
    "import { IncomingWebhook } from '@slack/webhook';",
    "new IncomingWebhook(url).send('Hello')",
  ],
  [
    'anthropic0.60',
    '@anthropic-ai/sdk',
    "import Anthropic from '@anthropic-ai/sdk';",
    "new Anthropic({ baseURL: url, apiKey: 'fake', maxRetries: 0 }).models.list()",
  ],
];

test.for(USES)(
  'a timeout for %s compiles against its types and ends a hang',
  async ([release, name, head, call]) => {
    const source = `${head}\nexport async function run(url: string) {\n  return await ${call};\n}\n`;
    const made = fixed(source, TIMEOUTS, modulesWith(name, release));
    const shortened = made.text().replace(/\b\d+_?000\b/, '1000');
    expect(shortened).not.toBe(made.text());
    writeFileSync(`${made.root}/a.ts`, shortened);
    const { run } = await load(made.root);
    const server = await dependency();
    server.mood = 'hang';
    expect(String(await settle(run(server.url)))).toMatch(/time|abort|hang up/i);
    await server.holding(0);
  },
);
