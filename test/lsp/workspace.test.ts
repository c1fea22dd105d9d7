import { renameSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { UNBOUNDED } from '../cli/support';
import { seawall } from '../support/cli';
import { languageClient } from '../support/language-client';
import { project } from '../support/project';

const ALL = ['missing-timeout', 'missing-breaker', 'missing-bulkhead'];
const REVIEW = { command: 'seawall.reviewWorkspace' };

test('seawall.json and the baseline apply without a restart, and a mistake shows on its file', async () => {
  const { root, write } = project({ 'a.ts': UNBOUNDED });
  const client = await languageClient(root);
  await client.type('a.ts', UNBOUNDED);
  write('seawall.json', '{ "rules": { "missing-timeout": "off" } }');
  await client.changedOnDisk('seawall.json');
  expect(client.rules('a.ts')).toEqual(ALL.slice(1));

  write('seawall.json', '{ "rulse": {} }');
  await client.changedOnDisk('seawall.json');
  expect(client.diagnostics('seawall.json')).toMatchObject([
    { range: { start: { line: 0, character: 2 } }, message: 'Unknown key "rulse"; did you mean "rules"?' },
  ]);

  rmSync(`${root}/seawall.json`);
  seawall(root, 'baseline');
  await client.changedOnDisk('seawall.json', 'seawall-baseline.json');
  expect([client.rules('a.ts'), client.diagnostics('seawall.json')]).toEqual([[], []]);
});

test('files that are created, renamed, deleted or switched leave no stale findings', async () => {
  const { root, write } = project({ 'old/a.ts': UNBOUNDED, 'b.ts': UNBOUNDED, 'c.ts': UNBOUNDED });
  const client = await languageClient(root);
  await client.request('workspace/executeCommand', REVIEW);
  const names = ['old/a.ts', 'new/a.ts', 'b.ts', 'c.ts', 'd.ts'];
  const flagged = () => names.filter((name) => client.rules(name).length > 0);
  expect(flagged()).toEqual(['old/a.ts', 'b.ts', 'c.ts']);
  expect(client.progress.map(({ value }) => value.kind)).toEqual(expect.arrayContaining(['begin', 'end']));

  renameSync(`${root}/old`, `${root}/new`);
  rmSync(`${root}/b.ts`);
  write('c.ts', 'export {};');
  write('d.ts', UNBOUNDED);
  await client.changedOnDisk('old', 'new', 'b.ts', 'c.ts', 'd.ts');
  await expect.poll(flagged, { timeout: 20_000 }).toEqual(['new/a.ts', 'd.ts']);
});

test('each folder of a workspace has its own configuration', async () => {
  const first = project({ 'a.ts': UNBOUNDED }).root;
  const second = project({
    'a.ts': UNBOUNDED,
    'seawall.json': '{ "rules": { "missing-timeout": "off" } }',
  }).root;
  const client = await languageClient([first, second]);
  await client.request('workspace/executeCommand', REVIEW);
  expect([client.rules('a.ts'), client.rules(`${second}/a.ts`)]).toEqual([ALL, ALL.slice(1)]);
});

test("one file's failure is logged, and costs no other file its findings", async () => {
  const { root } = project({ 'a.ts': `fetch${'('.repeat(9000)}`, 'b.ts': UNBOUNDED });
  const client = await languageClient(root);
  await client.request('workspace/executeCommand', REVIEW);
  expect(client.rules('b.ts')).toEqual(ALL);
  expect(client.log).toEqual([expect.stringMatching(/a\.ts was not reviewed: it is nested deeper/)]);
});

test('a long review lets a hover through, and can be cancelled', async () => {
  const files = Array.from({ length: 2000 }, (_, index) => [`f${1000 + index}.ts`, UNBOUNDED]);
  const client = await languageClient(project(Object.fromEntries(files)).root);
  const review = client.request('workspace/executeCommand', REVIEW);
  await expect.poll(() => client.progress.length, { interval: 1, timeout: 20_000 }).toBeGreaterThan(0);
  await client.connection.sendNotification('window/workDoneProgress/cancel', {
    token: client.progress[0].token,
  });
  const position = { line: 0, character: 27 };
  const hover = await client.request('textDocument/hover', {
    textDocument: { uri: client.uri('f1000.ts') },
    position,
  });
  await review;
  expect(hover.contents.value).toContain('a.example.com');
  expect(client.rules('f2999.ts')).toEqual([]);
});
