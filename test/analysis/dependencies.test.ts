import { test } from 'vitest';
import { checkCalls } from '../catalog/check-calls';
import { checkEach } from './check';

test('a dependency is named by its host, variable or service', () =>
  checkCalls({
    source: `
import axios from 'axios';
import { AzureOpenAI } from 'openai';
const BASE = process.env.STOCK_URL ?? 'http://localhost:3000';
export async function load(config, region: string, link: URL, answer: Response) {
  await fetch('https://user:secret@A.example.com:443/a'); // => missing to=a.example.com
  await fetch('http://a.example.com:8080/a'); // => missing to=a.example.com:8080
  await fetch(new URL('/a', BASE)); // => missing to=STOCK_URL
  await fetch(\`\${config.get('PRICE_URL')}/a\`); // => missing to=PRICE_URL
  await fetch(\`https://\${region}.example.com/a\`); // => missing to=*.example.com
  await fetch(\`https://us.\${region}/a\`); // => missing to=us.*
  await fetch(link.href); // => missing to=the_hosts_of_load
  await fetch(answer.headers.get('Location')); // => missing to=the_hosts_of_load
  await axios.create({ baseURL: BASE }).get('/a'); // => missing to=STOCK_URL
  await new AzureOpenAI().models.list(); // => missing to=Azure_OpenAI
}`,
  }));

checkEach({
  "a workspace package is entered by its export for Node, not the browser's": `
import { load } from 'safe-fetch';
export const run = () => load('https://a.example.com');
// file: package.json
{ "workspaces": ["packages/*"] }
// file: packages/safe-fetch/package.json
{ "name": "safe-fetch", "exports": { ".": { "browser": "./web.ts", "node": "./node.ts" } } }
// file: packages/safe-fetch/web.ts
export const load = (url: string) => url;
// file: packages/safe-fetch/node.ts
export const load = (url: string, init?: RequestInit) => fetch(url, init); // expect: missing-timeout, missing-breaker, missing-bulkhead`,
});

checkEach({
  'a file that only the browser imports is for the browser': `
'use client';
import { latest } from './versions';
import { load } from './shared';
import { save } from './actions';
// file: versions.ts
export const latest = () => fetch('https://a.example.com');
// file: shared.ts
export const load = () => fetch('https://a.example.com'); // expect: missing-timeout, missing-breaker, missing-bulkhead
// file: actions.ts
'use server';
export * from './shared';
export const save = () => fetch('https://a.example.com'); // expect: missing-timeout, missing-breaker, missing-bulkhead`,
});
