import { describe, expect, test } from 'vitest';
import { beforeAndAfter, fixable, fixed, TIMEOUTS } from './support/fixing';

const AXIOS = "import axios from 'axios';\n";
const URL = "'https://pay.example.com/a'";
const inFunction = (body: string, parameters = '') =>
  `${body.includes('axios') ? AXIOS : ''}export async function run(${parameters}) {\n  ${body}\n}\n`;

describe('a timeout is added in the idiom of the client', () => {
  test.each([
    [`await fetch(${URL});`, `await fetch(${URL}, { signal: AbortSignal.timeout(10000) });`],
    [`await fetch(${URL}, {});`, `await fetch(${URL}, { signal: AbortSignal.timeout(10000) });`],
    [`await fetch(${URL}, undefined);`, `await fetch(${URL}, { signal: AbortSignal.timeout(10000) });`],
    [
      `await fetch(${URL}, { method: 'PUT' } as RequestInit);`,
      "{ method: 'PUT', signal: AbortSignal.timeout(10000) } as",
    ],
    [
      `const init = { method: 'PUT' };\n  await fetch(${URL}, init);`,
      '{ ...init, signal: AbortSignal.timeout(10000) }',
    ],
    [`await axios.get(${URL});`, `await axios.get(${URL}, { timeout: 10000 });`],
    [`await axios.post(${URL});`, `await axios.post(${URL}, undefined, { timeout: 10000 });`],
    [`await axios({ url: ${URL} });`, `await axios({ url: ${URL}, timeout: 10000 });`],
    [`await axios.get(${URL}, { timeout: 0 });`, `await axios.get(${URL}, { timeout: 10000 });`],
    [`const base = { params: {} };\n  await axios.get(${URL}, { ...base });`, '{ timeout: 10000, ...base }'],
    [
      `await fetch(${URL}, { body: await (await fetch(${URL})).text() });`,
      '.text(), signal: AbortSignal.timeout(10000) }',
    ],
  ])('%s', (before, after) => {
    expect(fixed(inFunction(before), TIMEOUTS).text()).toContain(after);
  });

  test('node:http takes its options before the callback', () => {
    const code = `import https from 'node:https';\n${inFunction(`https.get(${URL}, (response) => response.resume());`)}`;
    expect(fixed(code, TIMEOUTS).text()).toContain(
      `${URL}, { signal: AbortSignal.timeout(10000) }, (response)`,
    );
  });
});

describe('an existing signal keeps working', () => {
  test('one that is written out', () => {
    const code = inFunction(
      `const stop = new AbortController();\n  process.once('SIGTERM', () => stop.abort());\n  await fetch(${URL}, { signal: stop.signal });`,
    );
    expect(fixed(code, TIMEOUTS).text()).toContain('{ signal: withTimeout(stop.signal, 10000) }');
  });

  test("one in a wrapper's options", () => {
    const code = `function send(init?: RequestInit) {\n  return fetch(${URL}, init);\n}\n${inFunction("await send({ method: 'PUT' });")}`;
    expect(fixed(code, TIMEOUTS).text()).toContain('{ ...init, signal: withTimeout(init?.signal, 10000) }');
  });

  test('one that a Request carries', () => {
    const code = inFunction(`const request = new Request(${URL});\n  await fetch(request);`);
    expect(fixed(code, TIMEOUTS).text()).toContain('withTimeout(request.signal, 10000)');
  });
});

describe('the value', () => {
  test('is twice the configured p99', () => {
    const config = '{ "dependencies": { "pay": { "hosts": ["pay.example.com"], "p99Ms": 200 } } }';
    const made = fixed({ 'a.ts': inFunction(`await fetch(${URL});`), 'seawall.json': config }, TIMEOUTS);
    expect(made.text()).toContain('AbortSignal.timeout(400)');
  });

  test.each([
    [`return (await fetch(${URL})).body;`, 'timeout(600000)'],
    [`await fetch(${URL}, { method: 'POST', body: new FormData() });`, 'timeout(600000)'],
    [`return (await fetch(${URL})).arrayBuffer();`, 'timeout(600000)'],
    ["await fetch('https://llm.example.com/v1/chat/completions', { method: 'POST' });", 'timeout(180000)'],
    [`(await axios.get(${URL}, { responseType: 'stream' })).data.resume();`, 'timeout: 60000'],
  ])('is long or idle for %s', (body, value) => {
    expect(fixed(inFunction(body), TIMEOUTS).text()).toContain(value);
  });

  test('is long where a caller streams the response that is returned to it', () => {
    const code = `const open = () => fetch(${URL});\n${inFunction('return (await open()).body?.getReader();')}`;
    expect(fixed(code, TIMEOUTS).text()).toContain('timeout(600000)');
  });

  test.each([
    ['', 'missing'],
    [', { signal: AbortSignal.timeout(30000) }', 'too long'],
  ])("stays below the route's deadline%s when %s", (options) => {
    const route = `export const maxDuration = 5;\nexport async function GET() {\n  await fetch(${URL}${options});\n}\n`;
    const files = { 'app/api/route.ts': route, 'package.json': '{ "dependencies": { "next": "15.0.0" } }' };
    expect(fixed(files, TIMEOUTS).text('app/api/route.ts')).toContain('AbortSignal.timeout(4000)');
  });
});

