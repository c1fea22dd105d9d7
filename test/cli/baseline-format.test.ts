import { readFileSync, rmSync } from 'node:fs';
import { format } from 'prettier';
import { describe, expect, test } from 'vitest';
import { entriesFor } from '../../server/src/rules/baseline';
import { RULE_IDS } from '../../server/src/rules/all-rules';
import { formatBaseline, parseBaseline } from '../../server/src/workspace/config/baseline-file';
import { seawall } from '../support/cli';
import { project } from '../support/project';
import { check, UNBOUNDED } from './support';

const NAME = 'seawall-baseline.json';
/** The baseline and the fingerprints there were written by release 0.1.0. */
const released = (name: string) => readFileSync(`${__dirname}/fixtures/baseline-1/${name}`, 'utf8');
const SHOP = released('shop.ts');
const stored = (root: string) => JSON.parse(readFileSync(`${root}/${NAME}`, 'utf8'));

/** What is reported in `after`, with a baseline of `before`, each as `line rule`. */
function reported(before: string, after: string, config = '{}') {
  const old = project({ 'a.ts': before });
  const entries = entriesFor(old.findings('a.ts'), old.reviewer.workspace);
  expect(entries).not.toEqual([]);
  const baseline = formatBaseline({
    rules: RULE_IDS,
    files: new Map([['a.ts', entries]]),
  });
  const now = project({ 'a.ts': after, [NAME]: baseline, 'seawall.json': config });
  return now.findings('a.ts').map(({ line, rule }) => `${line} ${rule}`);
}

describe('version 2', () => {
  const HEAD =
    "import axios from 'axios'; const base = 'https://a.example.com', at = (path) => base + path;\n";
  const long = 'x'.repeat(300);
  test.each([
    ['fetch(`${base}/users/${id}`)', 'fetch(`${base}/orders/${id}`)'],
    ["fetch(at('/users'))", "fetch(at('/orders'))"],
    ["fetch(new URL('/users', base))", "fetch(new URL('/orders', base))"],
    ["axios({ url: base + '/users' })", "axios({ url: base + '/orders' })"],
    ['fetch(base)', "fetch(base, { method: 'DELETE' })"],
    ["fetch(base + '/?ids=1,2')", "fetch(base + '/?ids=1,3')"],
    ["fetch(base + '/a b')", "fetch(base + '/ab')"],
    ["fetch(base\n + '/users')", "fetch(base\n + '/orders')"],
    [`fetch(base + '/${long}/users')`, `fetch(base + '/${long}/orders')`],
  ])('tells pair %# apart', (old, added) => {
    const code = (...calls: string[]) =>
      `${HEAD}export async function load(id) {\n${calls.map((call) => `await ${call};\n`).join('')}}\n`;
    expect(reported(code(old), code(added))).toEqual(['3 missing-timeout']);
    expect(reported(code(old), code(added, old))).toEqual(['3 missing-timeout']);
  });

  test('tells equal calls apart by their function or route, and follows a renamed one', () => {
    const route = (name: string, body = 'fetch(base)') => `app.get('/${name}', () => ${body});\n`;
    const method = (name: string, body = 'fetch(base)') =>
      `export class ${name} { run() { return ${body}; } }\n`;
    for (const holder of [route, method]) {
      const before = HEAD + holder('Old');
      expect(reported(before, HEAD + holder('New') + holder('Old'))).toEqual(['2 missing-timeout']);
      expect(reported(before, HEAD + holder('New') + holder('Old', '0'))).toEqual(['2 missing-timeout']);
      expect(reported(before, HEAD + holder('Renamed'))).toEqual([]);
    }
  });

  test('tells fan-outs apart by what they await, whatever else their callbacks do', () => {
    const code = (path: string, extra = '') =>
      `export const all = (ids) => Promise.all(ids.map(async (id) => { ${extra}
        return fetch('https://a.example.com/${path}', { signal: AbortSignal.timeout(900) }); }));`;
    expect(reported(code('a'), code('b'))).toEqual(['1 unbounded-fan-out']);
    expect(reported(code('a'), code('a', 'console.log(id);'))).toEqual([]);
    expect(reported(code('a'), code('a').replace('{ signal', '{ body: id, signal'))).toEqual([]);
  });

  test('tells dependencies apart, and follows one that loses its first call or gets a name', () => {
    const call = (url: string) => `await fetch('https://${url}', { signal: AbortSignal.timeout(900) });\n`;
    const code = (...urls: string[]) => `export async function load() {\n${urls.map(call).join('')}}`;
    const before = code('a.example.com/1', 'a.example.com/2');
    expect(reported(before, code('b.example.com'))).toEqual(['2 missing-breaker', '2 missing-bulkhead']);
    expect(reported(before, code('a.example.com/2'))).toEqual([]);
    const named = '{ "dependencies": { "shop": { "hosts": ["a.example.com"] } } }';
    expect(reported(before, code('a.example.com/0', 'a.example.com/1'), named)).toEqual([]);
  });

  test('survives any formatting, comments, types and new headers', async () => {
    const before = `${SHOP}export const query = (id) => axios.post(base, { 'body': gql\`query{user{id,name}}\`, id: id, n: 1.50 });\n`;
    const style = {
      printWidth: 20,
      useTabs: true,
      semi: false,
      arrowParens: 'avoid',
      endOfLine: 'crlf',
    } as const;
    const edited = before
      .replace('axios.get<number>(', 'axios.get(/* why */ ')
      .replace("'POST' }", "'POST' as const, headers: { a: 'b' } }");
    expect(
      reported(before, `\uFEFF\r\n\r\n${await format(edited, { parser: 'typescript', ...style })}`),
    ).toEqual([]);
  });

  test("survives Seawall's own fixes", () => {
    const { root } = project({ 'shop.ts': SHOP, 'package.json': '{}' });
    seawall(root, 'baseline');
    for (const rule of ['missing-timeout', 'missing-breaker']) {
      expect(seawall(root, 'fix', '--no-baseline', '--rule', rule).stdout).toContain('changed shop.ts');
      expect(check(root).all).toEqual([]);
    }
  });
});

