import { readFileSync } from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { Editor } from './support/editor';

const CLIENT = 'booking/payments-client.ts';
let editor: Editor;

beforeAll(async () => void (editor = await Editor.open()));
afterAll(() => editor?.close());

const verdict = () => editor.webview.locator('h1').innerText();
const summary = () => editor.webview.locator('.summary').innerText();
const field = (name: string) => editor.webview.getByLabel(name, { exact: true });
const button = (name: string) => editor.webview.getByRole('button', { name, exact: true });
const results = () => editor.webview.getByRole('table', { name: 'Route results' }).innerText();
const pool = () => editor.webview.getByRole('meter').first().getAttribute('aria-valuenow').then(Number);
const log = () => field('Breaker log, Protected').innerText();
const outcome = async () => [await results(), await log()].join('\n');

async function changesOutcome(act: () => Promise<unknown>) {
  const before = await outcome();
  await act();
  await expect.poll(outcome).not.toBe(before);
}

test('the lens opens the verdict on the call', async () => {
  await editor.openFile(CLIENT, 10, 36);
  await editor.page.locator('.codelens-decoration a', { hasText: 'Simulate cascade' }).click();
  await expect.poll(verdict).toMatch(/^Above 1\.2 s at payments, booking runs out of slots and GET \/events/);
  await expect.poll(summary).toMatch(/succeeds \d% of the time as written, and 100% when protected/);
});

test('the page follows each theme', async () => {
  const themes = { light: 'Light Modern', 'high-contrast': 'Dark High Contrast', dark: 'Dark Modern' };
  const colours = new Set<string>();
  await editor.runCommand('View: Toggle Primary Side Bar Visibility');
  for (const [kind, theme] of Object.entries(themes)) {
    await editor.chooseTheme(theme);
    await editor.webview.locator(`body.vscode-${kind}`).waitFor();
    colours.add(await editor.webview.locator('h1').evaluate((title) => getComputedStyle(title).color));
    await editor.screenshot(`cascade-${kind}`);
  }
  expect(colours.size).toBe(3);
  await field('Charts').evaluate((charts) => charts.scrollIntoView());
  await editor.screenshot('cascade-charts');
  await button('Save numbers').scrollIntoViewIfNeeded();
  await editor.screenshot('cascade-numbers');
});

test('healthy and down spare the page views, and slow does once it is fast enough', async () => {
  const isSpared = async () => /gateway GET \/events\s+[\d,]+\s+100%/.test(await results());
  for (const condition of ['Healthy', 'Slow', 'Down', 'Slow']) {
    await field(condition).check();
    await expect.poll(isSpared).toBe(condition !== 'Slow');
  }
  await field('Latency when slow').fill('600');
  await expect.poll(isSpared).toBe(true);
  await field('Latency when slow').fill('4000');
  await expect.poll(isSpared).toBe(false);
});

test('scrubbing and playing fill the pool, and the condition can change during play', async () => {
  await field('Time').fill('5');
  await expect.poll(pool).toBeLessThan(12);
  await field('Time').fill('25');
  await expect.poll(pool).toBe(20);
  await field('Time').fill('11');
  await button('Play').click();
  await changesOutcome(() => field('Down').check());
  await expect.poll(() => field('Time').inputValue().then(Number)).toBeGreaterThan(12);
  await button('Pause').click();
  await field('Slow').check();
});

test.each([
  ['Timeout in milliseconds', '900', '400'],
  ['Failure threshold in percent', '90', '50'],
  ['Window in calls', '60', '20'],
  ['Open time in seconds', '12', '5'],
  ['Jitter in percent', '0', '20'],
  ['Probes', '9', '3'],
  ['Bulkhead limit', '2', '10'],
  ['Seed', '7', '1'],
])('the value "%s" changes the run', async (name, value, usual) => {
  await changesOutcome(() => field(name).fill(value));
  await changesOutcome(() => field(name).fill(usual));
});

