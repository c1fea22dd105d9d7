import { existsSync } from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { Editor } from './support/editor';

const CLIENT = 'booking/payments-client.ts';
let editor: Editor;

// In Restricted Mode, since whatever works there also works in a trusted workspace.
beforeAll(async () => void (editor = await Editor.open({ untrusted: true })));
afterAll(() => editor?.close());

const warnings = () => editor.page.locator('.squiggly-warning').count();
const status = () => editor.page.locator('.statusbar-item[id*="seawall.status"]').innerText();

test('these tests run in Restricted Mode', async () => {
  await editor.page.locator('.statusbar-item', { hasText: 'Restricted Mode' }).waitFor();
  expect(await editor.page.locator('.activitybar [aria-label^="Seawall"]').count()).toBeGreaterThan(0);
});

test('an unbounded call is underlined, and its hover explains why', async () => {
  await editor.openFile(CLIENT, 10, 36);
  await expect.poll(warnings).toBe(1);
  await expect.poll(status).toContain('Seawall: 3');
  await editor.runCommand('Show or Focus Hover');
  const hover = editor.page.locator('.monaco-editor .monaco-hover:visible');
  await expect.poll(() => hover.innerText()).toContain('payments can hold this request for ever');
  await expect.poll(() => hover.innerText()).toContain('Seawall: a call to payments');
  await editor.screenshot('hover');
});

test("a finding links to its rule's page, offline", async () => {
  await editor.page.locator('.monaco-editor .monaco-hover:visible a', { hasText: 'missing-timeout' }).click();
  await editor.webview.locator('h1', { hasText: 'missing-timeout' }).waitFor();
  await editor.screenshot('rule-page');
  await editor.webview.getByRole('link', { name: 'All rules' }).click();
  await editor.webview.locator('h2', { hasText: 'Ignoring a finding' }).waitFor();
  await editor.runCommand('View: Close All Editors');
});

test('Auto Fix adds the timeout, and one undo takes it back', async () => {
  await editor.openFile(CLIENT, 10, 36);
  await expect.poll(warnings).toBe(1);
  await editor.pressUntil('Alt+Shift+Period', editor.page.locator('.view-line', { hasText: 'timeout:' }));
  await expect.poll(() => editor.visibleText(CLIENT)).toContain('{ timeout: 400 }');
  await expect.poll(warnings).toBe(0);
  await editor.page.keyboard.press('Control+z');
  await expect.poll(warnings).toBe(1);
});

test('the light bulb wraps the call in a policy', async () => {
  await editor.openFile(CLIENT, 10, 36);
  await editor.pressUntil(
    'Control+Period',
    editor.page.locator('.action-widget', { hasText: 'Protect this call' }),
  );
  await editor.screenshot('light-bulb');
  await editor.chooseAction('Protect this call');
  await expect.poll(() => editor.visibleText(CLIENT)).toContain('paymentsPolicy');
  await expect.poll(status).toMatch(/Seawall$/);
  expect(existsSync(path.join(editor.folder, 'resilience.ts'))).toBe(true);
  await editor.screenshot('wrapped');
});

test('the side bar lists the dependencies, worst first, and leads to a fix even while the server is busy', async () => {
  await editor.page.locator('.activitybar [aria-label^="Seawall"]').first().click();
  const names = editor.page.locator('.sidebar .monaco-list-row .label-name');
  await expect.poll(() => names.allInnerTexts()).toEqual(['booking', 'bank', 'payments']);
  expect(await editor.page.locator('.sidebar .monaco-list-row .label-description').allInnerTexts()).toEqual([
    '2 without timeout',
    '1 without timeout',
    '1 protected',
  ]);
  const bank = editor.page.locator('.sidebar .monaco-list-row', { hasText: 'bank' }).first();
  await bank.click();
  const [server] = editor.servers();
  process.kill(server, 'SIGSTOP');
  try {
    await bank.getByRole('button', { name: 'Fix…' }).click();
    await editor.page.locator('.monaco-editor[data-uri$="bank-client.ts"]').waitFor();
    await editor.page.waitForTimeout(1500);
  } finally {
    process.kill(server, 'SIGCONT');
  }
  await editor.page.locator('.action-widget', { hasText: 'timeout' }).waitFor();
  await editor.screenshot('side-bar');
  await editor.page.keyboard.press('Escape');
});

test('a killed server comes back', async () => {
  const [killed] = editor.servers();
  process.kill(killed, 'SIGKILL');
  await expect.poll(() => editor.servers().filter((pid) => pid !== killed)).toHaveLength(1);
  await editor.openFile('gateway/server.ts');
  await expect.poll(warnings).toBe(2);
});

test('restarting a server that does not answer starts one other, and no more', async () => {
  const [stuck] = editor.servers();
  process.kill(stuck, 'SIGSTOP');
  await editor.runCommand('Seawall: Restart Server');
  const seen = new Set<number>();
  const running = () => editor.servers().map((pid) => (seen.add(pid), pid));
  await expect.poll(running).not.toContain(stuck);
  await expect.poll(() => running().length).toBe(1);
  await expect.poll(warnings).toBe(2);
  // The end of the old process must not be taken for a crash of the new one.
  for (let round = 0; round < 10; round++, running()) await editor.page.waitForTimeout(300);
  expect([...seen].filter((pid) => pid !== stuck)).toHaveLength(1);
  expect(await editor.page.locator('.notification-toast .codicon-error').count()).toBe(0);
});