describe('a rule that is newer than the baseline', () => {
  function withOlderBaseline() {
    const made = project({ 'a.ts': UNBOUNDED, 'b.ts': UNBOUNDED, 'package.json': '{}' });
    const rules = RULE_IDS.filter((rule) => rule !== 'missing-timeout');
    made.write(NAME, JSON.stringify({ version: 2, rules, files: {} }));
    return made;
  }

  test('is reported in each format, and fails no build', () => {
    const { root } = withOlderBaseline();
    const { status, findings } = check(root);
    expect(status).toBe(0);
    expect(findings[0]).toMatchObject({
      rule: 'missing-timeout',
      severity: 'warning',
      newerThanBaseline: true,
    });
    expect(seawall(root, 'check').stdout).toMatch(/Newer than the baseline, .*: missing-timeout\./);
    const [result] = JSON.parse(seawall(root, 'check', '--format', 'sarif').stdout).runs[0].results;
    expect(result).toMatchObject({ ruleId: 'missing-timeout', level: 'note' });
    expect(check(root, '--no-baseline').status).toBe(1);
    expect(check(root, '--fail-on', 'information').status).toBe(1);
  });

  test('counts once the whole baseline has been written again', () => {
    const { root, write } = withOlderBaseline();
    for (const part of ['--prune', 'a.ts']) {
      seawall(root, 'baseline', part);
      expect(check(root)).toMatchObject({ status: 0, untimed: expect.arrayContaining(['b.ts']) });
    }
    seawall(root, 'baseline');
    write('c.ts', UNBOUNDED);
    expect(check(root)).toMatchObject({ status: 1, untimed: ['c.ts'] });
  });
});

