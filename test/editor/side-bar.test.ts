import { afterAll, beforeAll, expect, test } from 'vitest';
import { Editor } from './support/editor';

let editor: Editor;

beforeAll(async () => void (editor = await Editor.open({ project: 'test/editor/fixtures/wrapper' })));
afterAll(() => editor?.close());

const tabs = (name: string) => editor.page.locator('.tabs-container .tab', { hasText: name });
const menu = () => editor.page.locator('.action-widget', { hasText: 'In get: Add a timeout' });
const toasts = () => editor.page.locator('.notification-toast').allInnerTexts().then(String);

async function clickOnRow(button: string) {
  const row = editor.page.locator('.sidebar .monaco-list-row', { hasText: 'films' }).first();
  await row.hover({ timeout: 120_000 });
  await row.getByRole('button', { name: button }).click();
}

test('Fix leaves the cascade page in view, and opens no second copy of the file', async () => {
  await editor.page.locator('.activitybar [aria-label^="Seawall"]').first().click();
  await clickOnRow('Simulate');
  await editor.webview.getByRole('button', { name: 'Apply to code' }).waitFor();
  await clickOnRow('Fix…');
  await menu().waitFor();
  await editor.screenshot('fix-beside-page');
  expect(await menu().locator('.monaco-list-row.action').first().innerText()).toContain('Add a timeout');
  expect(await tabs('shop.ts').count()).toBe(1);
  expect(await tabs('Cascade').getAttribute('aria-selected')).toBe('true');
});

test('a fix in the wrapper opens it, and says that it is unsaved', async () => {
  await editor.chooseAction('In get: Add a timeout');
  await expect.poll(() => editor.visibleText('api.ts')).toContain('timeout');
  await expect.poll(toasts).toContain('The fix is in api.ts. Save it');
  expect(await tabs('api.ts').getAttribute('class')).toContain('dirty');
  await editor.screenshot('fix-in-wrapper');
  await editor.page.keyboard.press('ControlOrMeta+z');
  await expect.poll(() => editor.visibleText('api.ts')).not.toContain('timeout');
});

test("Auto Fix works in a call's arguments", async () => {
  await editor.openFile('api.ts', 4, 38);
  await editor.page.locator('.monaco-editor[data-uri$="api.ts"] .squiggly-warning').first().waitFor();
  await editor.pressUntil('Alt+Shift+Period', editor.page.locator('.view-line', { hasText: 'timeout' }));
  await editor.page.keyboard.press('ControlOrMeta+z');
  await expect.poll(() => editor.visibleText('api.ts')).not.toContain('timeout');
});

// While the tree is being refreshed, VS Code runs a row's command without the row, as a key always does.
test('Fix without its row asks for the dependency', async () => {
  const keys = [{ key: 'ctrl+alt+f', command: 'seawall.dependencies.fix' }];
  await editor.runCommand('Preferences: Open Keyboard Shortcuts (JSON)');
  await editor.page.locator('.monaco-editor.focused[data-uri$="keybindings.json"]').waitFor();
  await editor.page.keyboard.press('ControlOrMeta+a');
  await editor.page.keyboard.insertText(JSON.stringify(keys));
  // The editor has closed the brackets a second time.
  await editor.page.keyboard.press('Shift+End');
  await editor.page.keyboard.press('Delete');
  await editor.page.keyboard.press('ControlOrMeta+s');
  const choice = editor.page.locator('.quick-input-list .label-name', { hasText: 'books' });
  await editor.pressUntil('Control+Alt+f', choice);
  await editor.screenshot('fix-without-row');
  await choice.click();
  await menu().waitFor();
  expect(await toasts()).not.toContain('Cannot use');
});