describe('a timeout that does not work keeps its value', () => {
  test.each([
    [
      `await fetch(${URL}, { timeout: 750 } as RequestInit);`,
      `fetch(${URL}, { signal: AbortSignal.timeout(750) } as`,
    ],
    [`await axios.post(${URL}, { timeout: 750 });`, `axios.post(${URL}, { timeout: 750 }, { timeout: 750 })`],
    [
      `const stop = new AbortController();\n  setTimeout(() => stop.abort(), 750);\n  await fetch(${URL});`,
      '{ signal: stop.signal }',
    ],
    [
      `await Promise.race([fetch(${URL}), new Promise((_, reject) => setTimeout(reject, 750))]);`,
      'AbortSignal.timeout(1250)',
    ],
    [
      `const stop = new AbortController();\n  const timer = setTimeout(() => stop.abort(), 750);\n  try {\n    return fetch(${URL}, { signal: stop.signal });\n  } finally {\n    clearTimeout(timer);\n  }`,
      'return await fetch(',
    ],
    [
      `const stop = new AbortController();\n  const timer = setTimeout(() => stop.abort(), 750);\n  const response = await fetch(${URL}, { signal: stop.signal });\n  clearTimeout(timer);\n  return response.json();`,
      'withTimeout(stop.signal, 750)',
    ],
  ])('%s', (before, after) => {
    expect(fixed(inFunction(before), TIMEOUTS).text()).toContain(after);
  });

  test("a cockatiel policy's signal is passed on", () => {
    const code = `import { timeout, TimeoutStrategy } from 'cockatiel';\nconst policy = timeout(750, TimeoutStrategy.Aggressive);\n${inFunction(`await policy.execute(() => fetch(${URL}));`)}`;
    expect(fixed(code, TIMEOUTS).text()).toContain(`execute(({ signal }) => fetch(${URL}, { signal }))`);
  });

  test('a signal that was made once is made for each call', () => {
    const code = `const signal = AbortSignal.timeout(750);\n${inFunction(`await fetch(${URL}, { signal });`)}`;
    const text = fixed(code, TIMEOUTS).text();
    expect(text).toContain('const signal = () => AbortSignal.timeout(750);');
    expect(text).toContain('{ signal: signal() }');
  });

  test('a signal in shared options is overridden', () => {
    const code = `const init = { signal: AbortSignal.timeout(750) };\n${inFunction(`await fetch(${URL}, init);`)}`;
    expect(fixed(code, TIMEOUTS).text()).toContain('{ ...init, signal: AbortSignal.timeout(750) }');
  });
});

test('a caller that leaves a wrapper unbounded hands it a timeout', () => {
  const { before, after } = beforeAndAfter(`
 import axios from 'axios';
 const get = (path: string, options: { timeoutMs?: number } = {}) =>
   axios.get(\`https://pay.example.com/\${path}\`, { timeout: options.timeoutMs });
 export const quick = () => get('a', { timeoutMs: 50 });
-export const bare = () => get('b');
+export const bare = () => get('b', { timeoutMs: 10000 });
`);
  expect(fixed(before, TIMEOUTS).text()).toBe(after);
});

test('comments, commas, tabs and line ends are kept', () => {
  const { before, after } = beforeAndAfter(`
 export async function run() {\r
 \tawait fetch("https://pay.example.com", {\r
-\t\tmethod: "PUT" // replaces it\r
+\t\tmethod: "PUT", // replaces it\r
+\t\tsignal: AbortSignal.timeout(10000)\r
 \t})\r
 }\r
`);
  expect(fixed(before, TIMEOUTS).text()).toBe(after);
});

test('a file with a syntax error is left alone', () => {
  const made = fixable({ 'a.ts': `${inFunction(`await fetch(${URL});`)}const broken = {` });
  expect(made.withheld('Add a timeout')).toBe('its file has a syntax error');
});

test("a wrapper's parsed body does not make its call a stream", () => {
  const made = fixed(
    `async function send(url: string, init: RequestInit = {}) {
  return { body: await (await fetch(url, init)).json() };
}
export const a = () => send('https://a.example.com', { signal: AbortSignal.timeout(1) });
export const b = async () => (await send('https://a.example.com')).body;
`,
    TIMEOUTS,
  );
  expect(made.text()).toContain('AbortSignal.timeout(10000) })).body');
});
