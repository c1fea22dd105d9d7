import { readFileSync } from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { Editor } from './support/editor';

const FILE = 'orders.ts';
let editor: Editor;

beforeAll(async () => void (editor = await Editor.open({ project: 'test/editor/fixtures/two-calls' })));
afterAll(() => editor?.close());

const field = (name: string) => editor.webview.getByLabel(name, { exact: true });
const button = (name: string) => editor.webview.getByRole('button', { name, exact: true });
const notices = () => editor.webview.locator('.notice').allInnerTexts().then(String);
const gone = () => editor.webview.getByText('This call is no longer in the code');
const onDisk = (name: string) => readFileSync(path.join(editor.folder, name), 'utf8');

/** Two clicks before the page can draw again, which only the extension can tell from one. */
async function clickTwiceAtOnce(name: string) {
  await expect.poll(() => button(name).isEnabled()).toBe(true);
  await button(name).evaluate((element: any) => [element.click(), element.click()]);
}

async function goToLine(line: number) {
  // A file opens in the group that has the focus, where it would cover the page.
  await editor.runCommand('View: Focus First Editor Group');
  await editor.openFile(FILE, line, 1);
}

test('a call that is commented out is gone, and comes back on undo', async () => {
  await editor.openFile(FILE, 7, 24);
  // The first finding waits for the extension and its server to start.
  await editor.page.locator('.squiggly-warning').first().waitFor({ timeout: 120_000 });
  await editor.runCommand('Seawall: Simulate Cascade');
  await button('Apply to code').waitFor();
  await editor.runCommand('View: Toggle Primary Side Bar Visibility');
  await goToLine(7);
  await editor.page.keyboard.press('ControlOrMeta+/');
  await gone().waitFor();
  expect(await button('Apply to code').isDisabled()).toBe(true);
  await button('Apply to code').scrollIntoViewIfNeeded();
  await editor.screenshot('call-gone');

  await editor.page.keyboard.press('ControlOrMeta+z');
  await gone().waitFor({ state: 'detached' });
  expect(await button('Apply to code').isEnabled()).toBe(true);
});

test('a double click on Save numbers saves once', async () => {
  const slots = () => JSON.parse(onDisk('seawall.json')).services.shop.slots;
  await field('shop slots').fill('2000');
  await button('Save numbers').dblclick();
  await expect.poll(notices).toContain('Saved to seawall.json');
  expect(slots()).toBe(2000);

  await field('shop slots').fill('200000');
  await clickTwiceAtOnce('Save numbers');
  await expect.poll(slots).toBe(200000);
  await expect.poll(notices).toContain('Saved to seawall.json');
  expect(slots()).toBe(200000);
  await editor.screenshot('saved-once');
});

test('a double click on Apply to code wraps its own call once, after an edit above it', async () => {
  await goToLine(7);
  await editor.page.keyboard.insertText('await fetch(`${base}/ping`);\n');
  await field('Timeout in milliseconds').fill('120');
  await button('Apply to code').dblclick();
  await expect.poll(notices).toContain('Applied to the code.');
  await editor.webview.getByText('The code already has these.').waitFor();
  expect(onDisk(FILE).match(/\w+ = await \w+Policy\b/g)).toEqual([expect.stringMatching(/^stock/)]);
  expect(onDisk(FILE).match(/^import .*Policy/gm)).toHaveLength(1);
  await editor.screenshot('applied-once');
});

test('two clicks at once change a value once', async () => {
  await field('Timeout in milliseconds').fill('12000');
  await clickTwiceAtOnce('Apply to code');
  await editor.webview.getByText('The code already has these.').waitFor();
  // Save All passes over an edited file until its tab has opened.
  await editor.page.locator('.tab.dirty', { hasText: 'resilience.ts' }).waitFor();
  await editor.runCommand('File: Save All Files');
  await expect.poll(() => onDisk('resilience.ts')).toMatch(/timeoutMs: 12_?000\b/);
  expect(await field('Timeout in milliseconds').inputValue()).toBe('12000');
});

test('a switch that is turned off is removed from the code', async () => {
  await field('Breaker').uncheck();
  await expect.poll(notices).not.toContain('Applied');
  await button('Apply to code').click();
  await editor.webview.getByText('The code already has these.').waitFor();
  await editor.page.locator('.tab.dirty', { hasText: 'resilience.ts' }).waitFor();
  await editor.runCommand('File: Save All Files');
  await expect.poll(() => onDisk('resilience.ts')).not.toMatch(/breaker: { openMs/);
  expect(await field('Breaker').isChecked()).toBe(false);
});
