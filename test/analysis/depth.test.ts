import { describe, expect, test } from 'vitest';
import { lines, reviewOf } from './generated';

// These inputs are far deeper or wider than real code. Where their paths multiply, a search of every path would
// never finish.

const AXIOS = `import axios from 'axios';\n`;
const URL = `'https://h.example.com/a'`;
const APP = `import express from 'express';\nconst app = express();\n`;
const BREAKER = `import { circuitBreaker, ConsecutiveBreaker, handleAll } from 'cockatiel';
const breaker = circuitBreaker(handleAll, { halfOpenAfter: 10_000, breaker: new ConsecutiveBreaker(5) });\n`;

/** The one call of a project, which no limit may have touched. */
function onlyCall(files: string | Record<string, string>) {
  const { calls, limits } = reviewOf(files);
  expect(limits).toEqual([]);
  expect(calls).toHaveLength(1);
  return calls[0]!;
}

describe('a client is found', () => {
  const handedDown = (depth: number) =>
    `${AXIOS}export const start = () => f0(axios);
    ${lines(depth, (i) => `function f${i}(client) { return f${i + 1}(client); }`)}
    function f${depth}(client) { return client.get(${URL}); }`;
  const diamond = (declare: (name: string, bases: string[]) => string) =>
    `import type { AxiosInstance } from 'axios';
    interface I0 { http: AxiosInstance }
    ${lines(60, (i) => declare(`A${i}`, [`I${i}`]) + declare(`B${i}`, [`I${i}`]) + declare(`I${i + 1}`, [`A${i}`, `B${i}`]))}
    export const go = (d: I60) => d.http.get(${URL});`;
  const USE = `import { http } from './m0';\nexport const go = () => http.get(${URL});`;
  const CLIENT = `${AXIOS}export const http = axios.create();`;
  const modules = (count: number, text: (index: number) => string) =>
    Object.fromEntries(Array.from({ length: count }, (_, i) => [`m${i}.ts`, text(i)]));

  test.each(
    Object.entries({
      'handed down six functions': handedDown(6),
      'handed down 400 functions': handedDown(400),
      'behind 3,000 aliases': `${AXIOS}const a0 = axios;
        ${lines(3000, (i) => `const a${i + 1} = a${i};`)}
        export const go = () => a3000.get(${URL});`,
      'behind 60 factories': `${AXIOS}const f0 = () => axios.create();
        ${lines(60, (i) => `const f${i + 1} = () => f${i}();`)}
        export const go = () => f60().get(${URL});`,
      'in a field 200 classes up': `${AXIOS}class C0 { http = axios.create(); }
        ${lines(200, (i) => `class C${i + 1} extends C${i} {}`)}
        export const go = () => new C200().http.get(${URL});`,
      'in the last of 300 entries of a table': `${AXIOS}const table = {
        ${lines(300, (i) => `k${i}: { http: ${i === 299 ? 'axios' : 'undefined'} },`)} };
        export const go = (key) => table[key].http.get(${URL});`,
      'through a diamond of interfaces': diamond((name, bases) => `interface ${name} extends ${bases} {}`),
      'through a diamond of intersections': diamond(
        (name, bases) => `type ${name} = ${bases.join('&')} & {};`,
      ),
      'through a diamond of unions': diamond((name, bases) => `type ${name} = ${bases.join('|')};`),
      'behind a barrel of 12,000 lines': {
        'a.ts': USE,
        'm0.ts': `${lines(12_000, (i) => `export * from './parts/m${i % 100}';`)}\nexport * from './client';`,
        ...Object.fromEntries(
          Array.from({ length: 100 }, (_, i) => [`parts/m${i}.ts`, `export const http${i} = 1;`]),
        ),
        'client.ts': CLIENT,
      },
      'behind 500 files that export all': {
        'a.ts': USE,
        ...modules(501, (i) => (i < 500 ? `export * from './m${i + 1}';` : CLIENT)),
      },
      'behind 500 files that export it by name': {
        'a.ts': USE,
        ...modules(501, (i) => (i < 500 ? `export { http } from './m${i + 1}';` : CLIENT)),
      },
    }),
  )('%s', { timeout: 120_000 }, (_, files) => {
    expect(onlyCall(files)).toMatchObject({
      client: 'axios',
      dependency: { name: 'h.example.com' },
    });
  });
});

