import { renameSync, rmSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { UNBOUNDED } from '../cli/support';
import { seawall } from '../support/cli';
import { languageClient } from '../support/language-client';
import { project } from '../support/project';

type Client = Awaited<ReturnType<typeof languageClient>>;

const ALL = ['missing-timeout', 'missing-breaker', 'missing-bulkhead'];
const REVIEW = { command: 'seawall.reviewWorkspace' };
const TIMEOUT_OFF = '{ "rules": { "missing-timeout": "off" } }';
const soon = <Value>(read: () => Value) => expect.poll(read, { timeout: 8000 });
const httpClient = (options = '') =>
  `import axios from 'axios';\nexport const http = axios.create({ ${options} baseURL: 'https://a.example.com' });`;
const caller = (from: string) => `import { http } from '${from}';\nexport const load = () => http.get('/');`;

async function filesWithCalls(client: Client): Promise<string[]> {
  const rows = await client.request('seawall/dependencies', {});
  return rows.flatMap(({ calls }: any) => calls.map(({ uri }: any) => uri.slice(client.uri('').length)));
}

test.each(['itself', 'a link'])(
  'a folder that was opened through %s leaves with its findings',
  async (way) => {
    const [kept, real] = [project({ 'a.ts': UNBOUNDED }).root, project({ 'b.ts': UNBOUNDED }).root];
    const removed = way === 'itself' ? real : `${project({}).root}/link`;
    if (removed !== real) symlinkSync(real, removed);
    const client = await languageClient([kept, removed]);
    await client.request('workspace/executeCommand', REVIEW);
    expect(client.rules(`${removed}/b.ts`)).toEqual(ALL);
    await client.notify('workspace/didChangeWorkspaceFolders', {
      event: { added: [], removed: [{ uri: client.uri(removed), name: 'removed' }] },
    });
    await soon(() => client.rules(`${removed}/b.ts`)).toEqual([]);
    expect(client.rules('a.ts')).toEqual(ALL);
  },
);

test('a file from outside the workspace has findings only while it is open', async () => {
  const outside = `${project({ 'b.ts': UNBOUNDED }).root}/b.ts`;
  const client = await languageClient(project({ 'a.ts': UNBOUNDED }).root);
  await client.request('workspace/executeCommand', REVIEW);
  await client.type(outside, UNBOUNDED);
  expect(client.rules(outside)).toEqual(ALL);
  await client.close(outside);
  await soon(() => client.rules(outside)).toEqual([]);
});

async function onePackageOpened(text: string, files: Record<string, string> = {}) {
  const made = project({
    'package.json': '{ "workspaces": ["packages/*"] }',
    'packages/api/package.json': '{ "name": "api" }',
    'packages/api/a.ts': text,
    ...files,
  });
  const client = await languageClient(`${made.root}/packages/api`);
  await client.type('a.ts', text);
  return { ...made, client, rules: () => client.rules('a.ts') };
}

test('the seawall.json, baseline and measurements above an opened package are followed', async () => {
  const { root, write, client, rules } = await onePackageOpened(UNBOUNDED);
  write('seawall.json', TIMEOUT_OFF);
  await soon(rules).toEqual(ALL.slice(1));
  write('seawall.json', '{}');
  await soon(rules).toEqual(ALL);
  seawall(root, 'baseline');
  await soon(rules).toEqual([]);
  rmSync(`${root}/seawall-baseline.json`);
  await soon(rules).toEqual(ALL);
  write('seawall-measurements.json', '{');
  await soon(() => client.log.join()).toContain('seawall-measurements.json is not used');
});

test("a sibling package's source is followed as it comes, changes and goes", async () => {
  const { root, write, rules } = await onePackageOpened(caller('shared'));
  expect(rules()).not.toContain('missing-timeout');
  write('packages/shared/package.json', '{ "name": "shared", "main": "index.ts" }');
  write('packages/shared/index.ts', httpClient());
  await soon(rules).toEqual(ALL);
  write('packages/shared/index.ts', httpClient('timeout: 500,'));
  await soon(rules).toEqual(ALL.slice(1));
  rmSync(`${root}/packages/shared`, { recursive: true });
  await soon(rules).not.toContain('missing-breaker');
});

test.each([
  ['above the package', '../../base.json', 'base.json'],
  ['in node_modules', 'bases/base.json', 'packages/api/node_modules/bases/base.json'],
])('a tsconfig base %s is followed', async (_, specifier, file) => {
  const base = (target: string) =>
    `{ "compilerOptions": { "paths": { "@http": ["\${configDir}/${target}"] } } }`;
  const { write, rules } = await onePackageOpened(caller('@http'), {
    [file]: base('unbounded.ts'),
    'packages/api/tsconfig.json': `{ "extends": "${specifier}" }`,
    'packages/api/unbounded.ts': httpClient(),
    'packages/api/bounded.ts': httpClient('timeout: 500,'),
  });
  expect(rules()).toEqual(ALL);
  write(file, base('bounded.ts'));
  await soon(rules).toEqual(ALL.slice(1));
});

test.each([
  ['file', 'http.ts', './http'],
  ['folder', '', './linked/http'],
])('the target of a linked %s is followed', async (_, name, specifier) => {
  const elsewhere = project({ 'http.ts': httpClient() });
  const { root } = project({ 'package.json': '{}', 'a.ts': caller(specifier) });
  symlinkSync(`${elsewhere.root}/${name}`, `${root}/${name || 'linked'}`);
  const client = await languageClient(root);
  await client.type('a.ts', caller(specifier));
  expect(client.rules('a.ts')).toEqual(ALL);
  elsewhere.write('http.ts', httpClient('timeout: 500,'));
  await soon(() => client.rules('a.ts')).toEqual(ALL.slice(1));
});

test.each([
  ['src/a.ts', 'src/b.ts', 'src/b.ts'],
  ['src', 'lib', 'lib/a.ts'],
])('an open file counts once when %s is moved, and again when it is back', async (from, to, moved) => {
  const { root } = project({ 'src/a.ts': UNBOUNDED });
  const client = await languageClient(root);
  await client.type('src/a.ts', UNBOUNDED);
  renameSync(`${root}/${from}`, `${root}/${to}`);
  await client.changedOnDisk(from, to);
  expect([await filesWithCalls(client), client.rules('src/a.ts')]).toEqual([[moved], []]);
  renameSync(`${root}/${to}`, `${root}/${from}`);
  await client.changedOnDisk(from, to);
  expect([await filesWithCalls(client), client.rules('src/a.ts')]).toEqual([['src/a.ts'], ALL]);
});

test('an open file that is deleted counts only while it has unsaved changes', async () => {
  const { root } = project({ 'a.ts': UNBOUNDED });
  const client = await languageClient(root);
  await client.type('a.ts', UNBOUNDED);
  await client.type('a.ts', `${UNBOUNDED}// unsaved`);
  rmSync(`${root}/a.ts`);
  await client.changedOnDisk('a.ts');
  expect([await filesWithCalls(client), client.rules('a.ts')]).toEqual([['a.ts'], ALL]);
  await client.type('a.ts', UNBOUNDED);
  expect([await filesWithCalls(client), client.rules('a.ts')]).toEqual([[], []]);
  expect(await client.request('seawall/fileStatus', { uri: client.uri('a.ts') })).toMatchObject({
    isDeleted: true,
  });
});
