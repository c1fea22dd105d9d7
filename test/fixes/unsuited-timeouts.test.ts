import { expect, test } from 'vitest';
import { project } from '../support/project';
import { fixable, TIMEOUTS } from './support/fixing';

const relay = (call: string, before = '') => `// @ts-nocheck
export async function relay(res) {
  ${before}
  const answer = await ${call};
  for await (const chunk of answer.body) res.write(chunk);
}\n`;
const EVENTS = "{ headers: { Accept: 'text/event-stream' } }";

test.for([
  relay(`fetch('https://a.example.com/x', ${EVENTS})`),
  relay("fetch('https://a.example.com/events')"),
  relay("fetch('https://a.example.com/pods?watch=true')"),
  `// @ts-nocheck
export async function GET() {
  const answer = await fetch('https://a.example.com/x');
  return new Response(answer.body, { headers: { 'content-type': 'text/event-stream' } });
}`,
  `// @ts-nocheck
import axios from 'axios';
export const open = () => axios.get('https://a.example.com/x', { responseType: 'stream', ...${EVENTS} });`,
  `// @ts-nocheck
import { credentials, makeGenericClientConstructor } from '@grpc/grpc-js';
const stock = new (makeGenericClientConstructor({}, 'Stock'))('a.example.com:1', credentials.createInsecure());
export const open = (done) => { stock.watchPrices({}).on('data', done); };`,
])('%$: a feed gets no timeout that would end it', (code) => {
  const made = fixable({ 'a.ts': code });
  expect(made.withheld('Add a timeout')).toMatch(/may never end/);
  made.fix(TIMEOUTS);
  expect(made.text()).toBe(code);
});

test.for([
  relay(`fetch('https://a.example.com/v1/chat/completions', ${EVENTS})`),
  relay("fetch('https://a.example.com/report.csv')"),
])('%$: a stream that ends by itself still gets one', (code) => {
  expect(fixable({ 'a.ts': code }).withheld('Add a timeout')).toBeUndefined();
});

const GET = "(await fetch('https://cms.example.com/p')).json()";
const LOAD = `async function load() { return ${GET}; }`;
const page = (read: string) =>
  `export default async function Page() { return <p>{(await ${read}).name}</p>; }`;
const metadata = (read: string) => `export async function generateMetadata() { return await ${read}; }`;
const usesLoad = `import { load } from '../../load';\n${page('load()')}`;

function nextApp(files: Record<string, string>) {
  const sources = Object.entries(files).map(([name, text]) => [name, `// @ts-nocheck\n${text}\n`]);
  return { 'package.json': '{ "dependencies": { "next": "^15.1.0" } }', ...Object.fromEntries(sources) };
}

test.for(
  Object.entries({
    'a page and its metadata': { 'app/a/page.tsx': [LOAD, metadata('load()'), page('load()')].join('\n') },
    'two equal calls': { 'app/a/page.tsx': [metadata(GET), page(GET)].join('\n') },
    'a layout and a page': {
      'load.ts': `export ${LOAD}`,
      'app/a/page.tsx': usesLoad,
      'app/a/layout.tsx': usesLoad,
    },
    'a component': { 'price.tsx': page(GET) },
  }),
)('a fetch that Next.js shares gets no signal: %s', ([, files]) => {
  const { skipped } = fixable(nextApp(files)).fix(TIMEOUTS);
  expect(JSON.stringify(skipped)).toMatch(/React's cache/);
});

test.for(
  Object.entries({
    'one page': { 'app/a/page.tsx': [LOAD, page('load()')].join('\n') },
    'two pages': { 'load.ts': `export ${LOAD}`, 'app/a/page.tsx': usesLoad, 'app/b/page.tsx': usesLoad },
    "React's cache": {
      'app/a/page.tsx': `import { cache } from 'react';\nconst load = cache(async () => ${GET});\n${metadata('load()')}\n${page('load()')}`,
    },
    'a route handler': {
      'app/a/route.ts': `${LOAD}\nexport const GET = async () => [await load(), await load()];`,
    },
  }),
)('a fetch that no render repeats gets one: %s', ([, files]) => {
  const made = fixable(nextApp(files));
  expect(made.rules()).toContain('missing-timeout');
  expect(made.fix(TIMEOUTS).skipped).toEqual([]);
  expect(made.rules()).not.toContain('missing-timeout');
});

test('only Next.js shares a fetch', () => {
  const [call] = project({ 'app/a/page.tsx': page(GET) }).calls('app/a/page.tsx');
  expect(call).toMatchObject({ client: 'fetch', renderParts: undefined });
});

test('a stream that the SDK reads gets no deadline in the place of an idle timer', () => {
  const code = `// @ts-nocheck
import OpenAI from 'openai';
export const ask = () => new OpenAI({ timeout: 9000 }).chat.completions.stream({}).finalContent();`;
  expect(fixable({ 'a.ts': code }).withheld('Add an idle timer')).toMatch(/no `for await` reads/);
});