describe('options are read', () => {
  const through = (depth: number, step: (previous: string) => string) =>
    `${AXIOS}const o0 = { timeout: 1500 };
    ${lines(depth, (i) => `const o${i + 1} = ${step(`o${i}`)};`)}
    export const go = () => axios.get(${URL}, o${depth});`;

  test.each(
    Object.entries({
      '1,000 nested spreads': through(1000, (o) => `{ ...${o} }`),
      'a diamond of spreads': through(60, (o) => `{ ...(x ? ${o} : { ...${o} }), a: 1 }`),
      'a diamond of merges': through(60, (o) => `Object.assign({}, x ? ${o} : Object.assign({}, ${o}))`),
    }),
  )('through %s', (_, code) => {
    expect(onlyCall(code).timeout).toMatchObject({ state: 'present', ms: 1500 });
  });

  test.each([
    ['statements', (next: string) => `await ${next}(options); await ${next}({ ...options });`],
    ['branches', (next: string) => `return x ? ${next}(options) : ${next}({ ...options });`],
  ])('through 60 functions that each call the next twice, in %s', (_, body) => {
    const code = (options: string) =>
      `${AXIOS}export const start = () => f0(${options});
      ${lines(60, (i) => `async function f${i}(options) { ${body(`f${i + 1}`)} }`)}
      function f60(options) { return axios.get(${URL}, options); }`;
    expect(onlyCall(code('{}')).timeout.state).toBe('absent');
    expect(reviewOf(code('{ timeout: 1500 }')).rules).not.toContain('missing-timeout');
  });

  test('through 40 joined signals', () => {
    const call = onlyCall(`export function go() { const s0 = AbortSignal.timeout(1500);
      ${lines(40, (i) => `const s${i + 1} = AbortSignal.any([s${i}, AbortSignal.any([s${i}])]);`)}
      return fetch(${URL}, { signal: s40 }); }`);
    expect(call.timeout).toMatchObject({ state: 'present', ms: 1500 });
  });
});

describe('an address keeps its host', () => {
  test.each([
    [20, 'if (o.k) url += `&k=${o.k}`;'],
    [200, 'if (o.k) url += `&k=${o.k}`;'],
    [200, "if (o.k) url += '&k=1';"],
    [200, "if (o.k) url = url + '&k=' + o.k;"],
    [100, 'url = o.k ? `${url}&k=${o.k}` : url;'],
    [200, 'url = o.k ? `${url}&a` : `${url}&b`;'],
    [300, 'url += o.k;'],
    [60, 'url = url + url;'],
    [60, 'url = `${url}${o.k}${url}`;'],
    [60, 'if (o.k) url = new URL(url).toString();'],
  ])('after %i times %s', (count, statement) => {
    const call = onlyCall(`export function search(o) { let url = 'https://h.example.com/search?q=1';
      ${lines(count, () => statement)}
      return fetch(url); }`);
    expect(call.dependency).toMatchObject({ name: 'h.example.com', hostVaries: false });
    expect(call.request.path).toBe('/search');
  });
});

describe('callers are followed', () => {
  test.each([7, 60])('to the one that sets no timeout, through a wrapper %i deep', (depth) => {
    const { calls, findings, limits } = reviewOf(`${AXIOS}export const bounded = () => w0({ timeout: 1500 });
      export const unbounded = () => w0({});
      ${lines(depth, (i) => `function w${i}(options) { return w${i + 1}(options); }`)}
      function w${depth}(options) { return axios.get(${URL}, options); }`);
    expect(limits).toEqual([]);
    expect(calls.map(({ timeout }) => timeout.state)).toEqual(['present', 'absent', 'unknown']);
    expect(findings.filter(({ rule }) => rule === 'missing-timeout').map(({ line }) => line)).toEqual([3]);
  });

  test.each([
    [1490, 'each runs the breaker', (i: number) => `app.get('/r${i}', () => breaker.execute(() => load()));`],
    [1490, 'each hands it to a helper', (i: number) => `app.get('/r${i}', () => guarded(load));`],
  ])('to %i routes, where %s', { timeout: 60_000 }, (count, _, route) => {
    const call = onlyCall(`${APP}${BREAKER}const load = () => fetch(${URL});
      const guarded = (work) => breaker.execute(() => work());
      ${lines(count, route)}`);
    expect(call.breaker.state).toBe('present');
    expect(call.paths.filter(({ entry }) => entry?.kind === 'route')).toHaveLength(count);
  });

  test.each([36, 200])('from each of %i providers in a registry to its route', (count) => {
    const { calls, limits } = reviewOf(`${APP}
      ${lines(count, (i) => `class P${i} { send() { return fetch('https://p${i}.example.com/'); } }`)}
      const registry = { ${lines(count, (i) => `p${i}: new P${i}(),`)} };
      app.post('/send', (req) => registry[req.body.provider].send());`);
    expect(limits).toEqual([]);
    expect(calls.map(({ paths }) => paths[0]?.entry?.name)).toEqual(Array(count).fill('POST /send'));
  });

  test('to a route under ten routers', () => {
    const call = onlyCall(`${APP}${lines(10, (i) => `const r${i} = express.Router();`)}
      app.use('/0', r0);
      ${lines(9, (i) => `r${i}.use('/${i + 1}', r${i + 1});`)}
      r9.get('/end', () => fetch(${URL}));`);
    expect(call.paths[0]?.entry?.name).toBe('GET /0/1/2/3/4/5/6/7/8/9/end');
  });

  test('to the last of 100 routes in one chain', () => {
    const call = onlyCall(
      `${APP}app${lines(99, (i) => `.get('/${i}', other)`)}.get('/end', () => fetch(${URL}));`,
    );
    expect(call.paths[0]?.entry?.name).toBe('GET /end');
  });
});

