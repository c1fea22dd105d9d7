import { describe, expect, test } from 'vitest';
import { fixAll } from '../../server/src/fixes/fix-all';
import { factsAbout } from '../../server/src/summary/call-facts';
import { fixable, fixed, TIMEOUTS } from '../fixes/support/fixing';
import { project } from '../support/project';
import { checkCalls } from './check-calls';

const URL = "'https://a.example.com'";

/** `locked` are the versions in the lock file, where there is one. */
function filesWith(source: string, dependencies: Record<string, string>, locked?: Record<string, string>) {
  const packages = Object.entries(locked ?? {}).map(([name, version]) => [
    `node_modules/${name}`,
    { version },
  ]);
  return {
    'package.json': JSON.stringify({ type: 'module', dependencies }),
    ...(locked && {
      'package-lock.json': JSON.stringify({ lockfileVersion: 3, packages: Object.fromEntries(packages) }),
    }),
    'a.ts': source,
  };
}

const callIn = (...given: Parameters<typeof filesWith>) => project(filesWith(...given)).calls('a.ts')[0]!;
const exported = (head: string, call: string) => `${head}\nexport const run = (id: string) => ${call};\n`;

const SLACK = exported(
  "import { WebClient } from '@slack/web-api';\nconst slack = new WebClient('key');",
  'slack.users.list()',
);
const ANTHROPIC =
  "import Anthropic from '@anthropic-ai/sdk';\nconst client = new Anthropic({ timeout: 5000 });";
const MESSAGE = exported(ANTHROPIC, 'client.messages.create({ model: id })');
const SEARCH = exported(
  `import { Client } from '@elastic/elasticsearch';\nconst client = new Client({ node: ${URL} });`,
  'client.search({})',
);
const KY = exported("import ky from 'ky';", `ky(${URL}, { retry: 3 })`);
const SQS = exported(
  "import { SQS } from '@aws-sdk/client-sqs';\nconst sqs = new SQS({ requestHandler: { requestTimeout: 3000 } });",
  'sqs.sendMessage({})',
);

describe('the version decides', () => {
  test.for<[string, string, string, object]>([
    ['@slack/web-api', '8.8.0', SLACK, { timeout: { state: 'absent', defaultMs: 300_000 } }],
    ['@slack/web-api', '7.19.0', SLACK, { timeout: { state: 'absent' }, holdMs: undefined }],
    ['@anthropic-ai/sdk', '1.20.0', MESSAGE, { timeout: { covers: 'total' } }],
    ['@anthropic-ai/sdk', '0.60.0', MESSAGE, { timeout: { covers: 'headers' } }],
    [
      '@anthropic-ai/sdk',
      '1.20.0',
      exported(ANTHROPIC, 'client.messages.create({ stream: true })'),
      { timeout: { covers: 'headers' } },
    ],
    ['@elastic/elasticsearch', '8.14.0', SEARCH, { holdMs: 30_000 }],
    ['@elastic/elasticsearch', '8.13.1', SEARCH, { holdMs: 120_000 }],
    ['ky', '1.2.0', KY, { attempts: { count: 4 } }],
    ['ky', '1.1.3', KY, { attempts: { count: 3 } }],
    ['ky', '2.0.0-beta.1', KY, { client: 'ky', outsideVersion: undefined }],
  ])('%s %s', ([name, version, source, wanted]) => {
    expect(callIn(source, { [name]: version })).toMatchObject(wanted);
  });

  test.for([
    ['3.799.0', '4.14.2', 'ineffective'],
    ['3.799.0', '4.3.0', 'present'],
    ['3.600.0', '4.14.2', 'present'],
  ])('an AWS client %s beside the handler %s', ([client, handler, state]) => {
    const own = { '@aws-sdk/client-sqs': client! };
    expect(callIn(SQS, own, { ...own, '@smithy/node-http-handler': handler! }).timeout.state).toBe(state);
  });

  test.for([
    ['3.3.3', 'present'],
    ['4.4.0', 'ineffective'],
  ])('a new AWS client that is given a handler %s', ([handler, state]) => {
    const source = `import { NodeHttpHandler } from '@smithy/node-http-handler';
${SQS.replace('{ requestTimeout: 3000 }', 'new NodeHttpHandler($&)')}`;
    const versions = { '@aws-sdk/client-sqs': '3.950.0', '@smithy/node-http-handler': handler! };
    expect(callIn(source, versions).timeout.state).toBe(state);
  });

  test("a package that passes a client on has that client's version", () => {
    const source = exported(
      `import { createServerClient } from '@supabase/ssr';
const db = createServerClient(${URL}, 'key', { db: { timeout: 3000 } });`,
      'db.from(id).select()',
    );
    const stateWith = (version: string) =>
      callIn(source, { '@supabase/ssr': '0.5.0', '@supabase/supabase-js': version }).timeout.state;
    expect(['2.93.3', '2.94.0'].map(stateWith)).toEqual(['ineffective', 'present']);
  });

  test('an option is not called ignored where package.json allows a release that has it', () => {
    const source = exported(
      "import { generateText } from 'ai';",
      'generateText({ prompt: id, timeout: 5000 })',
    );
    expect(callIn(source, { ai: '^6.0.0' }).timeout).toEqual({
      state: 'unknown',
      reason: 'timeout works from ai 6.0.14, and no lock file says which of ^6.0.0 is in use',
    });
    expect(callIn(source, { ai: '^6.0.0' }, { ai: '6.0.13' }).timeout.state).toBe('ineffective');
    expect(callIn(source, { ai: '^6.0.0' }, { ai: '6.0.14' }).timeout.state).toBe('present');
  });

  test('a fix writes no option that the version lacks', () => {
    const source = exported("import needle from 'needle';", `needle('get', ${URL})`);
    const written = (version: string) => {
      const made = project(filesWith(source, { needle: version }));
      return textOfFix(made);
    };
    expect(written('3.3.0')).toContain('signal: AbortSignal.timeout(');
    expect(written('2.9.1')).toContain('response_timeout: 10');
  });
});

