import { readdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { contributes } from '../../package.json';
import { linksIn } from '../support/links';
import { Editor } from './support/editor';

let editor: Editor;

beforeAll(async () => void (editor = await Editor.open()));
afterAll(() => editor?.close());

test('every link in the installed package leads somewhere', () => {
  const extensions = path.join(path.dirname(editor.folder), 'extensions');
  const folder = path.join(
    extensions,
    readdirSync(extensions).find((name) => name.startsWith('seawall'))!,
  );
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' });
  const { count, dead } = linksIn(folder, files);
  expect(count).toBeGreaterThan(100);
  expect(dead).toEqual([]);
  const named = Array.from(
    JSON.stringify(contributes).matchAll(/"(?:\.\/)?((?:media|schemas|syntaxes)\/[^"]+)"/g),
    ([, file]) => file,
  );
  expect(files).toEqual(expect.arrayContaining([...named, 'readme.md', 'dist/preload.js']));
});

test('the manual opens offline, with its pictures', async () => {
  await editor.runCommand('Seawall: Open the Manual');
  await editor.webview.getByRole('link', { name: 'Risk map' }).click();
  const picture = editor.webview.locator('img').first();
  await expect.poll(() => picture.evaluate((image: any) => image.naturalWidth)).toBeGreaterThan(500);
  await editor.runCommand('View: Close All Editors');
});

test("the walkthrough's samples fit, and a lens ticks its step", async () => {
  const step = (title: string) => editor.page.locator('.getting-started-step', { hasText: title });
  await editor.runCommand('Welcome: Open Walkthrough');
  await editor.page.locator('.quick-input-list .label-name', { hasText: 'Get started with Seawall' }).click();
  for (const { id, title } of contributes.walkthroughs[0]!.steps.slice(1)) {
    await step(title).locator('.step-title').click();
    await editor.page.waitForTimeout(1000);
    const sample = editor.webview.locator('pre').first();
    await sample.waitFor();
    await editor.screenshot(`walkthrough-${id}`);
    const overflows = await editor.webview
      .locator('pre')
      .evaluateAll((all) => all.map((each) => each.scrollWidth - each.clientWidth));
    expect(Math.max(...overflows), title).toBe(0);
  }
  const tick = step('Watch the outage').locator('.codicon-getting-started-step-checked');
  expect(await tick.count()).toBe(0);
  await editor.openFile('booking/payments-client.ts', 10);
  await editor.page.locator('.codelens-decoration a', { hasText: 'Simulate cascade' }).click();
  await editor.page.locator('.tab', { hasText: 'Cascade' }).waitFor();
  await editor.page.locator('.tab', { hasText: /Welcome|Walkthrough/ }).click();
  await tick.waitFor();
  await editor.runCommand('View: Close All Editors');
});

test('seawall.json completes its rules, and lists each mistake once', async () => {
  const problems = () =>
    editor.page
      .locator('.markers-panel .marker-message-line', {
        has: editor.page.locator('.marker-source', { hasText: /seawall|json/ }),
      })
      .allInnerTexts();
  writeFileSync(path.join(editor.folder, 'seawall.json'), '{\n  "exclud": [],\n  "rules": {\n\n  }\n}\n');
  await editor.openFile('seawall.json', 4);
  await editor.pressUntil(
    'Control+Space',
    editor.page.locator('.suggest-widget .monaco-list-row', { hasText: 'breaker-per-call' }),
  );
  await editor.page.keyboard.press('Escape');
  await editor.runCommand('Problems: Focus on Problems View');
  await expect
    .poll(problems)
    .toEqual([expect.stringContaining('Unknown key "exclud"; did you mean "exclude"?')]);

  await editor.openFile('seawall.json', 2, 16);
  await editor.page.keyboard.press('Backspace');
  await expect.poll(problems).toEqual([expect.stringMatching(/Expected comma/)]);
});
