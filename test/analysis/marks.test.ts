import { expect, test } from 'vitest';
import { project } from '../support/project';

const AXIOS = `import axios from 'axios';\n`;
const SEND = `post('https://a.example.com')`;

// The ways in which a client gets to code that names neither it nor anything that imports it.
test.each<[string, string, string]>([
  [
    'an export that is set later',
    `${AXIOS}export let client = null;\nexport function start() { client = axios.create(); }`,
    `import { client } from './lib';\nexport const go = () => client.${SEND};`,
  ],
  [
    'an exported object that is filled later',
    `${AXIOS}export const clients = {};\nclients.pay = axios.create();`,
    `import { clients } from './lib';\nexport const go = () => clients.pay.${SEND};`,
  ],
  [
    'a setter of a module',
    `let client;\nexport function use(given) { client = given; }\nexport const go = () => client.${SEND};`,
    `${AXIOS}import { use } from './lib';\nuse(axios.create());`,
  ],
  [
    'a registry',
    `const all = new Map();\nexport function add(name, given) { all.set(name, given); }\nexport const go = () => all.get('pay').${SEND};`,
    `${AXIOS}import { add } from './lib';\nadd('pay', axios);`,
  ],
  [
    'a setter of a base class',
    `class Base { client; use(given) { this.client = given; } }\nexport class Pay extends Base { go() { return this.client.${SEND}; } }`,
    `${AXIOS}import { Pay } from './lib';\nnew Pay().use(axios);`,
  ],
  [
    'a helper that fills its argument',
    `${AXIOS}export function attach(context) { context.client = axios.create(); }`,
    `import { attach } from './lib';\nconst context = {};\nattach(context);\nexport const go = () => context.client.${SEND};`,
  ],
  [
    'a getter among options',
    `export const go = ({ getClient }) => getClient().${SEND};`,
    `${AXIOS}import { go } from './lib';\ngo({ getClient: () => axios });`,
  ],
  [
    'a function that is imported at run time',
    `export const go = (given) => given.${SEND};`,
    `${AXIOS}export async function run() { const { go } = await import('./lib'); return go(axios); }`,
  ],
])('a client is followed through %s', (_, lib, main) => {
  const { findings } = project({ 'lib.ts': lib, 'main.ts': main });
  const rules = ['lib.ts', 'main.ts'].flatMap(findings).map(({ rule }) => rule);
  expect(rules.filter((rule) => rule === 'missing-timeout')).toHaveLength(1);
});
