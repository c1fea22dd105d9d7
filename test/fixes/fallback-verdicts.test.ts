import { describe, expect, test } from 'vitest';
import {
  DEFAULT,
  fn,
  ITEMS,
  LAST_GOOD,
  LEAVE_OUT,
  projectOf,
  route,
  URL,
  withheld,
  type Code,
} from './support/fallbacks';

const HEAD = "\nimport axios from 'axios';\nconst salaries = { a: 1 };\n";
const page = (body: string, rest = '') => `${route(body).replace('\n', HEAD)}\n${rest}`;
const get = (options = '{ headers: { cookie: req.headers.cookie } }', client = 'axios', url = URL) =>
  `const { data } = await ${client}.get(${url}, ${options});`;
const BOTH = 'res.json({ people: data.map(String), pay: salaries[req.params.id] });';
const PEOPLE = `async function people(req, extra) {\n${get()}\nreturn data.map(String);\n}`;

describe("a call with the caller's credentials", () => {
  // prettier-ignore
  test.each<[string, Code]>([
    ['a cookie', page(get() + BOTH)],
    ['all the headers', page(get('{ headers: req.headers }') + BOTH)],
    ['a header of any name', page(`const who = req.get('x');\n${get("{ headers: { 'x-on-behalf': who } }")}${BOTH}`)],
    ['options in a constant', page(`const options = { auth: req.login };\n${get('options')}${BOTH}`)],
    ['headers that are filled in', page(`const headers = {};\nheaders.a = req.a;\n${get('{ headers }')}${BOTH}`)],
    ['headers from a helper', page(get('{ headers: mine() }') + BOTH, 'declare function mine(): object;')],
    ['a token in the query', page(get('{ params: { token: req.query.t } }') + BOTH)],
    ['a token in the address', page(get('{}', 'axios', '`https://shop.example.com/a?token=${req.query.t}`') + BOTH)],
    ['a client for the request', page(`const api = axios.create({ headers: { a: req.a } });\n${get('{}', 'api')}${BOTH}`)],
    ['an interceptor', page(get('{}', 'api') + BOTH, 'const api = axios.create();\napi.interceptors.request.use(sign);')],
    ['data that was read before', page(`const pay = salaries.a;\n${get()}res.json([data.map(String), pay]);`)],
    ['data that was put in before', page(`const all = {};\nall.pay = salaries.a;\n${get()}all.people = data.map(String);\nres.json(all);`)],
    ['data from middleware', page(`${get()}res.json([data.map(String), req.project]);`)],
    ['data that a helper adds', page(`${get()}res.json(view(data.map(String)));`, 'const view = (people) => ({ people, salaries });')],
    ['data that a caller adds', page('res.json({ people: await people(req), salaries });', PEOPLE)],
    ['data that a caller hands in', page('res.json(await people(req, salaries));', PEOPLE.replace('data.map(String)', '[data.map(String), extra]'))],
    ['a file', page("const names = await people(req);\nif (req.query.a) res.json(names);\nelse res.sendFile('pay.csv');", PEOPLE)],
    ['a caller that only checks', page('res.json(await people(req));', `${PEOPLE}\nexport async function gate(req) {\nawait people(req);\n}`)],
  ])('gets no fallback, with %s', (_name, code) => {
    const made = projectOf(code);
    for (const title of [DEFAULT, LAST_GOOD, LEAVE_OUT])
      expect(made.withheld(title) ?? 'offered').toMatch(/caller's credentials/);
  });

  // prettier-ignore
  test.each<[string, Code]>([
    ['only the list is sent', page(`${get()}console.log(salaries);\nres.status(200).json({ id: req.params.id, people: data.map((each) => each.name) });`)],
    ['a helper formats it', page(`${get()}res.json(data.map(view).slice(0, SIZE));`, 'const SIZE = 9;\nconst view = (each) => ({ name: each.name });')],
    ['a caller only sends it', page('try {\nres.json({ people: await people(req) });\n} catch (error) {\nnext(error);\n}', PEOPLE)],
    ['it has no credentials', page(get('{ params: { page: req.query.page } }', 'axios', '`https://shop.example.com/users/${req.params.id}`') + BOTH)],
    ["the key is the service's own", page(get('{ headers: { authorization: `Bearer ${process.env.KEY}`, key }, params: { token: key } }') + BOTH, 'const key = process.env.KEY;')],
    ['only a language and a trace are passed on', page(get("{ headers: { 'accept-language': req.lang, 'x-request-id': req.id } }") + BOTH)],
  ])('gets a default where %s', (_name, code) => expect(projectOf(code).withheld(DEFAULT)).toBeUndefined());
});

describe('a failure is not taken for an empty list', () => {
  // prettier-ignore
  test.each([
    "return items.length ? items.join() : 'All clear';",
    "return !items.length ? 'All clear' : items.join();",
    "return items.length > 0 ? items.join() : 'All clear';",
    "if (items.length === 0) return 'All clear';\nreturn items.join();",
    'return items.length && items.join();',
    "return items.join() || 'All clear';",
    "return items.filter(Boolean).length || 'none';",
    "return [items, ['All clear', 'One'][items.length]];",
    "const { length } = items;\nreturn length ? items.join() : 'All clear';",
    "const say = (count: number) => (count ? 'Trouble' : 'All clear');\nreturn [items, say(items.length)];",
    "return [items].flat().length ? items.join() : 'All clear';",
    "const open = [];\nfor (const item of items) open.push(item);\nreturn open.length ? open.join() : 'All clear';",
    "const open: string[] = [];\nitems.forEach((item) => open.push(item));\nreturn open.join() || 'All clear';",
    "const open: Record<string, string> = {};\nfor (const item of items) open[item] = item;\nreturn Object.keys(open).length ? open : 'All clear';",
    "switch (items.length) {\ncase 0:\nreturn 'All clear';\n}\nreturn items;",
    "return items.at(0) ?? 'All clear';",
    "return items.every(Boolean) ? 'All clear' : items.join();",
    "return items.some(Boolean) ? items.join() : 'All clear';",
  ])('by a default: %s', (body) => withheld(DEFAULT)('', fn(`${ITEMS}\n${body}`), /empty list|yes or no|followed beyond/));

  test.each([
    "res.send(response?.data.length ? response.data.join() : 'All clear');",
    "res.send((response?.data ?? []).join() || 'All clear');",
    "res.send(response?.data[0]?.title ?? 'All clear');",
  ])('by leaving it out: %s', (body) =>
    withheld(LEAVE_OUT)('', page(`const response = await axios.get(${URL});\n${body}`), /empty list/),
  );

  test.each([
    'return { items, count: items?.length ?? 0 };',
    'return Array.isArray(items) ? items : [];',
    "return items.map((item) => (item.length ? item : 'unnamed'));",
    'const all = { title: "a", names: [] as string[] };\nfor (const item of items) all.names.push(item);\nreturn [all.title, all.names];',
  ])('a default is still offered: %s', (body) =>
    expect(projectOf(fn(`${ITEMS}\n${body}`)).withheld(DEFAULT)).toBeUndefined(),
  );

  test('the last good value is a real answer, so it may be tested', () => {
    const code = fn(`${ITEMS}\nreturn items.length ? items.join() : 'None';`);
    expect(projectOf(code).withheld(LAST_GOOD)).toBeUndefined();
  });
});
