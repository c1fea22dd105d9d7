import { setTimeout as pause } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { UNBOUNDED } from '../cli/support';
import { seawall } from '../support/cli';
import { languageClient } from '../support/language-client';
import { project } from '../support/project';

const REVIEW = { command: 'seawall.reviewWorkspace' };
const NAMES = Array.from({ length: 1500 }, (_, index) => `f${1000 + index}.ts`);
const soon = <Value>(read: () => Value) => expect.poll(read, { interval: 1, timeout: 20_000 });

async function opened(root: string) {
  const client = await languageClient(root);
  const shown: string[] = [];
  client.connection.onNotification('window/showMessage', ({ message }: any) => void shown.push(message));
  const begun = () => client.progress.filter(({ value }) => value.kind === 'begin');
  return {
    ...client,
    shown,
    begun,
    review: () => client.request('workspace/executeCommand', REVIEW),
    flagged: () => NAMES.filter((name) => client.rules(name).length > 0),
    cancel: (index: number) =>
      client.connection.sendNotification('window/workDoneProgress/cancel', { token: begun()[index].token }),
  };
}

const largeProject = () => project(Object.fromEntries(NAMES.map((name) => [name, UNBOUNDED])));

test('a finished review is summed up, and the log tells of it and of the start', async () => {
  const { root, write } = project({ 'a.ts': UNBOUNDED, 'b.ts': 'export {};', 'a.test.ts': UNBOUNDED });
  seawall(root, 'baseline');
  write('c.ts', UNBOUNDED);
  write('deep.ts', `fetch${'('.repeat(9000)}`);
  const client = await opened(root);
  await client.review();
  const summary =
    'Seawall reviewed 3 files: 3 findings in 1 file. The baseline accepts 3 more. The log has 1 warning about what could not be read or followed.';
  expect(client.shown).toEqual([summary]);
  expect(client.infoLog).toEqual([
    expect.stringMatching(new RegExp(`^Seawall [\\d.]+ started on Node .* in ${root}\\.$`)),
    'Reviewing the workspace.',
    expect.stringContaining(summary),
  ]);
  expect(await client.request('seawall/fileStatus', { uri: client.uri('a.ts') })).toMatchObject({
    findings: 0,
    accepted: 3,
  });
});

test('a cancelled review says that it is partial, and keeps its findings true', async () => {
  const { root, write } = largeProject();
  const client = await opened(root);
  const review = client.review();
  await soon(() => client.rules(NAMES[2]!).length).toBe(3);
  await client.cancel(0);
  await review;
  const flagged = client.flagged();
  expect(flagged.length).toBeLessThan(NAMES.length);

  await client.type(NAMES[0]!, UNBOUNDED);
  write(NAMES[1]!, 'export {};');
  await client.changedOnDisk(NAMES[1]!);
  await soon(() => client.rules(NAMES[1]!)).toEqual([]);
  await pause(500);
  expect(client.flagged()).toEqual(flagged.toSpliced(1, 1));
  expect(client.shown).toEqual([
    expect.stringMatching(`cancelled after ${flagged.length} of 1,500 files, so its findings are partial`),
  ]);
});

test.each([0, 1])('of two reviews at once, cancelling number %i costs the other nothing', async (index) => {
  const { root, write } = largeProject();
  const client = await opened(root);
  const reviews = [client.review(), client.review()];
  await soon(() => client.begun().length).toBe(2);
  await client.cancel(index);
  await Promise.all(reviews);
  expect(client.flagged()).toEqual(NAMES);
  expect(client.shown).toContain('Seawall reviewed 1,500 files: 4,500 findings in 1,500 files.');
  expect(client.progress.filter(({ value }) => value.kind === 'end')).toHaveLength(2);
  write('new.ts', UNBOUNDED);
  await client.changedOnDisk('new.ts');
  await soon(() => client.rules('new.ts').length).toBe(3);
  expect(client.flagged()).toEqual(NAMES);
});

test('cancelling a second review leaves the finished one whole', async () => {
  const { root, write } = largeProject();
  const client = await opened(root);
  await client.review();
  write('seawall.json', '{ "rules": { "missing-timeout": "off" } }');
  await client.changedOnDisk('seawall.json');
  const second = client.review();
  await soon(() => client.begun().length).toBe(2);
  await client.cancel(1);
  await second;
  await client.type(NAMES[0]!, UNBOUNDED);
  await soon(() => client.rules(NAMES.at(-1)!)).toEqual(['missing-breaker', 'missing-bulkhead']);
  expect(client.shown.join()).not.toContain('partial');
});
