import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { fixesOnCall } from '../../server/src/fixes/fixes-for';
import { workOut } from '../../server/src/fixes/work-out';
import {
  DB,
  DEFAULT,
  fn,
  GET,
  ITEMS,
  LAST_GOOD,
  LEAVE_OUT,
  offered,
  projectOf,
  route,
  URL,
  withAxios,
  withheld,
  type Code,
} from './support/fallbacks';
import { fixable, fixed, WRAP } from './support/fixing';

const LIST = withAxios(
  fn(
    `const response = await axios.get<string[]>(${URL}, { headers: { user } });\n  return response.data;`,
    'user: string',
    'string[] | undefined',
  ),
);

test.each([
  [DEFAULT, 'fallback: () => ({ data: [] as string[] })'],
  [LAST_GOOD, `lastGood: ['a.ts run', ${URL}, user]`],
  [LEAVE_OUT, 'if (response === undefined) return undefined;'],
])('"%s" works with or without an earlier wrap, and once', (title, code) => {
  for (const made of [fixable({ 'a.ts': LIST }), fixed(LIST, WRAP)]) {
    made.apply(title);
    expect(made.text()).toContain(code);
    expect(made.rules()).toEqual([]);
    expect(made.withheld(title)).toBe('it has a fallback already');
  }
});

test('a write gets none', () => {
  expect(projectOf(fn(`await axios.post(${URL});`)).withheld('Add a fallback')).toBe(
    'a write must not report a success that did not happen',
  );
});

// prettier-ignore
test.each<[string, Code, RegExp]>([
  ['ok lets a user in', route(`${GET}\nif (!response.ok) return res.sendStatus(401);\nres.json(await response.json());`), /decides whether/],
  ['ok is the answer', fn(`${GET}\nreturn response.ok;`), /reads "response.ok"/],
  ['a failure is a refusal', fn(`${GET}\nif (!response.ok) throw new Error('Forbidden');\nreturn response.json();`), /reads "response.ok"/],
  ['404 means that there is none', fn(`${GET}\nif (response.status === 404) return undefined;\nreturn response.json();`), /reads "response.status"/],
  ['the status is destructured', fn(`const { status, data } = await axios.get<string[]>(${URL});\nreturn { status, data };`), /reads "status"/],
  ['a header is read', fn(`${GET}\nreturn [response.headers.get('link'), await response.json()];`), /reads "response.headers"/],
  ['a caller in another file reads ok', { 'a.ts': `export const get = () => fetch(${URL});`, 'b.ts': `import { get } from './a';\n${fn('return (await get()).ok;')}` }, /reads/],
  ['the response goes to unseen callers', fn(`return fetch(${URL});`), /whole response/],
  ['only success matters', fn(`await axios.get(${URL});`), /only its success/],
  ['a field is a verdict', fn(`const { data } = await axios.get(${URL});\nreturn data.fine ? data.text : 'no';`), /yes or no/],
  ['a list is searched', fn(`${ITEMS}\nreturn items.includes(id);`, 'id: string'), /yes or no/],
  ['a set of it is searched', fn(`${ITEMS}\nconst set = new Set(items);\nreturn ['a'].filter((id) => !set.has(id));`), /yes or no/],
  ['its emptiness is the answer', fn(`${ITEMS}\nreturn items.length === 0;`), /yes or no/],
  ['its emptiness picks true or false', fn(`${ITEMS}\nif (items.length) return false;\nreturn true;`), /yes or no/],
  ['its emptiness guards a write', DB + fn(`${ITEMS}\nif (items.length > 0) return items;\nawait db.clear();`), /whether "db.clear\(\)" runs/],
  ['a loop searches it', fn(`${ITEMS}\nfor (const item of items) if (item === id) return 'yes';\nreturn 'no';`, 'id: string'), /yes or no/],
  ['a callback sets a flag', fn(`${ITEMS}\nlet hit = false;\nitems.forEach((item) => {\nif (item === 'a') hit = true;\n});\nreturn hit;`), /total or a verdict/],
  ['a loop sums it', fn(`${ITEMS}\nlet sum = 0;\nfor (const item of items) sum += item.length;\nreturn sum;`), /total or a verdict/],
  ['its emptiness opens other data', fn(`${ITEMS}\nreturn items.length ? { items } : { report };`, 'report: string'), /whether report is shown/],
  ['a write follows its success', DB + fn(`${ITEMS}\nawait db.save(1);\nreturn items;`), /keeps "db.save\(1\)" from running/],
  ['it is saved', DB + fn(`${ITEMS}\nawait db.save({ items });\nreturn items;`), /goes to db.save/],
  ['a caller saves each item', DB + `async function load() {\n${ITEMS}\nreturn { items };\n}\n` + fn('for (const item of (await load()).items) await db.save(item);'), /db.save/],
  ['it is cached', `let kept: string[] = [];\n${fn(`${ITEMS}\nkept = items;\nreturn kept;`)}`, /kept in kept/],
  ['it is put on the request', route(`req.user = await (await fetch(${URL})).json();\nnext();`), /kept in req.user/],
  ['its path is about access', fn(`${ITEMS.replace('/items', '/permissions')}\nreturn items;`), /"permissions"/],
  ['its function is about access', fn(`${ITEMS}\nreturn items;`).replace('run', 'blockedUsers'), /"blocked"/],
  ['a catch tries a mirror', fn(`try {\n${ITEMS}\nreturn items;\n} catch {\nreturn ['mirror'];\n}`), /already handled/],
  ['it races another source', fn(`return (await Promise.any([axios.get<string[]>(${URL})])).data;`), /Promise.any/],
  ['a health probe makes it', route(`${ITEMS}\nres.json(items);`).replace('/page', '/health'), /health probe/],
  ['a retry is around it', `import { handleAll, retry } from 'cockatiel';\nconst again = retry(handleAll, { maxAttempts: 2 });\n${fn(`return again.execute(async () => {\n${ITEMS}\nreturn items;\n});`)}`, /retry around it/],
])('no kind is offered where %s', (_name, code, reason) => {
  const made = projectOf(code);
  for (const title of [DEFAULT, LAST_GOOD, LEAVE_OUT]) expect(made.withheld(title) ?? 'offered').toMatch(reason);
});

