import path from 'node:path';
import { afterAll, beforeAll, test } from 'vitest';
import { Editor } from './support/editor';

const SHOP = 'test/measurements/fixtures/shop';
let editor: Editor;

beforeAll(async () => void (editor = await Editor.open({ project: SHOP })));
afterAll(() => editor?.close());

test('Import Traces asks for a file, and says what it stored', async () => {
  await editor.runCommand('Seawall: Import Traces');
  const dialog = editor.page.locator('.quick-input-widget', { hasText: 'Import OTLP' });
  await dialog.locator('.monaco-list-row', { hasText: 'package.json' }).waitFor();
  await dialog.locator('.quick-input-box input').fill(path.resolve(SHOP, 'traces/sampled25.otlp.jsonl.gz'));
  await dialog.locator('.monaco-list-row', { hasText: 'sampled25.otlp' }).waitFor();
  await editor.page.keyboard.press('Enter');
  await editor.page
    .locator('.notification-toast', { hasText: 'Wrote 3 routes and 2 dependencies' })
    .waitFor();
});