describe('a rule sees through 30 steps', () => {
  const chain = (last: string) =>
    `${lines(30, (i) => `function f${i}(x) { return f${i + 1}(x); }`)}\nfunction f30(x) { ${last} }\n`;
  const aliases = (first: string) => `const a0 = ${first};${lines(30, (i) => `const a${i + 1} = a${i};`)}`;
  const rulesOf = (code: string) => reviewOf(code).rules;

  test('to the size of a list', () => {
    const code = (list: string) =>
      `export function go(ids) { ${aliases(list)} return Promise.all(a30.map(() => fetch(${URL}))); }`;
    expect(rulesOf(code('ids'))).toContain('unbounded-fan-out');
    expect(rulesOf(code('ids.slice(0, 5)'))).not.toContain('unbounded-fan-out');
  });

  test('to the timer that aborts a call', () => {
    const call = onlyCall(`export function go() { const controller = new AbortController();
      ${chain('controller.abort();')} setTimeout(() => f0(), 1500);
      return fetch(${URL}, { signal: controller.signal }); }`);
    expect(call.timeout).toMatchObject({ state: 'present', ms: 1500 });
  });

  test('to the timer of a race', () => {
    const call = onlyCall(`${chain('return new Promise((_, reject) => setTimeout(reject, x));')}
      export function go() { ${aliases(`fetch(${URL})`)} return Promise.race([a30, f0(1500)]); }`);
    expect(call.timeout).toMatchObject({ state: 'ineffective', flaw: 'race', ms: 1500 });
  });

  test('to the caller that reads a body', () => {
    const code = `${chain(`const controller = new AbortController();
      const timer = setTimeout(() => controller.abort(), 1500);
      return fetch(${URL}, { signal: controller.signal }).finally(() => clearTimeout(timer));`)}
      ${lines(30, (i) => `export const head${i} = async () => (await f0()).status;`)}
      export const go = async () => (await f0()).json();`;
    expect(rulesOf(code)).toContain('untimed-body');
  });

  test('to the listener that ends a request', () => {
    const call = onlyCall(`import https from 'node:https';
      export function go() { const request = https.get(${URL}, { timeout: 1500 });
      ${chain('request.destroy();')} request.on('timeout', () => f0()); }`);
    expect(call.timeout.state).toBe('present');
  });

  test('to the request that builds a breaker', () => {
    const code = `${APP}import CircuitBreaker from 'opossum';
      ${chain(`return new CircuitBreaker(() => fetch(${URL}));`)} app.get('/a', () => f0().fire());`;
    expect(rulesOf(code)).toContain('breaker-per-call');
  });

  test('to the breaker in a composed policy', () => {
    const call = onlyCall(`${BREAKER}import { wrap } from 'cockatiel'; const p0 = breaker;
      ${lines(30, (i) => `const p${i + 1} = wrap(p${i}, p${i});`)}
      export const go = () => p30.execute(() => fetch(${URL}));`);
    expect(call.breaker.state).toBe('present');
  });
});

describe('the policy marker', () => {
  const CALL = `export const rates = () => fetch(${URL});`;

  test.each([
    `// TODO: move this behind the module that carries the @seawall-policy marker.\n${CALL}`,
    `/** Not the module with the @seawall-policy marker. */\nexport function rates(options) { return fetch(${URL}); }`,
    `// @seawall-policy\n${CALL}`,
    `/** @seawall-policy-like */\nexport function rates(options) { return fetch(${URL}); }`,
    `const marker = '@seawall-policy v2';\n${CALL}`,
    `${CALL}\n/** @seawall-policy v2 */`,
  ])('hides no call in %j', (code) => {
    expect(reviewOf(code).rules).toContain('missing-timeout');
  });
});