describe('a default', () => {
  // prettier-ignore
  test.each<[string, Code, string]>([
    ['a cast list', fn(`${ITEMS}\nreturn items;`), "new Response('[]')"],
    ['a declared list', `type Names = string[];\n${fn(`${GET}\nreturn response.json() as any;`, '', 'Names')}`, "new Response('[]')"],
    ['a mapped list', route(`${GET}\nconst items = await response.json();\nres.json(items.map((item) => item.name));`), "new Response('[]')"],
    ['a chain of then', route(`res.json((await fetch(${URL}).then((r) => r.json())).filter((item) => item.on));`), "new Response('[]')"],
    ['a list in an object', route(`const { hits } = await (await fetch(${URL})).json();\nconst names = [];\nfor (const hit of hits) names.push(hit.name);\nres.json({ names });`), 'new Response(JSON.stringify({ hits: [] }))'],
    ['a route that passes failures on', route(`try {\n${ITEMS}\nres.json({ items, count: items.length });\n} catch (error) {\nnext(error);\n}`), "new Response('[]')"],
    ['a file with a Response of its own', `import type { ServerResponse as Response } from 'node:http';\n${fn(`${ITEMS}\nres.end(items.join());`, 'res: Response')}`, "new globalThis.Response('[]')"],
    ['untyped axios', fn(`const { data } = await axios.get(${URL});\nreturn data.results;`, '', 'string[]'), '({ data: { results: [] } })'],
    ['typed axios', `interface Page { results: string[]; total: number }\n${fn(`const { data } = await axios.get<Page>(${URL});\ndata.results.push('a');\nreturn data.results;`)}`, "({ data: { results: [] as Page['results'] } })"],
    ['one of several reads', fn(`const [other, { data }] = await Promise.all([1, axios.get<string[]>(${URL})]);\nreturn { other: other.toFixed(), data };`), '({ data: [] as string[] })'],
    ['a list that a helper formats', `const format = (name: string) => ({ name, isLong: name.length > 9 });\n${fn(`${ITEMS}\nreturn items.map(format);`)}`, "new Response('[]')"],
  ])('is offered for %s', offered(DEFAULT));

  // prettier-ignore
  test.each<[string, Code, RegExp]>([
    ['the shape is unknown', route(`${GET}\nres.json(await response.json());`), /only a list/],
    ['it is a record', fn(`return (await axios.get<{ name: string }>(${URL})).data;`), /only a list/],
    ['it is a function that returns a list', fn(`return (await axios.get<() => string[]>(${URL})).data;`), /only a list/],
    ['the list is made from a record', fn(`const { data } = await axios.get(${URL});\nreturn [data.name];`, '', 'string[]'), /only a list/],
    ['ok is checked', fn(`${GET}\nif (!response.ok) throw new Error('down');\nreturn (await response.json()) as string[];`), /reads "response.ok"/],
    ['another field is read', fn(`const { data } = await axios.get(${URL});\nreturn [data.list.map(String), data.page.next];`), /more than a list/],
    ['the first item is taken', fn(`${ITEMS}\nreturn items.filter(Boolean)[0]!.length;`), /empty list would not do/],
    ['a caller takes the first item', `async function load() {\n${ITEMS}\nreturn { items };\n}\n${fn('const { items: [first] } = await load();\nreturn first;')}`, /empty list would not do/],
    ['it is summed', fn(`${ITEMS}\nreturn items.reduce((sum, item) => sum + item.length, 0);`), /empty list would not do/],
    ['it is about money', fn(`${ITEMS.replace('/items', '/invoices')}\nreturn items;`), /money/],
    ['the response has a declared type', fn(`const response: import('axios').AxiosResponse = await axios.get(${URL});\nreturn response.data.map(String);`), /more than a list/],
  ])('is withheld where %s', withheld(DEFAULT));
});