function textOfFix({ reviewer, root }: ReturnType<typeof project>) {
  const { files, skipped } = fixAll(reviewer, { files: [`${root}/a.ts`], rules: TIMEOUTS });
  return files[0]?.after ?? JSON.stringify(skipped);
}

describe('a version outside every entry', () => {
  const GOT = exported("import got from 'got';", `got(${URL})`);

  test('is taken to be like the nearest, and says so', () => {
    const [newer, older] = ['99.0.0', '6.7.1'].map((got) => callIn(GOT, { got }));
    expect([newer, older]).toMatchObject([
      { client: 'got', timeout: { state: 'absent' } },
      { client: 'got-11', timeout: { state: 'absent' } },
    ]);
    expect([newer!, older!].map((call) => factsAbout(call).at(-1))).toEqual([
      { label: 'Version', text: 'got 99.0.0 is newer than Seawall knows, and is taken to be like >=12 <17' },
      { label: 'Version', text: 'got 6.7.1 is older than Seawall knows, and is taken to be like >=9 <12' },
    ]);
  });

  test('is not said to ignore an option', () => {
    const source = exported("import fetch from 'node-fetch';", `fetch(${URL}, { timeout: 5000 })`);
    expect(callIn(source, { 'node-fetch': '99.0.0' }).timeout.state).toBe('unknown');
  });

  test('gets a fix only if it is newer', () => {
    const [newer, older] = ['99.0.0', '6.7.1'].map((got) => textOfFix(project(filesWith(GOT, { got }))));
    expect(newer).toContain('timeout: { request: ');
    expect(older).toContain('got 6.7.1 is older than Seawall knows');
  });
});

test("undici's headersTimeout of 0 waits for ever", () => {
  const holds = (source: string) =>
    project({ 'a.ts': source })
      .calls('a.ts')
      .map(({ holdMs }) => holdMs);
  const head = "import { Agent, Pool, request, setGlobalDispatcher } from 'undici';";
  expect(
    holds(`${head}
export const a = () => request(${URL});
export const b = () => request(${URL}, { headersTimeout: 0 });
export const c = () => fetch(${URL}, { dispatcher: new Agent({ headersTimeout: 0 }) });
export const d = () => new Pool(${URL}, { headersTimeout: 0 }).request({ path: '/' });`),
  ).toEqual([300_000, undefined, undefined, undefined]);
  expect(
    holds(`${head}
setGlobalDispatcher(new Agent({ headersTimeout: 0 }));
export const a = () => fetch(${URL});
export const b = () => fetch(${URL}, { dispatcher: new Agent() });`),
  ).toEqual([undefined, 300_000]);
  expect(
    holds(`${head}
setGlobalDispatcher(new Agent({ headersTimeout: 2000 }));
export const a = () => request(${URL});
export const b = () => request(${URL}, { headersTimeout: 0 });`),
  ).toEqual([2_000, undefined]);
});

