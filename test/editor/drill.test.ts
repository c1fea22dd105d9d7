import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { Editor } from './support/editor';

const PROJECT = 'test/editor/fixtures/till';
/** It looks like an option and holds one of VS Code's variables. Its cascade calls it `… (remote)`. */
const TAX = '-tax ${env:HOME}';
const TRAFFIC = ['--send', 'GET /price 10', '--send', 'GET /help 10', '--seconds', '3', '--patience', '1000'];

let editor: Editor;

/** The page, of those on screen, that holds this element. */
async function pageWith(selector: string) {
  for (const frame of editor.page.frames())
    if (
      await frame
        .locator(selector)
        .first()
        .isVisible()
        .catch(() => false)
    )
      return frame;
  return undefined;
}
async function shown(selector: string) {
  await expect.poll(() => pageWith(selector), { timeout: 90_000 }).toBeDefined();
  return (await pageWith(selector))!;
}
const drillButton = async (selector: string) =>
  (await shown(selector)).getByRole('button', { name: 'Run a drill' });
const notification = (text: string) => editor.page.locator('.notification-toast', { hasText: text });
const terminal = async () =>
  (await editor.page.locator('.terminal-wrapper.active .xterm-rows').innerText()).replaceAll(/\s+/g, ' ');
const reportFiles = () => readdirSync(tmpdir()).filter((name) => /^seawall-drill-.*\.json/.test(name));

async function openCascade() {
  await editor.openFile('till/app.js', 5, 26);
  await editor.page.locator('.codelens-decoration a', { hasText: 'Simulate cascade' }).click();
}

describe('in a trusted workspace', () => {
  const tax = createServer((_, response) => response.end('20'));
  const settingsFile = () => path.join(editor.folder, '.vscode/settings.json');
  const result = async () => (await shown('main.drill')).locator('header').innerText();
  let command: string;

  beforeAll(async () => {
    await once(tax.listen(0, '127.0.0.1'), 'listening');
    command = `TAX_URL=http://127.0.0.1:${(tax.address() as AddressInfo).port} npm start`;
    editor = await Editor.open({
      project: PROJECT,
      settings: { 'seawall.drill.arguments': TRAFFIC, 'terminal.integrated.gpuAcceleration': 'off' },
    });
    mkdirSync(path.join(editor.folder, 'node_modules'));
    symlinkSync(path.resolve('node_modules/express'), path.join(editor.folder, 'node_modules/express'));
    await editor.runCommand('View: Toggle Primary Side Bar Visibility');
  });
  afterAll(async () => {
    await editor?.close();
    tax.close().closeAllConnections();
  });

  test('the cascade page asks for the command, drills its condition, and shows the result', async () => {
    const before = reportFiles();
    await openCascade();
    await (await shown('.drill-offer')).getByLabel('Down', { exact: true }).check();
    await editor.screenshot('drill-offer');
    await (await drillButton('.drill-offer')).click();
    const input = editor.page.locator('.quick-input-box input');
    await expect.poll(() => input.inputValue()).toBe('npm start');
    await input.fill(command);
    await input.press('Enter');

    await expect.poll(terminal).toContain(`Drilling ${TAX} with`);
    await (await drillButton('.drill-offer')).click();
    await notification('A drill is already running').waitFor();

    expect(await result()).toMatch(/3 s in which -tax \$\{env:HOME\} \(.*\) refused connections/);
    const page = await shown('main.drill');
    const row = (name: string) => page.getByRole('row', { name }).getByRole('cell').allInnerTexts();
    const some = expect.any(String);
    expect(await row('GET /price')).toEqual([
      some,
      '100%',
      '100%',
      some,
      expect.stringMatching(/^\d%/),
      '0%',
    ]);
    expect((await row('GET /help'))[4]).toBe('100%');
    expect(JSON.parse(readFileSync(settingsFile(), 'utf8'))).toEqual({ 'seawall.drill.command': command });
    await expect.poll(reportFiles).toEqual(before);
  });

  test('the map drills without asking again, and the result follows each theme', async () => {
    await editor.runCommand('View: Close All Editor Groups');
    await editor.runCommand('Notifications: Clear All Notifications');
    await editor.runCommand('Seawall: Show Risk Map');
    await (await drillButton('main.map')).click();
    expect(await result()).toMatch(/did not hold[^]*never answered/);

    await editor.page.setViewportSize({ width: 1440, height: 1000 });
    const themes = { light: 'Light Modern', 'high-contrast': 'Dark High Contrast', dark: 'Dark Modern' };
    for (const [kind, theme] of Object.entries(themes)) {
      await editor.chooseTheme(theme);
      await shown(`body.vscode-${kind} main.drill`);
      await editor.screenshot(`drill-${kind}`);
    }
  });

  test('the palette picks a dependency, unsaved files are saved, and Ctrl+C stops the service', async () => {
    await editor.runCommand('View: Close All Editor Groups');
    await editor.openFile('till/app.js');
    await editor.page.keyboard.insertText(
      "(await import('node:fs')).writeFileSync('pid', `${process.pid}`);\n",
    );
    await editor.runCommand('Seawall: Run a Drill');
    await editor.page.locator('.quick-input-list .label-name', { hasText: TAX }).first().click();
    await editor.page.getByRole('button', { name: 'Save and Run' }).click();
    const startedPid = () => Number(readFileSync(path.join(editor.folder, 'pid'), 'utf8'));
    await expect.poll(startedPid).toBeGreaterThan(0);
    const pid = startedPid();
    await editor.page.locator('.terminal-wrapper.active .xterm').click();
    await editor.page.keyboard.press('Control+c');
    await expect.poll(() => isAlive(pid)).toBe(false);
    await editor.screenshot('drill-stopped');
    expect(await pageWith('main.drill')).toBeUndefined();
  });

  test('a changed command is used, and a drill that proves nothing points to its terminal', async () => {
    writeFileSync(
      settingsFile(),
      JSON.stringify({ 'seawall.drill.command': 'echo "No $((1 + 1))nd service"' }),
    );
    await editor.openFile('.vscode/settings.json');
    await expect.poll(() => editor.visibleText('settings.json')).toContain('echo');
    await editor.runCommand('Seawall: Run a Drill');
    await editor.page.locator('.quick-input-list .label-name', { hasText: TAX }).first().click();
    await notification('proved nothing').getByRole('button', { name: 'Show Terminal' }).click();
    await expect.poll(terminal).toMatch(/No 2nd service.*seawall: /);
    expect(await pageWith('main.drill')).toBeUndefined();
    await editor.screenshot('drill-nothing');
  });
});

describe('in Restricted Mode', () => {
  beforeAll(async () => {
    const settings = { 'seawall.drill.command': 'touch started' };
    editor = await Editor.open({ project: PROJECT, untrusted: true, settings });
  });
  afterAll(() => editor?.close());

  test('the buttons are off with the reason, and the command refuses', async () => {
    const isOff = async (selector: string) => {
      expect(await (await drillButton(selector)).isDisabled()).toBe(true);
      expect(await (await shown(selector)).locator(selector).innerText()).toContain('until you trust');
    };
    await openCascade();
    await isOff('.drill-offer');
    await editor.runCommand('Seawall: Show Risk Map');
    await isOff('main.map');
    await editor.runCommand('Seawall: Run a Drill');
    await notification('until you trust this workspace').waitFor();
    await editor.screenshot('drill-restricted');
    expect(await editor.page.locator('.terminal-wrapper').count()).toBe(0);
    expect(existsSync(path.join(editor.folder, 'started'))).toBe(false);
  });
});

function isAlive(pid: number) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
