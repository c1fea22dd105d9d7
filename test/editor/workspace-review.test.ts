import { mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { UNBOUNDED } from '../cli/support';
import { seawall } from '../support/cli';
import { Editor } from './support/editor';

const CLIENT = 'booking/payments-client.ts';
let editor: Editor;

beforeAll(async () => void (editor = await Editor.open()));
afterAll(() => editor?.close());

const inProject = (name: string) => path.join(editor.folder, name);
const statusItem = (id: string) => editor.page.locator(`.statusbar-item[id*="${id}"]`).first();
const status = () => statusItem('seawall.status').innerText();
const toast = (text: string | RegExp) => editor.page.locator('.notification-toast', { hasText: text });
/** Warnings and informations together. The errors are TypeScript's. */
const problems = async () =>
  (await statusItem('status.problems').innerText())
    .match(/\d+/g)!
    .slice(1)
    .reduce((sum, each) => sum + Number(each), 0);

async function replaceServer(replace: (pid: number) => unknown) {
  const [old] = editor.servers();
  await replace(old);
  await expect.poll(() => editor.servers().map((pid) => pid === old)).toEqual([false]);
}
const restart = () => replaceServer(() => editor.runCommand('Seawall: Restart Server'));
const crash = () => replaceServer((pid) => process.kill(pid, 'SIGKILL'));

let reviewed: number;

test('a finished review is summed up', async () => {
  await editor.openFile(CLIENT);
  await expect.poll(status).toContain('Seawall: 3');
  await editor.runCommand('Seawall: Review Workspace');
  await expect.poll(problems).toBeGreaterThan(3);
  await toast(/Seawall reviewed \d+ files: \d+ findings in \d+ files/).waitFor();
  reviewed = await problems();
  await editor.screenshot('review-summary');
  await editor.runCommand('Notifications: Clear All Notifications');
});

test.each([
  ['a restart', restart],
  ['a crash', crash],
])('the review comes back after %s, and still follows the disk', async (_, replace) => {
  await replace();
  await expect.poll(problems).toBe(reviewed);
  writeFileSync(inProject('new.ts'), UNBOUNDED);
  await expect.poll(problems).toBe(reviewed + 3);
  rmSync(inProject('new.ts'));
  await expect.poll(problems).toBe(reviewed);
});

test('a review that a restart cuts short is repeated, and summed up', async () => {
  await editor.runCommand('Notifications: Clear All Notifications');
  process.kill(editor.servers()[0], 'SIGSTOP');
  await editor.runCommand('Seawall: Review Workspace');
  await toast('reviewing the workspace').waitFor();
  await restart();
  await toast(/Seawall reviewed \d+ files/).waitFor();
  await expect.poll(problems).toBe(reviewed);
  await editor.runCommand('Notifications: Clear All Notifications');
});

test('the tab of a moved file does not count, after a restart either', async () => {
  writeFileSync(inProject('before.ts'), UNBOUNDED);
  await expect.poll(problems).toBe(reviewed + 3);
  // Quick Open is slow to learn of a new file.
  await editor.page.locator('.explorer-folders-view .monaco-list-row', { hasText: 'before.ts' }).dblclick();
  await editor.page.locator('.monaco-editor[data-uri$="before.ts"]').waitFor();
  renameSync(inProject('before.ts'), inProject('after.ts'));
  await expect.poll(status).toContain('skipped');
  await expect.poll(problems).toBe(reviewed + 3);
  await restart();
  await expect.poll(status).toContain('skipped');
  await expect.poll(problems).toBe(reviewed + 3);
});

test('the status item counts what the baseline accepts', async () => {
  await editor.openFile(CLIENT);
  seawall(editor.folder, 'baseline');
  await expect.poll(status).toContain('Seawall (3 in baseline)');
  await statusItem('seawall.status').hover();
  await editor.page.locator('.monaco-hover', { hasText: 'Accepted by the baseline' }).waitFor();
  await editor.screenshot('status-baseline');
});

test('a review that a crash cuts short says so, and a cancelled one that it is partial', async () => {
  mkdirSync(inProject('many'));
  for (let index = 0; index < 3000; index++) writeFileSync(inProject(`many/f${index}.ts`), UNBOUNDED);
  // The server has then heard of the files.
  await expect.poll(problems).toBeGreaterThan(0);
  const progress = toast(/reviewing the workspace.* of 3,0\d\d files/);
  await editor.runCommand('Seawall: Review Workspace');
  await progress.waitFor();
  await crash();
  await toast('did not finish').getByRole('button', { name: 'Review Again' }).click();

  await progress.waitFor();
  // Holds the review, which might else finish before the click.
  const [server] = editor.servers();
  process.kill(server, 'SIGSTOP');
  try {
    await editor.screenshot('review-progress');
    await progress.getByRole('button', { name: 'Cancel' }).click();
  } finally {
    process.kill(server, 'SIGCONT');
  }
  await toast(/cancelled after .* files, so its findings are partial/).waitFor();
  await editor.screenshot('review-cancelled');
});