test('only an upload that is not resumable has the timeout of its Cloud Storage client', () => {
  checkCalls({
    source: `import { Storage } from '@google-cloud/storage';
const bucket = new Storage({ timeout: 3000 }).bucket('b');
export async function run(path: string, options) {
  await bucket.upload(path, { destination: path }); // => ineffective
  await bucket.upload(path, { resumable: true }); // => ineffective
  await bucket.upload(path, { resumable: false }); // => bounded ms=3000
  await bucket.upload(path, options); // => bounded
  bucket.file(path).createWriteStream(); // => ineffective
}`,
  });
});

test("Cloud Storage's timeout ends at the headers of a download", () => {
  const head =
    "import { Storage } from '@google-cloud/storage';\nconst storage = new Storage({ timeout: 3000 });";
  const timeoutOf = (method: string) =>
    callIn(exported(head, `storage.bucket(id).file(id).${method}()`), {}).timeout;
  expect(['download', 'getMetadata'].map(timeoutOf)).toMatchObject([
    { covers: 'headers' },
    { covers: 'total' },
  ]);
});

test('got, ky and axios-retry repeat a PUT and a DELETE, but no POST', () => {
  checkCalls({
    source: `import axios from 'axios';
import axiosRetry from 'axios-retry';
import got from 'got';
import ky from 'ky';
axiosRetry(axios);
export async function run(url: string) {
  await got(url, { method: 'PUT' }); // => missing attempts=3
  await got.post(url); // => missing attempts=1
  await ky.delete(url); // => bounded attempts=3
  await ky.patch(url); // => bounded attempts=1
  await axios.put(url); // => missing attempts=4
  await axios.post(url); // => missing attempts=1
}`,
  });
});

test('a dispatcher from a getter is unknown where a branch cannot be seen', () => {
  checkCalls({
    source: `import { Agent } from 'undici';
const pick = (): Agent => (process.env.OWN ? new Agent() : (globalThis as any).agents.next());
export const run = (url: string) => fetch(url, { dispatcher: pick() }); // => unknown`,
  });
});

test('the policies of cockatiel 2 are read', () => {
  const source = `import { ConsecutiveBreaker, Policy } from 'cockatiel';
const policy = Policy.wrap(
  Policy.handleAll().retry().attempts(2).exponential(),
  Policy.handleType(Error).circuitBreaker(10_000, new ConsecutiveBreaker(5)),
  Policy.bulkhead(12),
);
export const get = () => policy.execute(() => fetch(${URL}));`;
  expect(callIn(source, { cockatiel: '^2.0.2' }).paths[0]!.guards).toMatchObject([
    { kind: 'retry', attempts: 3 },
    { kind: 'breaker', settings: { consecutiveFailures: 5, openMs: 10_000 } },
    { kind: 'bulkhead', limit: 12, queue: 0 },
  ]);
});

describe("a Request's signal", () => {
  const SIGNAL = 'signal: AbortSignal.timeout(500)';

  test('is lost only where nothing holds the Request', () => {
    checkCalls({
      source: `import nodeFetch, { Request as OtherRequest } from 'node-fetch';
export const inline = async (url: string) => await fetch(new Request(url, { ${SIGNAL} })); // => ineffective
export const replaced = (url: string) => fetch(new Request(url, { ${SIGNAL} }), { ${SIGNAL} }); // => bounded
export const other = (url: string) => nodeFetch(new OtherRequest(url, { ${SIGNAL} })); // => bounded
export function returned(url: string) {
  const request = new Request(url, { ${SIGNAL} });
  return fetch(request); // => ineffective
}
export async function awaited(url: string) {
  const request = new Request(url, { ${SIGNAL} });
  return await fetch(request); // => bounded
}`,
    });
  });

  test.for([
    [`return fetch(new Request(url, { ${SIGNAL} }));`, `return fetch(new Request(url), { ${SIGNAL} });`],
    [
      `const request = new Request(url, { method: 'POST', ${SIGNAL} });\n  return fetch(request);`,
      `const request = new Request(url, { method: 'POST' });\n  return fetch(request, { ${SIGNAL} });`,
    ],
  ])('moves to the options of fetch: %s', ([before, after]) => {
    const inFunction = (body?: string) => `export function run(url: string) {\n  ${body}\n}\n`;
    expect(fixed(inFunction(before), TIMEOUTS).text()).toBe(inFunction(after));
  });

  test('stays where it is if other code runs before the call', () => {
    const made = fixable({
      'a.ts': `export async function run(url: string) {
  const request = new Request(url, { ${SIGNAL} });
  await Promise.resolve();
  return fetch(request);
}\n`,
    });
    expect(made.withheld('Make the timeout')).toMatch(/must move from the Request/);
  });
});
