import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { app, configured, study } from '../cascade/study';
import { project } from '../support/project';
import { openBrowser } from './support/browser';

const ROOT = path.resolve(__dirname, '../..');
const ADDRESS = 'http://localhost/cascade.html';
let browser: Awaited<ReturnType<typeof openBrowser>>;
let gatepass: string;

beforeAll(async () => {
  const command = [
    'dist/seawall.js',
    'simulate',
    'examples/gatepass/booking/payments-client.ts:10',
    '--format',
    'html',
  ];
  gatepass = execFileSync(process.execPath, command, { cwd: ROOT, encoding: 'utf8', maxBuffer: 2 ** 24 });
  browser = await openBrowser();
});
afterAll(() => browser?.close());

const field = (name: string) => browser.page.getByLabel(name, { exact: true });
const button = (name: string) => browser.page.getByRole('button', { name, exact: true });
const textOf = (selector: string) => browser.page.locator(selector).allInnerTexts().then(String);
const screenshot = (name: string) =>
  browser.page.screenshot({ path: `${ROOT}/.cache/screenshots/${name}.png`, fullPage: true });
const post = (message: object) =>
  browser.page.evaluate((data) => (globalThis as any).postMessage(data), message);

async function open(body = gatepass) {
  await browser.page.unrouteAll();
  await browser.page.route(ADDRESS, (route) => route.fulfill({ body, contentType: 'text/html' }));
  await browser.page.goto(ADDRESS);
}

/** The same page with no data of its own, and with this test in the place of the extension. */
async function openAsInEditor(editing: object = { written: {}, locks: {} }, shop: object = {}) {
  const dependencies = { pay: { hosts: ['pay.example.com'], p99Ms: 300 } };
  const { cascade } = study({
    'app.ts': app(),
    'seawall.json': JSON.stringify({ ...JSON.parse(configured(shop)), dependencies }),
  });
  const host = `<script>window.sent = []; window.acquireVsCodeApi = () => ({ postMessage: (message) => sent.push(message), getState() {}, setState() {} });</script>`;
  await open(
    gatepass.replace(/<meta http-equiv.*\n/, '').replace(/<script type="application\/json".*\n/, host),
  );
  await browser.page.waitForFunction('sent.length > 0');
  await post({ kind: 'cascade', cascade: { ...cascade, editing }, target: {}, visit: 'first' });
  await browser.page.locator('.summary').waitFor();
}

test.each(['Slow', 'Down', 'Healthy'])('%s: the summary, the path and the table agree', async (condition) => {
  await open();
  await field(condition).check();
  const shares = async () => {
    const summary = (await textOf('.summary')).replaceAll(/(\d+%) of the time either way/g, '$1 and $1');
    const table = await textOf('.results');
    const graphs = await browser.page.locator('.graph .row').allInnerTexts();
    return ['GET /events', 'POST /checkouts'].map((route) => ({
      summary: new RegExp(`${route}\\D*(\\d+%)\\D*(\\d+%)`).exec(summary)?.slice(1),
      path: graphs.map((graph) => new RegExp(`${route}\\D*(\\d+%)`).exec(graph)?.[1]),
      gateway: new RegExp(`gateway ${route}.*`).exec(table)?.[0].match(/\d+%/g),
      booking: new RegExp(`booking ${route}.*`).exec(table)?.[0].match(/\d+%/g),
    }));
  };
  const [none, all] = [
    ['0%', '0%'],
    ['100%', '100%'],
  ];
  const expected = { Slow: [['0%', '100%'], none], Down: [all, none], Healthy: [all, all] }[condition]!;
  await expect
    .poll(shares)
    .toEqual(expected.map((pair) => ({ summary: pair, path: pair, gateway: pair, booking: pair })));
});

test('the exported page runs from a file, with no error and no request', async () => {
  const { root } = project({ 'cascade page.html': gatepass });
  const page = await browser.strictPage({});
  const requests: string[] = [];
  page.on('request', (request) => requests.push(request.url()));
  const address = pathToFileURL(`${root}/cascade page.html`).href;
  await page.goto(address);
  const summary = page.locator('.summary');
  const slow = await summary.innerText();
  await page.getByLabel('Down', { exact: true }).check({ force: true });
  await expect.poll(() => summary.innerText()).not.toBe(slow);
  expect(await page.locator('canvas').count()).toBeGreaterThan(0);
  expect(requests).toEqual([address]);
});

test('typing a window leaves the minimum alone, and a field shows all its digits', async () => {
  await open();
  await field('Window in calls').clear();
  await field('Window in calls').pressSequentially('1000');
  await field('Window in calls').blur();
  expect(await field('Minimum calls').inputValue()).toBe('10');
  expect(await field('Window in calls').evaluate((input) => input.scrollWidth - input.clientWidth)).toBe(0);
  await field('Window in calls').fill('4');
  await expect.poll(() => field('Minimum calls').inputValue()).toBe('4');
});