test('each switch changes the run by keyboard, but for those that a payment must not have', async () => {
  const flip = (name: string) => changesOutcome(() => field(name).press('Space'));
  for (const name of ['Retry', 'Fallback']) {
    expect(await field(name).isDisabled()).toBe(true);
    await editor.webview.getByText(`${name} cannot be added from here`).waitFor();
  }
  await flip('Breaker');
  expect(await log()).toBe('No breaker opens.');
  for (const name of ['Timeout', 'Bulkhead']) await flip(name);
  expect(await button('Apply to code').isDisabled()).toBe(true);
  for (const name of ['Bulkhead', 'Timeout', 'Breaker']) await flip(name);
});

test('the minimum delays the opening once it is the larger part of the window', async () => {
  await changesOutcome(() => field('Window in calls').fill('400'));
  await changesOutcome(() => field('Failure threshold in percent').fill('5'));
  await changesOutcome(() => field('Minimum calls').fill('400'));
  await field('Failure threshold in percent').fill('50');
  await field('Window in calls').fill('20');
  await field('Minimum calls').fill('10');
});

test('every experiment runs', async () => {
  const ids = await field('Experiment')
    .locator('option')
    .evaluateAll((options) => options.map((option: any) => option.value));
  expect(ids).toHaveLength(8);
  for (const id of [...ids.slice(1), '']) {
    const before = await summary();
    await field('Experiment').selectOption(id);
    await expect.poll(summary).not.toBe(before);
    if (id) await editor.screenshot(`experiment-${id}`);
  }
});

test('an edited number moves the verdict, can be reset, and is saved to seawall.json', async () => {
  await field('booking slots').fill('35');
  await expect.poll(verdict).toContain('If booking has 35 slots, then above 2.2 s');
  await button('Reset numbers').click();
  await expect.poll(verdict).toContain('Above 1.2 s');
  await field('booking slots').fill('35');
  await button('Save numbers').click();
  await expect
    .poll(() => readFileSync(path.join(editor.folder, 'seawall.json'), 'utf8'))
    .toContain('"slots": 35');
});

test('choices survive a reload', async () => {
  await changesOutcome(() => field('Timeout in milliseconds').fill('650'));
  await editor.reload();
  await expect.poll(verdict).toContain('Above 2.2 s');
  expect(await field('Timeout in milliseconds').inputValue()).toBe('650');
});

test('a step of the path leads to its source', async () => {
  await field('Call path').getByRole('link', { name: 'checkout', exact: true }).click();
  await editor.page.locator('.monaco-editor[data-uri$="booking/checkout.ts"]').waitFor();
});

test('Apply to code writes the chosen values, and the page follows', async () => {
  await editor.openFile(CLIENT);
  await button('Apply to code').click();
  await expect.poll(() => editor.visibleText(CLIENT)).toContain('paymentsPolicy');
  await editor.webview.getByText('The code already has these.').waitFor();
  expect(await field('Timeout in milliseconds').inputValue()).toBe('650');
  await expect.poll(summary).toMatch(/100%/);
  await editor.screenshot('cascade-applied');
});

test('where several routes reach the call, the user picks one', async () => {
  // A file opens in the group that has the focus, where it would cover the page.
  await editor.runCommand('View: Focus First Editor Group');
  await editor.openFile('booking/server.ts', 19, 1);
  await editor.page.keyboard.insertText("app.post('/gifts', (request) => checkout(request.body));");
  await editor.webview.getByLabel('Path from').selectOption('POST /gifts');
  await expect.poll(() => field('Call path').innerText()).toContain('POST /gifts');
});

test('the page allows no source by default, and scripts only by nonce', async () => {
  const policy = await editor.webview
    .locator('meta[http-equiv="Content-Security-Policy"]')
    .getAttribute('content');
  expect(policy).toMatch(/^default-src 'none';.*script-src 'nonce-[\w-]+';/);
});
