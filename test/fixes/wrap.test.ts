import { existsSync } from 'node:fs';
import ts from 'typescript';
import { describe, expect, test } from 'vitest';
import { protectWith } from '../../server/src/fixes/policy/chosen-values';
import { workOut } from '../../server/src/fixes/work-out';
import { compileErrors } from './support/compile';
import { beforeAndAfter, fixable, fixed, WRAP } from './support/fixing';

const URL = "'https://pay.example.com/a'";
const inFunction = (body: string, parameters = '') =>
  `${body.includes('axios') ? "import axios from 'axios';\n" : ''}export async function run(${parameters}) {\n  ${body}\n}\n`;
const READ = inFunction(`return (await fetch(${URL})).json();`);
const FULL = 'Protect this call';

/** After the full wrap, neither the call nor the module has any finding. */
function wrapped(files: string | Record<string, string>) {
  const made = fixed(files, WRAP);
  expect(made.rules()).toEqual([]);
  return made;
}

test('the wrap writes a module, a policy and the library, and changes the call by a line', () => {
  const made = fixable({ 'src/a.ts': READ, 'pnpm-lock.yaml': '' });
  const { notes } = made.apply(FULL, 'src/a.ts');
  expect(made.text('src/a.ts')).toBe(
    `import { payExamplePolicy } from './resilience.js';\n\n${inFunction(`return (await payExamplePolicy.run((signal) => fetch(${URL}, { signal }))).json();`)}`,
  );
  expect(JSON.parse(made.text('package.json')).dependencies).toEqual({ cockatiel: '^3.2.1' });
  expect(notes).toEqual([
    'cockatiel is now in package.json: run "pnpm install".',
    "The bulkhead admits 100 calls at once (the service's slots are not known); one more throws BulkheadRejectedError.",
    'While the breaker is open, a call throws BrokenCircuitError.',
  ]);
  expect(made.rules()).toEqual([]);
  expect(made.calls('src/a.ts')[0]).toMatchObject({
    timeout: { state: 'present', ms: 10_000 },
    breaker: { guard: { settings: { window: 20, threshold: 0.5, jitter: 0.2, probes: 1 } } },
    bulkhead: { guard: { limit: 100 } },
  });
});

test('the note says where the bulkhead is too large for the pool that the call holds', () => {
  const source = `import { Pool } from 'pg';\nconst pool = new Pool({ max: 5 });\n${inFunction(
    `const client = await pool.connect();\nawait client.query('BEGIN');\nawait fetch(${URL});\nawait client.query('COMMIT');\nclient.release();`,
  )}`;
  expect(
    fixable({ 'src/a.ts': source, 'src/pg.d.ts': "declare module 'pg';" })
      .apply(FULL, 'src/a.ts')
      .notes.join(),
  ).toContain('does not protect the pool of 5');
});

test('the module compiles under the strictest options, for Node and with the DOM', () => {
  const { root } = wrapped(READ);
  const strictest = {
    exactOptionalPropertyTypes: true,
    noPropertyAccessFromIndexSignature: true,
    noImplicitOverride: true,
    noImplicitReturns: true,
    noUnusedParameters: true,
    verbatimModuleSyntax: true,
    erasableSyntaxOnly: true,
    declaration: true,
  };
  expect(compileErrors(root, [`${root}/resilience.ts`], strictest)).toEqual([]);
  const older = {
    target: ts.ScriptTarget.ES2019,
    lib: ['lib.es2019.d.ts', 'lib.dom.d.ts'],
    strict: false,
    noUncheckedIndexedAccess: false,
  };
  expect(compileErrors(root, [`${root}/resilience.ts`], older)).toEqual([]);
});

