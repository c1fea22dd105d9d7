import { describe, expect, test } from 'vitest';
import { fixable, fixed, TIMEOUTS, WRAP } from './support/fixing';

const URL = "'https://pay.example.com/a'";
const AXIOS = "import axios from 'axios';\n";

describe('a shared client', () => {
  const files = {
    'client.ts': `${AXIOS}export const api = axios.create({ baseURL: ${URL} });\n`,
    'a.ts':
      "import { api } from './client';\nexport const one = () => api.get('/1');\nexport const two = () => api.put('/2');\n",
  };

  test('gets one default, from the light bulb and in bulk', () => {
    const made = fixable(files);
    made.apply('Add a timeout');
    expect(made.text('client.ts')).toContain(`{ baseURL: ${URL}, timeout: 10000 }`);
    expect(made.text()).toBe(files['a.ts']);
    expect(fixed(files, TIMEOUTS).text('client.ts')).toBe(made.text('client.ts'));
  });

  test('leaves a slower call a value of its own', () => {
    const upload = "export const three = () => api.put('/3', new FormData());\n";
    const made = fixed({ ...files, 'a.ts': upload + files['a.ts'] }, TIMEOUTS);
    expect(made.calls('a.ts').map(({ holdMs }) => holdMs)).toEqual([600_000, 10_000, 10_000]);
    expect(made.text()).toContain(files['a.ts']);
  });

  test("whose base URL is chosen at run time has one policy, with that URL's host as the key", () => {
    const made = fixed(
      `${AXIOS}export class Tenant {
  private http;
  constructor(baseURL: string) {
    this.http = axios.create({ baseURL });
  }
  get = (path: string) => this.http.get(path);
  ping = () => this.http.head('/ping');
}
export const ping = (row: { url: string }) => new Tenant(row.url).ping();
export const get = () => new Tenant(${URL}).get('/a');
`,
      WRAP,
    );
    expect(made.text().match(/tenantPolicy\.run|key: hostOf\(this\.http\.defaults\.baseURL\)/g)).toHaveLength(
      4,
    );
  });
});

describe('a wrapper that several callers leave unbounded', () => {
  const callers = (bounded: string) =>
    `export const a = () => send('/a');\nexport const b = () => send('/b');\nexport const c = () => send('/c', ${bounded});\n`;
  const timer = (parameter: string) => `async function send(path: string, ${parameter}) {
  const stop = new AbortController();
  const clock = timeoutMs ? setTimeout(() => stop.abort(), timeoutMs) : undefined;
  try {
    return await (await fetch(${URL} + path, { signal: stop.signal })).json();
  } finally {
    clearTimeout(clock);
  }
}
`;

  test.each([
    [timer('timeoutMs?: number'), '45000', 'path: string, timeoutMs = 10000)'],
    [timer('{ timeoutMs }: { timeoutMs?: number } = {}'), '{ timeoutMs: 45000 }', '{ timeoutMs = 10000 }'],
    [
      `${AXIOS}const send = (path: string, options: { ms?: number } = {}) => axios.get(${URL} + path, { timeout: options.ms });\n`,
      '{ ms: 45000 }',
      'timeout: options.ms ?? 10000',
    ],
    [
      `const send = (path: string, init?: RequestInit) => fetch(${URL} + path, init);\n`,
      '{ signal: AbortSignal.timeout(45000) }',
      'signal: init?.signal ?? AbortSignal.timeout(10000)',
    ],
  ])("gets one default, and a caller's own timeout still wins: %#", (wrapper, bounded, expected) => {
    const made = fixable({ 'a.ts': wrapper + callers(bounded) });
    made.apply('Add a timeout');
    expect(made.text()).toContain(expected);
    expect(made.text()).toContain(callers(bounded));
    expect(made.rules()).not.toContain('missing-timeout');
    expect(fixed(wrapper + callers(bounded), TIMEOUTS).text()).toBe(made.text());
  });

  test('is handed its own option where one caller does', () => {
    const made = fixed(
      `${timer('timeoutMs?: number')}export const a = () => send('/a');\nexport const c = () => send('/c', 50);\n`,
      TIMEOUTS,
    );
    expect(made.text()).toContain("send('/a', 10000)");
  });
});

describe('fixes give the same result in any order', () => {
  const bodyOf = (made: ReturnType<typeof fixable>) =>
    [made.text(), made.text('resilience.ts')].map((text) => text.replaceAll(/[,\s]/g, ''));

  test.each([
    `export const run = () => fetch(${URL});\n`,
    `export const run = async () => (await fetch(${URL})).arrayBuffer();\nexport const other = () => fetch(${URL});\n`,
    `export const run = () => fetch(${URL}, { signal: AbortSignal.timeout(2000) });\nexport const other = () => fetch(${URL});\n`,
    `export const run = () => fetch(${URL}, { timeout: 750 } as RequestInit);\n`,
    `${AXIOS}export const run = () => axios.post(${URL});\n`,
    `${AXIOS}const api = axios.create({ baseURL: ${URL} });\nexport const a = () => api.get('/a');\nexport const b = () => api.get('/b');\n`,
    `const send = (init?: RequestInit) => fetch(${URL}, init);\nexport const run = () => send({ method: 'PUT' });\n`,
  ])('%j', (code) => {
    const timedFirst = fixed(code, TIMEOUTS);
    timedFirst.fix(WRAP);
    const wrapped = fixed(code, WRAP);
    expect(bodyOf(timedFirst)).toEqual(bodyOf(wrapped));
    expect(wrapped.rules()).toEqual([]);
  });

  test.each([
    ['Add only a circuit breaker', 'Add only a bulkhead', 'Add a timeout'],
    ['Add only a bulkhead', 'Add a timeout', 'Add only a circuit breaker'],
    ['Add a timeout', 'Add only a circuit breaker', 'Add only a bulkhead'],
  ])('%s, %s, %s', (...titles) => {
    const code = `export const run = () => fetch(${URL});\n`;
    const made = fixable({ 'a.ts': code });
    titles.forEach((title) => made.apply(title));
    const whole = fixed(code, WRAP);
    const lines = (each: typeof made) => each.text('resilience.ts').split('\n').sort();
    expect([bodyOf(made)[0], lines(made)]).toEqual([bodyOf(whole)[0], lines(whole)]);
  });
});

describe('code that the browser may run', () => {
  const read = `export const run = () => fetch(${URL});\nexport type Run = typeof run;\n`;

  test('is not shared by an import of its types alone', () => {
    const made = fixable({
      'a.ts': read,
      'b.ts': "export * from './a';\n",
      'page.tsx': "'use client';\nimport { type Run } from './a';\nexport type Page = Run;\n",
    });
    expect(made.withheld('Protect this call')).toBeUndefined();
  });

  test("is wrapped only in a page's server functions", () => {
    const files = (name: string) => ({
      'pages/a.tsx': `export const ${name} = () => fetch(${URL});\nexport const getStaticPaths = () => [];\n`,
    });
    expect(fixable(files('getServerSideProps')).withheld('Protect this call', 'pages/a.tsx')).toBeUndefined();
    expect(fixable(files('load')).withheld('Protect this call', 'pages/a.tsx')).toMatch(
      /sent to the browser/,
    );
  });
});
