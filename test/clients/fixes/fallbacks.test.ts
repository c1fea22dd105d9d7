import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { fixable } from '../../fixes/support/fixing';
import { load, MODULES } from './running';

const DEFAULT = 'Add a fallback: a default';
const LAST_GOOD = 'Add a fallback: the last good value';
const LEAVE_OUT = 'Add a fallback: leave it out';
const KINDS = [DEFAULT, LAST_GOOD, LEAVE_OUT];

async function listen(handler: http.RequestListener) {
  const server = http.createServer(handler);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** Answers each user with a list of their own. */
async function shop() {
  const state = { mood: 200 as number | 'hang' };
  const url = await listen((request, response) => {
    if (state.mood === 'hang') return;
    response.writeHead(state.mood, { 'content-type': 'application/json' });
    response.end(JSON.stringify(state.mood === 200 ? [`for ${request.headers['x-user']}`] : { error: 'no' }));
  });
  vi.stubEnv('SHOP_URL', url);
  return state;
}

const app = (
  code: string,
) => `${code.includes('axios') ? "import axios from 'axios';\n" : ''}import express from 'express';
const url = \`\${process.env.SHOP_URL}/items\`;
export const app = express();
${code}
app.use((_error: unknown, _req: express.Request, res: express.Response, _next: unknown) => res.sendStatus(502));
`;
const page = (body: string) =>
  `app.get('/', async (req, res) => {\n  const user = String(req.query.user);\n  ${body}\n});`;

/** Serves the app, with a fix or as it is. A visit gives the page's JSON, or the status of its error. */
async function serve(code: string, title?: string) {
  const made = fixable({ 'a.ts': app(code) }, MODULES);
  if (title) made.apply(title);
  const url = await listen((await load(made.root)).app);
  return async (user = 'ann') => {
    const response = await fetch(`${url}/?user=${user}`, { signal: AbortSignal.timeout(20_000) });
    return response.ok ? response.json() : response.status;
  };
}

const CLIENTS = {
  fetch: {
    send: "await fetch(url, { headers: { 'x-user': user }, signal: AbortSignal.timeout(2000) })",
    body: '(await response.json()) as string[]',
    check: "if (!response.ok) throw new Error('The shop failed');",
  },
  axios: {
    send: "await axios.get<string[]>(url, { headers: { 'x-user': user }, timeout: 2000 })",
    body: 'response.data',
    check: '',
  },
};

describe.each(Object.entries(CLIENTS))('on %s', (_client, { send, body, check }) => {
  const list = page(
    `const response = ${send};\n  const items = ${body};\n  res.json(items.map((item) => item.trim()));`,
  );
  const optional = `async function itemsOf(user: string): Promise<string[] | undefined> {
  const response = ${send};
  ${check}
  return ${body};
}
${page('res.json({ user, items: await itemsOf(user) });')}`;
  const changing = page(
    `const response = ${send};\n  ${check}\n  const items = ${body};\n  items.push('seen');\n  res.json(items);`,
  );

  test.each([
    [DEFAULT, list, ['for ann'], []],
    [LAST_GOOD, list, ['for ann'], ['for ann']],
    [LEAVE_OUT, optional, { user: 'ann', items: ['for ann'] }, { user: 'ann' }],
  ])('"%s" changes the answer only while the dependency fails', async (title, code, healthy, standIn) => {
    const server = await shop();
    const visits = [await serve(code), await serve(code, title)];
    const answersWhen = (mood: typeof server.mood) => {
      server.mood = mood;
      return Promise.all(visits.map((visit) => visit()));
    };
    expect(await answersWhen(200)).toEqual([healthy, healthy]);
    expect(await answersWhen(500)).toEqual([502, standIn]);
    expect(await answersWhen('hang')).toEqual([502, standIn]);
    expect(await answersWhen(403)).toEqual([502, 502]);
    expect(await answersWhen(200)).toEqual([healthy, healthy]);
  });

  test("each user gets their own last good value, and a new user gets nobody's", async () => {
    const server = await shop();
    const visit = await serve(list, LAST_GOOD);
    await Promise.all([visit('ann'), visit('bob')]);
    server.mood = 500;
    expect(await Promise.all(['ann', 'bob', 'cat'].map(visit))).toEqual([['for ann'], ['for bob'], 502]);
  });

  test.each([
    [LAST_GOOD, ['for ann', 'seen']],
    ...(check ? [] : [[DEFAULT, ['seen']] as [string, string[]]]),
  ])('"%s" does not drift when a handler changes it', async (title, standIn) => {
    const server = await shop();
    const visit = await serve(changing, title);
    expect(await visit()).toEqual(['for ann', 'seen']);
    server.mood = 500;
    expect([await visit(), await visit(), await visit()]).toEqual([standIn, standIn, standIn]);
  });
});

// Each of these has a fallback that would do harm. Whatever is offered for it is run, and must not.
test.each([
  {
    name: 'an identity from an interceptor',
    code: `const api = axios.create();
let current = '';
api.interceptors.request.use((config) => (config.headers.set('x-user', current), config));
${page('current = user;\n  const { data } = await api.get<string[]>(url);\n  res.json(data);')}`,
    answers: { [DEFAULT]: [] },
  },
  {
    name: 'an identity in a Headers object',
    code: `const headersOf = (user: string) => new Headers({ 'x-user': user });
${page('const headers = headersOf(user);\n  const items = (await (await fetch(url, { headers })).json()) as string[];\n  res.json(items);')}`,
    answers: { [DEFAULT]: [] },
  },
  {
    name: 'a check that lets a user in',
    code: page(
      "const check = await fetch(url, { headers: { 'x-user': user } });\n  if (!check.ok) return void res.sendStatus(401);\n  res.json(['for ' + user]);",
    ),
    answers: {},
  },
  {
    name: 'a refusal that guards other data',
    code: `const notes = new Map([['ann', 'private']]);
${page("const { data } = await axios.get<string[]>(url, { headers: { 'x-user': user } });\n  res.json([...data, notes.get('ann')]);")}`,
    answers: {},
  },
  {
    name: 'a list whose type is not written, in a handler',
    code: page(
      "const response = await fetch(url, { headers: { 'x-user': user } });\n  const items: any = await response.json();\n  res.json(items.map(String));",
    ),
    answers: { [DEFAULT]: [], [LAST_GOOD]: 502 },
  },
])('$name: no answer is made up, lost or given to the wrong user', async ({ code, answers }) => {
  const server = await shop();
  const made = fixable({ 'a.ts': app(code) }, MODULES);
  const given: Record<string, unknown> = {};
  for (const title of KINDS.filter((kind) => made.withheld(kind) === undefined)) {
    const visit = await serve(code, title);
    server.mood = 200;
    expect(await visit('ann')).toEqual(['for ann']);
    server.mood = 500;
    given[title] = await visit('bob');
  }
  expect(given).toEqual(answers);
});