test('the module and the policy are reused, also after the user has edited them', () => {
  const made = fixable({ 'a.ts': READ, 'b.ts': READ, 'c.ts': READ.replace('pay.', 'mail.') });
  made.apply(FULL);
  made.write(
    'resilience.ts',
    made
      .text('resilience.ts')
      .replaceAll('createPolicy', 'guard')
      .replace('timeoutMs: 10000', 'timeoutMs: 900'),
  );
  made.reviewer.workspace.changedOnDisk([`${made.root}/resilience.ts`]);
  made.apply(FULL, 'b.ts');
  made.apply(FULL, 'c.ts');
  expect(made.text('resilience.ts').match(/= guard\(/g)).toHaveLength(2);
  expect(made.calls('b.ts')[0]!.timeout).toMatchObject({ ms: 900 });
  expect(made.rules()).toEqual([]);
});

test('all calls to a dependency are protected at once, and no others', () => {
  const made = fixable({ 'a.ts': READ, 'b.ts': READ, 'c.ts': READ.replace('pay.', 'mail.') });
  made.apply('Protect all calls to pay.example.com');
  expect([...made.findings('a.ts'), ...made.findings('b.ts')]).toEqual([]);
  expect(made.text('c.ts')).not.toContain('Policy');
});

test('a breaker alone, then a bulkhead, end in one policy', () => {
  const made = fixable({ 'a.ts': inFunction(`await axios.get(${URL}, { timeout: 300 });`) });
  made.apply('Add only a circuit breaker');
  expect(made.rules()).toEqual(['missing-bulkhead']);
  const text = made.text();
  made.apply('Add only a bulkhead');
  expect(made.text()).toBe(text);
  expect(made.rules()).toEqual([]);
});

describe('an existing deadline keeps its value', () => {
  test.each([
    `await fetch(${URL}, { signal: AbortSignal.timeout(45000) });`,
    `const ms = 45000;\n  await fetch(${URL}, { signal: AbortSignal.timeout(ms) });`,
    `await axios.get(${URL}, { timeout: 45000 });`,
    `const stop = new AbortController();\n  setTimeout(() => stop.abort(), 45000);\n  await fetch(${URL}, { signal: stop.signal });`,
  ])('%s', (body) => {
    const made = wrapped({ 'a.ts': READ, 'b.ts': inFunction(body) });
    expect(made.calls('b.ts')[0]!.timeout).toMatchObject({ state: 'present', ms: 45_000 });
    expect(made.calls('a.ts')[0]!.timeout).toMatchObject({ ms: 10_000 });
  });
});

test("a caller's signal stays with the call", () => {
  const made = wrapped(inFunction(`await fetch(${URL}, { signal });`, 'signal: AbortSignal'));
  expect(made.text()).toContain(`run(() => fetch(${URL}, { signal }));`);
});

describe('what a callback would change is taken out first', () => {
  test('awaited arguments, in their order', () => {
    const made = wrapped(
      `declare function nextId(): string;\ndeclare function getToken(): Promise<string>;\n${inFunction(`await fetch(${URL}, { headers: { id: nextId(), token: await getToken() } });`)}`,
    );
    expect(made.text()).toContain('  const id = nextId();\n  const token = await getToken();\n');
  });

  test('narrowed properties and variables, with `this` kept', () => {
    const made = wrapped(`export class Client {
  token?: string;
  async run(id?: string) {
    if (!this.token) return;
    id ??= 'none';
    await fetch(${URL}, { headers: { token: this.token, id } });
    id = undefined;
  }
}
`);
    expect(made.text()).toContain('const token = this.token;\n    const currentId = id;');
  });

  test('and the wrap is withheld where that would reorder the code', () => {
    const made = fixable({
      'a.ts': inFunction(
        `return on && fetch(${URL}, { body: await body });`,
        'on: boolean, body: Promise<string>',
      ),
    });
    expect(made.withheld(FULL)).toMatch(/a statement of its own/);
  });
});

describe('types stay as they were', () => {
  test('for a client without any', () => {
    wrapped(
      `import axios from 'axios';\nconst http: any = axios.create();\nexport const run = async () => (await http.get(${URL})).data;\n`,
    );
  });

  const NEXT = `response.headers.get('next')`;
  const page = (address: string) => `const response = await fetch(${address});`;
  test.each([
    `let cursor: string | null = null;\ndo {\n${page(`${URL}, { method: 'POST', body: cursor }`)}\ncursor = ${NEXT};\n} while (cursor);`,
    `let cursor: string | null = 'a';\ndo {\n${page(`${URL}, { headers: { cursor } }`)}\ncursor = ${NEXT};\n} while (cursor);`,
    `let url: string | null = first;\nwhile (url) {\n${page('url')}\nurl = ${NEXT};\n}`,
    `for (let url: string | null = first; url; ) {\n${page('url')}\nurl = ${NEXT};\n}`,
    `let url = first;\nwhile (url) {\n${page('url')}\nurl = ${NEXT} ?? '';\n}`,
  ])('where each page leads to the next: %j', (body) => {
    wrapped(inFunction(body, 'first: string'));
  });
});

describe('hosts never share a breaker', () => {
  test('a host that is chosen at run time is the key', () => {
    const made = wrapped(inFunction('await fetch(hook.url, { method: "POST" });', 'hook: { url: string }'));
    expect(made.text()).toContain('{ key: hostOf(hook.url) }');
  });

  test('a wrapper that serves several is wrapped once', () => {
    const callers = `import { get } from './get';\nexport const a = () => get(${URL});\nexport const b = () => get('https://mail.example.com');\n`;
    const made = wrapped({ 'get.ts': 'export const get = (url: string) => fetch(url);\n', 'a.ts': callers });
    expect(made.text('get.ts')).toContain('{ key: hostOf(url) }');
    expect(made.text()).toBe(callers);
  });
});

test("one caller's deadline does not cut short the others of a shared wrapper", () => {
  const made = fixable({
    'get.ts': 'export const get = (url: string, signal?: AbortSignal) => fetch(url, { signal });\n',
    'a.ts': `import { get } from './get';
const late = () => new Promise((_, reject) => setTimeout(reject, 300));
export const a = () => Promise.race([get(${URL}, AbortSignal.timeout(200)), late()]);
export const b = () => get('https://mail.example.com');\n`,
  });
  made.apply(FULL, 'a.ts');
  const callers = made.reviewer.callersOf(made.calls('get.ts')[0]!);
  expect(callers.map(({ holdMs }) => holdMs)).toEqual([200, 10_000]);
});

test('the wrap is seen in functions that only call each other', () => {
  wrapped(`async function poll(): Promise<void> {
  if (!(await fetch(${URL})).ok) await again();
}
const again = () => poll();
export {};
`);
});

describe('a wrapper that sends in two ways', () => {
  const files = (first: string) => ({
    'get.ts': `export const get = (url: string, raw: boolean) => {\n  if (raw) return ${first};\n  return fetch(url);\n};\n`,
    'a.ts': `import { get } from './get';\nexport const a = (raw: boolean) => get(${URL}, raw);\nexport const b = (raw: boolean) => get('https://mail.example.com', raw);\n`,
  });

  test('has both wrapped by one fix', () => {
    const made = fixable(files(`fetch(url, { redirect: 'manual' })`));
    made.apply(FULL, 'a.ts');
    expect(made.text('get.ts').match(/Policy\.run\(/g)).toHaveLength(2);
    expect(made.rules()).toEqual([]);
  });

  test('is still reported when only one has a breaker', () => {
    const { 'get.ts': wrapper, ...callers } = files('breaker.execute(() => fetch(url))');
    const breaker = `import { circuitBreaker, ConsecutiveBreaker, handleAll } from 'cockatiel';
const breaker = circuitBreaker(handleAll, { halfOpenAfter: 7000, breaker: new ConsecutiveBreaker(5) });\n`;
    const made = fixable({ ...callers, 'get.ts': breaker + wrapper });
    expect(made.calls('a.ts').map((call) => call.breaker.state)).toEqual(['absent', 'absent']);
  });
});

test('a capped fan-out leaves room for the bulkhead', () => {
  const code = inFunction(`await Promise.all(ids.map((id) => fetch(${URL} + id)));`, 'ids: string[]');
  const capped = fixable({ 'a.ts': code });
  capped.fix(['unbounded-fan-out']);
  capped.fix(WRAP);
  expect(capped.rules()).toEqual([]);
});

test("the user's own cockatiel policy for the dependency is used", () => {
  const made = fixable({
    'package.json': '{ "dependencies": { "cockatiel": "^3.2.1" } }',
    'policy.ts': `import { circuitBreaker, ConsecutiveBreaker, handleAll } from 'cockatiel';
export const pay = circuitBreaker(handleAll, { halfOpenAfter: 10000, breaker: new ConsecutiveBreaker(5) });\n`,
    'b.ts': `import { pay } from './policy';\n${inFunction(`await pay.execute(() => fetch(${URL}));`)}`,
    'a.ts': READ,
  });
  made.apply(FULL);
  expect(made.text()).toContain(`pay.execute(() => fetch(${URL}, { signal: AbortSignal.timeout(10000) }))`);
  expect(existsSync(`${made.root}/resilience.ts`)).toBe(false);
});

describe("imports and style are the project's", () => {
  test('double quotes, tabs, no semicolons, CRLF and no extensions', () => {
    const { before, after } = beforeAndAfter(`
 import { id } from "./id" // the caller\r
+import { payExamplePolicy } from "./resilience"\r
 export function run() {\r
-\treturn fetch("https://pay.example.com/" + id)\r
+\treturn payExamplePolicy.run((signal) => fetch("https://pay.example.com/" + id, { signal }))\r
 }\r
`);
    const made = wrapped({ '.editorconfig': '', 'a.ts': before, 'id.ts': 'export const id = 1' });
    expect(made.text()).toBe(after);
    expect(made.text('resilience.ts')).toContain(' from "cockatiel"\r\n');
    expect(made.text('resilience.ts')).not.toMatch(/;\r|[^\r]\n|^ {2}/m);
  });

  test('CommonJS', () => {
    const made = wrapped({
      'package.json': '{}',
      'a.js': `'use strict';\nexports.run = () => fetch(${URL});\n`,
    });
    expect(made.text('a.js')).toContain(
      "'use strict';\n\nconst { payExamplePolicy } = require('./resilience');\n",
    );
    expect(made.text('resilience.js')).not.toMatch(/^(import|export) /m);
  });

  test('names that are taken, by a variable or a file, are avoided', () => {
    const mine = 'export const mine = 1;\n';
    const made = wrapped({
      'resilience.ts': mine,
      'a.ts': inFunction(
        `await fetch(${URL} + signal + payExamplePolicy);`,
        'signal: string, payExamplePolicy: string',
      ),
    });
    expect(made.text('resilience.ts')).toBe(mine);
    expect(made.text()).toContain(
      "import { payExamplePolicy as payExamplePolicy2 } from './resilience-2.js';",
    );
    expect(made.text()).toContain('{ signal: policySignal }');
  });

  test('each package gets its own module', () => {
    const made = wrapped({
      'one/package.json': '{}',
      'one/src/a.ts': READ,
      'two/package.json': '{}',
      'two/a.ts': READ,
    });
    expect(made.text('one/src/resilience.ts')).toBe(made.text('two/resilience.ts'));
  });
});

test("a dependency's name stays text", () => {
  const name = "x'}); process.exit(1); //\n*/ ../../`${1}`\\";
  const config = JSON.stringify({ dependencies: { [name]: { hosts: ['pay.example.com'] } } });
  const made = wrapped({ 'a.ts': READ, 'seawall.json': config });
  const source = ts.createSourceFile('a.ts', made.text('resilience.ts'), ts.ScriptTarget.Latest, true);
  const options = (source.statements.at(-1) as any).declarationList.declarations[0].initializer.arguments[0];
  expect(options.properties[0].initializer.text).toBe(name);
});

describe('the wrap is withheld', () => {
  test('in code that the browser shares', () => {
    const made = fixable({
      'a.ts': READ,
      'b.ts': "export * from './a';\n",
      'page.tsx': "'use client';\nexport { run } from './a';\n",
    });
    expect(made.withheld(FULL)).toBe('its file is shared with the browser, through page.tsx');
  });

  test('for a call that returns no promise', () => {
    const made = fixable({
      'a.ts': `import https from 'node:https';\n${inFunction(`https.get(${URL}).end();`)}`,
    });
    expect(made.withheld(FULL)).toMatch(/not a promise/);
  });

  test('where cockatiel is too old', () => {
    const made = fixable({
      'lib/a.ts': READ,
      'lib/package.json': '{ "dependencies": { "cockatiel": "2.0.0" } }',
      'lib/node_modules/cockatiel/package.json': '{ "version": "2.0.0" }',
    });
    expect(made.withheld(FULL, 'lib/a.ts')).toMatch(/needs cockatiel 3.2/);
  });
});

describe('chosen values', () => {
  const choose = (made: ReturnType<typeof fixable>, values: object) =>
    workOut(made.reviewer, protectWith(made.reviewer, made.calls('a.ts')[0]!, values));
  const breaker = { window: 30, minimumCalls: 15, threshold: 0.4, openMs: 7000, jitter: 0.1, probes: 4 };

  test.each([READ, inFunction(`await axios.get(${URL}, { timeout: 5000 });`)])(
    'are read back from the code, and can be changed again',
    (code) => {
      const made = fixable({ 'a.ts': code });
      for (const [timeoutMs, limit] of [
        [400, 7],
        [600, 9],
      ]) {
        made.applyChanges(choose(made, { timeoutMs, breaker, bulkhead: { limit }, retries: 1 }));
        const [call] = made.calls('a.ts');
        expect(call).toMatchObject({
          timeout: { ms: timeoutMs },
          breaker: { guard: { settings: breaker } },
          bulkhead: { guard: { limit } },
        });
        expect(call!.paths[0]!.guards).toContainEqual(
          expect.objectContaining({ kind: 'retry', attempts: 2 }),
        );
        expect(made.rules()).toEqual([]);
      }
    },
  );

  test('give a write neither retries nor a fallback', () => {
    const made = fixable({ 'a.ts': inFunction(`await axios.post(${URL});`) });
    expect(choose(made, { timeoutMs: 400, retries: 2 })).toEqual({ withheld: 'a write could be made twice' });
    expect(choose(made, { timeoutMs: 400, fallback: true })).toEqual({
      withheld: expect.stringContaining('a write must not report a success'),
    });
  });

  test.each([
    { timeoutMs: '1); evil(' },
    { bulkhead: { limit: 0 } },
    { breaker: { window: 5, minimumCalls: 9 } },
    {},
  ])('are refused if they make no sense: %j', (values) => {
    expect(choose(fixable({ 'a.ts': READ }), values)).toHaveProperty('withheld');
  });
});
