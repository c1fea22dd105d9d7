import { afterAll, beforeAll, expect, test } from 'vitest';
import { Editor } from './support/editor';

let editor: Editor;

beforeAll(async () => void (editor = await Editor.open({ project: 'test/editor/fixtures/shop' })));
afterAll(() => editor?.close());

const chosen = () => editor.webview.locator('.details h2').innerText();
const waiting = () => editor.webview.getByRole('group', { name: 'Waiting on it' }).innerText();
const button = (name: string) => editor.webview.getByRole('button', { name, exact: true });

test('the map opens from the side bar, follows edits, survives a reload, and leads to the fix and the cascade', async () => {
  await editor.page.locator('.activitybar [aria-label^="Seawall"]').first().click();
  await editor.page.locator('.sidebar').getByRole('button', { name: 'Show Risk Map' }).click();
  await expect.poll(chosen).toBe('tax.example.com');
  await editor.page.setViewportSize({ width: 1360, height: 980 });
  await editor.runCommand('View: Toggle Primary Side Bar Visibility');
  for (const [kind, theme] of Object.entries({ light: 'Light Modern', dark: 'Dark Modern' })) {
    await editor.chooseTheme(theme);
    await editor.webview.locator(`body.vscode-${kind}`).waitFor();
    await expect.poll(() => editor.webview.locator('.links path.lost[d^=M]').count()).toBeGreaterThan(0);
    await editor.screenshot(`risk-map-${kind}`);
  }

  await editor.webview.getByRole('option', { name: 'search.example.com' }).click();
  await editor.webview
    .getByRole('group', { name: 'Waiting on it' })
    .getByRole('link', { name: 'GET /search', exact: true })
    .click();
  await editor.page.locator('.monaco-editor.focused[data-uri$="src/app.ts"]').waitFor();
  await editor.page.keyboard.press('Control+End');
  await editor.page.keyboard.insertText("app.get('/offers', () => search('offers'));");
  await expect.poll(waiting).toContain('GET /offers');

  await editor.reload();
  // The workbench, the extension and the server all start again.
  await editor.webview.locator('.details').waitFor({ timeout: 120_000 });
  await expect.poll(chosen).toBe('search.example.com');

  await button('Fix…').click();
  await editor.page.locator('.action-widget .monaco-list-row', { hasText: 'timeout' }).first().waitFor();
  await editor.screenshot('risk-map-fix');
  await editor.page.keyboard.press('Escape');

  await button('Simulate cascade').click();
  await editor.page.locator('.tab', { hasText: 'Cascade: search.example.com' }).waitFor();
}, 360_000);
