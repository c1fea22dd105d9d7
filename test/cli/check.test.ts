import { readFileSync } from 'node:fs';
import path from 'node:path';
import Ajv from 'ajv';
import addFormats from 'ajv-formats';
import { expect, test } from 'vitest';
import { seawall } from '../support/cli';
import { project } from '../support/project';
import { check, UNBOUNDED } from './support';

const GATEPASS = path.resolve(__dirname, '../../examples/gatepass');
const SARIF_SCHEMA = path.resolve(
  __dirname,
  '../../node_modules/@microsoft/sarif-multitool-ts/assets/sarif-2.1.0.schema.json',
);

test('JSON gives each finding with its range, from the working directory', () => {
  const { root } = project({ 'package.json': '{}', 'src/a.ts': UNBOUNDED });
  const { stdout, status } = check(root);
  expect(status).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject({ version: 1, findings: { length: 3 } });
  expect(JSON.parse(stdout).findings[0]).toEqual({
    rule: 'missing-timeout',
    severity: 'warning',
    message: 'No timeout: a.example.com can hold this request for 5 min, or longer with a trickling body',
    file: 'src/a.ts',
    line: 1,
    column: 27,
    endLine: 1,
    endColumn: 32,
  });
  expect(check(`${root}/src`, 'a.ts').untimed).toEqual(['a.ts']);
});

test.each([
  ['error', 0],
  ['warning', 1],
  ['information', 1],
  ['never', 0],
])('--fail-on %s exits with %d for a warning', (severity, status) => {
  expect(check(project({ 'a.ts': UNBOUNDED }).root, '--fail-on', severity).status).toBe(status);
});

test.each([
  [['check', '--formt', 'json'], /unknown option '--formt'/],
  [['check', '--format', 'xml'], /'xml' is invalid/],
  [['check', 'nowhere'], /no such file or folder: nowhere/],
  [['calls', 'notes.txt'], /not a TypeScript or JavaScript file/],
  [['chek'], /unknown command 'chek'/],
])('%j gets one line and status 2', (args, cause) => {
  const { status, stdout, stderr } = seawall(project({ 'notes.txt': '' }).root, ...args);
  expect([status, stdout, stderr.split('\n').length]).toEqual([2, '', 2]);
  expect(stderr).toMatch(cause);
});

test('text has code frames and a summary by dependency, and no colour in a pipe', () => {
  const { stdout } = seawall(GATEPASS, 'check');
  expect(stdout).toMatch(/10 \| .*payments\.post.*\n +\| +\^{13}\n/);
  expect(stdout).toMatch(/^booking +2 +0/m);
  expect(stdout).not.toContain('\u001b');
});

test('a file is reviewed as it is in its whole project', () => {
  const { root } = project({
    'package.json': '{}',
    'src/wrapper.ts': 'export const send = (url: string, init?: RequestInit) => fetch(url, init);',
    'other/caller.ts':
      "import { send } from '../src/wrapper';\nexport const a = () => send('https://a.example.com');",
  });
  expect(check(root, 'src/wrapper.ts').untimed).toEqual(['src/wrapper.ts']);
});

test('SARIF holds the same findings, and fits its schema', () => {
  const { root } = project({ 'a [1].ts': UNBOUNDED, 'b.ts': `import './a';\n${UNBOUNDED}` });
  const log = JSON.parse(seawall(root, 'check', '--format', 'sarif').stdout);
  const { $schema, id, ...schema } = JSON.parse(readFileSync(SARIF_SCHEMA, 'utf8'));
  expect(`${$schema} ${id} ${schema.title}`).toContain('2.1.0');
  const validate = addFormats(new Ajv({ strict: false, unicodeRegExp: false })).compile(schema);
  expect([validate(log), validate.errors]).toEqual([true, null]);
  expect(validate({ ...log, runs: [{ results: [] }] })).toBe(false);
  const places = log.runs[0].results.map(({ ruleId, locations: [{ physicalLocation: place }] }: any) => [
    ruleId,
    decodeURIComponent(place.artifactLocation.uri),
    place.region.startLine,
  ]);
  expect(places).toEqual(check(root).findings.map(({ rule, file, line }) => [rule, file, line]));
});

test("SARIF has what GitHub's code scanning needs", () => {
  const { root, write } = project({ 'a.ts': UNBOUNDED + UNBOUNDED.replace('load', 'save') });
  const run = () => JSON.parse(seawall(root, 'check', '--format', 'sarif').stdout).runs[0];
  const hashes = () =>
    run().results.map(({ partialFingerprints }: any) => partialFingerprints.primaryLocationLineHash);
  for (const { id, fullDescription, help } of run().tool.driver.rules) {
    expect(fullDescription.text, id).toMatch(/^[^\n#]{40,1024}$/);
    expect(help.text, id).toMatch(/## Wrong[^]*## Right/);
    expect(help.markdown, id).not.toContain('.md');
  }
  const before = hashes();
  expect(new Set(before).size).toBe(4);
  write('a.ts', `// Moved down.\n\n${UNBOUNDED}${UNBOUNDED.replace('load', 'save')}`);
  expect(hashes()).toEqual(before);
});

test('JSON lists each site of a blind spot, and the summary counts what is unknown', () => {
  const sdk = "import { sdk } from 'sunny';\n";
  const { root } = project({
    'a.ts': `${sdk}await sdk.today();\nawait sdk.week();`,
    'b.ts': `${sdk}await sdk.today();\nexport const load = (init) => fetch('https://a.example.com', init);`,
  });
  const { blindSpots, summary } = JSON.parse(seawall(root, 'calls', '--format', 'json').stdout);
  expect(blindSpots[0].sites.map(({ file, line }) => `${file}:${line}`)).toEqual([
    'a.ts:2',
    'a.ts:3',
    'b.ts:2',
  ]);
  expect(summary).toEqual({ calls: 1, unknownCalls: 1, callsWithoutEntryPoint: 1, blindSpotCalls: 3 });
  expect(seawall(root, 'check').stdout).toContain(
    'Of 1 call, 1 has an unknown timeout and 1 has no known entry point. Blind spots hold 3 more calls.',
  );
});

test('a blind spot is named, and the line that `calls` prints covers it', () => {
  const { root, write } = project({
    'a.ts':
      "import { billing } from '@acme/billing-client';\nexport const a = async () => await billing.charge(1);",
  });
  expect(seawall(root, 'check').stdout).toContain('may reach the network: @acme/billing-client');
  const line = /^ +(\{"module".*)$/m.exec(seawall(root, 'calls').stdout)![1];
  write('seawall.json', `{ "clients": [${line}] }`);
  expect(check(root).untimed).toEqual(['a.ts']);
  expect(JSON.parse(seawall(root, 'calls', '--format', 'json').stdout).blindSpots).toEqual([]);
});