test('a scenario that is too large is refused, and runs again once it is not', async () => {
  await open();
  await field('gateway GET /events: rate').fill('20000');
  await expect.poll(() => textOf('.problem')).toContain("the page's limit is 1,000,000");
  await button('Reset numbers').click();
  await browser.page.locator('.summary').waitFor();
});

test('suggestions follow edited numbers, until a value is chosen', async () => {
  await openAsInEditor();
  const timeout = () => field('Timeout in milliseconds').inputValue();
  expect(await timeout()).toBe('600');
  await field('pay POST /charges: p99').fill('4000');
  await expect.poll(timeout).toBe('8000');
  expect(await field('Bulkhead limit').inputValue()).toBe('60');
  await field('Timeout in milliseconds').fill('5000');
  await button('Reset numbers').click();
  await expect.poll(() => field('Bulkhead limit').inputValue()).toBe('10');
  expect(await timeout()).toBe('5000');
});

test('a p50 above the p99 cannot be saved', async () => {
  await openAsInEditor();
  await field('pay POST /charges: p50').fill('900');
  await expect.poll(() => textOf('main')).toContain('p50 of 900 ms is above its p99 of 300 ms');
  expect(await button('Save numbers').isDisabled()).toBe(true);
});

test('Apply sends the switches shown, and a locked one says why', async () => {
  await openAsInEditor({
    written: { bulkhead: { limit: 3 } },
    locks: { breaker: { reason: 'of a reason' } },
  });
  expect([await field('Breaker').isDisabled(), await field('Breaker').isChecked()]).toEqual([true, false]);
  expect(await textOf('.locks')).toBe('Breaker cannot be added from here: of a reason.');
  await field('Bulkhead').uncheck();
  await browser.page.getByText('It removes: bulkhead.').waitFor();
  await button('Apply to code').click();
  expect(await browser.page.evaluate('sent.at(-1)')).toEqual({
    kind: 'apply',
    protections: { timeoutMs: 600 },
  });
  await screenshot('page-locked');
});

test.each([
  ['save', 'Save numbers', 'shop slots'],
  ['apply', 'Apply to code', 'Bulkhead limit'],
])('the answer to "%s" outlives playing, and not the next edit', async (about, name, edited) => {
  await openAsInEditor();
  await field(edited).fill('30');
  await button(name).click();
  await post({ kind: 'notice', about, lines: ['Done.'] });
  await field('Time').fill('5');
  await expect.poll(() => textOf('.notice')).toContain('Done.');
  await field(edited).fill('40');
  await expect.poll(() => textOf('.notice')).not.toContain('Done.');
  expect(await button(name).isEnabled()).toBe(true);
});

test('it follows the dark preference, and fits 360 px with nothing to scroll sideways', async () => {
  const { page } = browser;
  const brightness = () =>
    page
      .evaluate<string>('getComputedStyle(document.body).backgroundColor')
      .then((colour) => Number(/\d+/.exec(colour)));
  await page.setViewportSize({ width: 900, height: 900 });
  await open();
  await page.locator('.chart').first().waitFor();
  expect(await brightness()).toBe(255);
  await screenshot('page-light');
  await page.emulateMedia({ colorScheme: 'dark' });
  expect(await brightness()).toBeLessThan(40);
  await screenshot('page-dark');

  await page.setViewportSize({ width: 360, height: 800 });
  const overflowing = `[...document.querySelectorAll('html, .scrolls, .results td')].filter((each) => each.scrollWidth > each.clientWidth).length`;
  await expect.poll(() => page.evaluate(overflowing)).toBe(0);
  await screenshot('page-narrow');
});

test('with no known limit, "Try a limit" leads to the what-if, which changes the verdict', async () => {
  await openAsInEditor(undefined, { slots: undefined });
  await button('Try a limit').click();
  await browser.page.keyboard.press('Control+A');
  await browser.page.keyboard.type('20');
  await expect.poll(() => textOf('h1')).toContain('If shop has 20 slots');
});

test("a drill takes the page's condition, and an exported file offers none", async () => {
  await open();
  await browser.page.locator('.summary').waitFor();
  expect(await button('Run a drill').count()).toBe(0);

  await openAsInEditor();
  await field('Latency when slow').fill('2500');
  for (const condition of ['Slow', 'Down', 'Healthy']) {
    await field(condition).check();
    await button('Run a drill').dblclick();
  }
  expect(await browser.page.evaluate('sent.slice(1)')).toEqual([
    { kind: 'drill', fault: { kind: 'slow', delayMs: 2500 } },
    { kind: 'drill', fault: { kind: 'down' } },
    { kind: 'drill' },
  ]);
});