describe('the last good value', () => {
  const viaFetch = (args: string, parameters = '', before = '') =>
    fn(`${before}\nreturn (await fetch(${args})).json();`, parameters);
  const viaApi = (options = '') => fn(`return (await api.get(${URL}${options})).data;`, 'id: string');
  const API = "export const api = axios.create({ baseURL: 'https://shop.example.com', timeout: 900 });";
  const imported = (client: string, others = {}) => ({
    'api.ts': client,
    'a.ts': `import { api } from './api';\n${viaApi()}`,
    ...others,
  });

  // prettier-ignore
  test.each<[string, Code, string]>([
    ['a URL and a header', viaFetch('`https://shop.example.com/${id}`, { headers: { accept: "a/b", user } }', 'id: number, user: string'), '`https://shop.example.com/${id}`, user]'],
    ['a header of unknown type, as text', viaFetch(`${URL}, { headers: { user } }`, 'user: any'), 'String(user)]'],
    ['headers in a constant', viaFetch(`${URL}, { headers: { ...headers } }`, 'id: string', 'const headers = { id };'), `${URL}, headers]`],
    ['a failure that is only thrown', fn(`${GET}\nif (!response.ok) throw new Error(\`Got \${response.status}\`);\nreturn response.json();`), `${URL}]`],
    ['a query on a plain instance', `${API}\n${viaApi(', { params: { id } }')}`, `${URL}, id]`],
    ['an instance beside one with an interceptor', imported(API, { 'b.ts': 'axios.create().interceptors.request.use((config) => config);' }), `${URL}]`],
  ])('is offered for %s', offered(LAST_GOOD));

  // prettier-ignore
  test.each<[string, Code, RegExp]>([
    ['a Headers parameter', viaFetch(`${URL}, { headers }`, 'headers: Headers'), /"headers" cannot be listed/],
    ['headers from a function', `declare function mine(): Headers;\n${viaFetch(`${URL}, { headers }`, '', 'const headers = mine();')}`, /cannot be listed/],
    ['a Headers object in a constant', viaFetch(`${URL}, init`, 'id: string', 'const init = { headers: new Headers({ id }) };'), /cannot be listed/],
    ['options that are changed later', viaFetch(`${URL}, init`, 'mine: Headers', 'const init: RequestInit = {};\ninit.headers = mine;'), /cannot be listed/],
    ['a Request', viaFetch('request', 'id: string', `const request = new Request(${URL}, { headers: { id } });`), /cannot be listed|not known to be a read/],
    ['a spread', viaFetch(`${URL}, { headers: { ...extra } }`, 'extra: object'), /"extra" cannot be listed/],
    ['cookies', viaFetch(`${URL}, { credentials: 'include' }`), /credentials/],
    ['async-local state', `declare const store: { getStore(): string };\n${viaFetch(`${URL}, { headers: { id: store.getStore() } }`)}`, /getStore/],
    ['a shared variable', `let user = '';\nexport const as = (id: string) => (user = id);\n${viaFetch(`${URL}, { headers: { user } }`)}`, /"user" cannot/],
    ['a field', `export class A {\nuser = '';\n${viaFetch(`${URL}, { headers: { id: this.user } }`).replace('export async function', 'async')}\n}`, /"this.user"/],
    ['a patched fetch', { 'a.ts': viaFetch(URL), 'b.ts': 'const plain = fetch;\nglobalThis.fetch = (url) => plain(url);' }, /b.ts changes fetch/],
    ['an interceptor', imported(`${API}\napi.interceptors.request.use((config) => config);`), /api.interceptors/],
    ['an interceptor in a third file', imported(API, { 'b.ts': "import * as all from './api';\nall.api.interceptors.request.use((config) => config);" }), /interceptors/],
    ['a default export with defaults set for each request', { 'api.ts': 'export default axios.create();', 'a.ts': `import api from './api';\n${viaApi()}`, 'b.ts': "import http from './api';\nexport const as = (id: string) => (http.defaults.headers.common.id = id);" }, /http.defaults/],
    ['an interceptor on axios itself', { 'a.ts': viaApi().replace('api.', 'axios.'), 'b.ts': 'axios.interceptors.request.use((config) => config);' }, /axios.interceptors/],
    ['a client that is handed to a plug-in', imported(`declare function sign(client: unknown): void;\n${API}\nsign(api);`), /sign\(api\)/],
    ['a hook among its options', imported('export const api = axios.create({ transformRequest: [] });'), /transformRequest/],
    ['a client for each user', `const clientOf = (id: string) => axios.create({ headers: { id } });\n${viaApi().replace('api.', 'clientOf(id).')}`, /may differ/],
  ])('is withheld for %s', withheld(LAST_GOOD));

  test('is withheld on a module that would hand out one object', () => {
    const released = readFileSync(`${__dirname}/fixtures/released/cockatiel.ts.txt`, 'utf8');
    expect(fixable({ 'a.ts': LIST, 'resilience.ts': released }).withheld(LAST_GOOD)).toMatch(/same object/);
  });

  test('two calls to one URL do not share their values', () => {
    const call = (language: string) =>
      `await (await fetch(${URL}, { headers: { language: '${language}' } })).json()`;
    const made = projectOf(fn(`return [${call('en')}, ${call('fr')}];`));
    made.apply(LAST_GOOD);
    made.applyChanges(
      workOut(
        made.reviewer,
        fixesOnCall(made.reviewer, made.calls('a.ts')[1]!).find(({ title }) => title === LAST_GOOD)!,
      ),
    );
    expect(made.text().match(/(?<=lastGood: \[)'.*?'/g)).toEqual(["'a.ts run'", "'a.ts run 2'"]);
  });
});

describe('leaving it out', () => {
  const banner = (nothing = 'undefined') =>
    `async function banner(): Promise<{ text: string } | ${nothing}> {\n${GET}\nreturn response.json() as any;\n}\n`;

  // prettier-ignore
  test.each<[string, Code, string]>([
    ['a caller that chains', banner() + fn("return (await banner())?.text ?? '';"), 'if (response === undefined) return undefined;'],
    ['a caller that checks', banner('null') + fn("const found = await banner();\nif (!found) return '';\nreturn found.text;"), 'if (response === null) return null;'],
    ['a caller that shows the rest without it', banner() + fn("const found = await banner();\nif (!found) return { page };\nreturn { page, text: found.text };", 'page: string'), 'return undefined;'],
    ['a route that sends it in an object', route('res.json({ banner: await banner() });') + banner(), 'return undefined;'],
    ['a function that gives nothing on failure', fn(`${GET}\nif (!response.ok) return null;\nreturn response.json();`), 'if (response === null) return null;'],
    ['a handler that copes as it is', route(`const response = await axios.get(${URL});\nres.json({ extra: response?.data });`).replace('\n', "\nimport axios from 'axios';\n"), '() => undefined'],
  ])('is offered for %s', offered(LEAVE_OUT));

  // prettier-ignore
  test.each<[string, Code, RegExp]>([
    ['an Express handler', route(`${GET}\nres.json(await response.json());`), /without an answer/],
    ['a Fastify handler', route(`${GET}\nreturn response.json();`, 'fastify'), /without an answer/],
    ['a Koa handler', fn(`${GET}\nctx.body = await response.json();\nreturn undefined;`, 'ctx: { body: unknown }'), /would skip "ctx.body/],
    ['a handler that is registered out of sight', fn(`${GET}\nres.json(await response.json());`, 'res: any', 'void'), /must return a value/],
    ['a helper that answers for its handler', fn(`${GET}\nreturn res.json(await response.json());`, 'res: any', 'object | undefined'), /would skip "res.json/],
    ['a Fastify handler that returns the result', route('return banner();', 'fastify') + banner(), /does not cope/],
    ['a caller that reads a field', banner() + fn('return (await banner())!.text;'), /does not cope/],
    ['a caller that destructures', banner() + fn('const { text } = (await banner())!;\nreturn text;'), /does not cope/],
    ['a caller that prints it', banner() + fn('return `Hello ${(await banner())?.text}`;'), /does not cope/],
    ['a caller that answers 404', route('const found = await banner();\nif (!found) return res.sendStatus(404);\nres.json(found);') + banner(), /decides whether/],
    ['callers that cannot be seen, and were promised a value', fn(`return (await axios.get(${URL}))?.data;`), /must return a value/],
    ['a function that must return a value', fn(`${ITEMS}\nreturn items;`, '', 'string[]'), /must return a value/],
  ])('is withheld for %s', withheld(LEAVE_OUT));

  test('is withheld for a Next.js handler', () => {
    const file = 'app/items/route.js';
    const made = fixable({
      [file]: `export async function GET() {\n${GET}\nreturn Response.json(await response.json());\n}\n`,
    });
    expect(made.withheld(LEAVE_OUT, file)).toMatch(/without an answer/);
  });
});