test("a later release's rule keeps its entries", () => {
  const entry = { rule: 'from-the-future', code: 'fetch()', count: 1 };
  const baseline = { version: 2, rules: [entry.rule], files: { 'a.ts': [entry] } };
  const { root } = project({ 'a.ts': UNBOUNDED, [NAME]: JSON.stringify(baseline) });
  seawall(root, 'baseline');
  expect(stored(root).rules).toContain(entry.rule);
  expect(stored(root).files['a.ts']).toContainEqual(entry);
});

describe('version 1', () => {
  const files = { 'shop.ts': SHOP, [NAME]: released(NAME), 'package.json': '{}' };

  test('accepts what it accepted, and no more', () => {
    const { root, write } = project(files);
    expect(check(root)).toMatchObject({ status: 0, all: [] });
    write('shop.ts', SHOP.replace('/orders/', '/carts/'));
    expect(check(root)).toMatchObject({ status: 0, all: [] });
    write('shop.ts', `${SHOP}export const cart = () => fetch(\`\${base}/cart\`);\n`);
    expect(check(root)).toMatchObject({ status: 1, all: ['shop.ts:17:27 missing-timeout warning'] });
    expect(readFileSync(`${root}/${NAME}`, 'utf8')).toBe(released(NAME));
  });

  test('knows the 24 rules of its release', () => {
    const { rules } = parseBaseline(NAME, released(NAME));
    expect(new Set(rules).size).toBe(24);
    expect(RULE_IDS).toEqual(expect.arrayContaining([...rules]));
  });

  test('keeps the entries of files that are not reviewed, and pruning brings them to version 2', () => {
    const { root, write } = project({ ...files, 'b.ts': UNBOUNDED });
    seawall(root, 'baseline', 'b.ts');
    expect(stored(root)).toMatchObject({ version: 2, files: JSON.parse(released(NAME)).files });
    expect(check(root).all).toEqual([]);
    seawall(root, 'baseline', '--prune');
    write('shop.ts', SHOP.replace('/orders/', '/carts/'));
    expect(check(root).all).toEqual(['shop.ts:7:38 missing-timeout warning']);
  });

  test('has its SARIF fingerprints still, beside ones that stay with their call', () => {
    const { root, write } = project(files);
    rmSync(`${root}/${NAME}`);
    const fingerprints = (kind: string): string[] =>
      JSON.parse(seawall(root, 'check', '--format', 'sarif').stdout).runs[0].results.map(
        ({ ruleId, partialFingerprints }: any) => `${ruleId} ${partialFingerprints[kind]}`,
      );
    expect(fingerprints('seawall/v1')).toEqual(JSON.parse(released('sarif-fingerprints.json')));
    const before = fingerprints('seawall/v2');
    write('shop.ts', SHOP.replace(/export const user.*\n/, ''));
    expect(fingerprints('seawall/v2').sort()).toEqual(before.slice(1).sort());
  });
});

test.each([
  ['{ "version": 3, "accepted": [] }', 'of version 3, and this Seawall reads up to 2; upgrade Seawall'],
  ['{ "version": 2, "files": {} }', '"rules"'],
  [
    '{ "version": 2, "rules": [], "files": { "a.ts": [{ "rule": "x" }] } }',
    ':1:50: "files.a.ts.0": expected an entry',
  ],
  ['[]', 'expected a baseline of version 1 or 2'],
  ['', 'not valid JSON'],
])('the baseline %j is refused and left as it is', (text, cause) => {
  const { root } = project({ 'a.ts': UNBOUNDED, [NAME]: text });
  for (const command of ['check', 'baseline'])
    expect(seawall(root, command)).toMatchObject({ status: 2, stderr: expect.stringContaining(cause) });
  expect(readFileSync(`${root}/${NAME}`, 'utf8')).toBe(text);
});
