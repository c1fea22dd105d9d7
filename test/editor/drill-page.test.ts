import { execFileSync } from 'node:child_process';
import { pathToFileURL } from 'node:url';
import { buildSync } from 'esbuild';
import type { Page } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import type { DrilledRoute, DrillReport } from '../../server/src/drill/report';
import { project } from '../support/project';
import { openBrowser } from './support/browser';

let browser: Awaited<ReturnType<typeof openBrowser>>;

beforeAll(async () => void (browser = await openBrowser()));
afterAll(() => browser?.close());

/** Twenty requests a second, of which `ok` succeed; the fault starts after three seconds. */
function route(ok: number[], rest: Partial<DrilledRoute> = {}): DrilledRoute {
  const total = (part: number[]) => ({ arrived: 20 * part.length, ok: part.reduce((a, b) => a + b) });
  return {
    before: total(ok.slice(0, 3)),
    during: total(ok.slice(3)),
    needsDependency: false,
    isInner: false,
    patienceMs: 2000,
    series: ok.map((count) => ({ arrived: 20, ok: count })),
    ...rest,
  };
}

const FAILED: DrillReport = {
  version: 1,
  dependency: 'payments',
  fault: 'hang',
  held: false,
  summary: 'When payments hangs, GET /events goes down with it.',
  reasons: ['GET /events does not call payments, and fell from 100% to 30%.'],
  notes: ['The size of the pool is assumed.'],
  addresses: ['127.0.0.1:4002'],
  seconds: { before: 3, during: 5 },
  routes: {
    'GET /events': route([20, 20, 20, 20, 8, 2, 0, 0], {
      predicted: { before: 1, during: 0.24, series: [1, 1, 1, 0.9, 0.3, 0, null, 0] },
    }),
    'POST /checkouts': route([20, 20, 20, 0, 0, 0, 0, 0], {
      needsDependency: true,
      predicted: { before: 1, during: 0, series: [1, 1, 1, 0, 0, 0, 0, 0] },
    }),
    'GET /health': route([20, 20, 20, 20, 20, 20, 20, 20]),
    'booking.GET /events': route([20, 20, 20, 20, 8, 2, 0, 0], { isInner: true }),
  },
  calls: {
    before: 60,
    during: 20,
    heldMs: { p50: 1200, longest: 3400 },
    stillHeld: { count: 18, longestMs: 5000 },
    statedHold: { text: 'no limit' },
    peakInFlight: { before: 3, during: 20 },
    inFlight: [2, 3, 2, 15, 20, 20, 20, 20],
    stoppedAfterMs: 1300,
  },
};

/** Opens the report's file. An error on the page, such as a breach of its policy, fails the test. */
async function opened(report: DrillReport, options = {}) {
  const { root, write } = project({ 'report.json': JSON.stringify(report) });
  // The page's script is looked for beside the command, so this runs as a bundle that takes itself to be there.
  buildSync({
    entryPoints: ['server/src/cli/drill-html.ts'],
    outfile: `${root}/html.cjs`,
    bundle: true,
    platform: 'node',
    define: { __dirname: JSON.stringify(`${process.cwd()}/dist`) },
  });
  const program = `const report = require('./report.json'); require('./html.cjs').drillAsHtml(report, [report.summary])`;
  write('drill.html', execFileSync(process.execPath, ['-p', program], { cwd: root }));
  const page = await browser.strictPage({ viewport: { width: 900, height: 900 }, ...options });
  await page.goto(pathToFileURL(`${root}/drill.html`).href);
  return page;
}

const section = (page: Page, name: string) => page.getByRole('region', { name, exact: true });
const cells = (page: Page, name: string) =>
  page
    .getByRole('row')
    .filter({ has: page.getByRole('rowheader', { name, exact: true }) })
    .getByRole('cell')
    .allInnerTexts();

/** How many pixels of a route's chart have the colour of the measured line, and of the predicted one. */
const ink = (page: Page, name: string) =>
  section(page, name)
    .locator('canvas')
    .evaluate((canvas: any) => {
      const pixels = new Uint32Array(
        canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data.buffer,
      );
      return [0xffda6909, 0xff2f2924].map((colour) => pixels.filter((each) => each === colour).length);
    });

test('it gives the verdict, and lays the prediction over each route that has one', async () => {
  const page = await opened(FAILED);
  expect(await page.locator('h1').innerText()).toBe(`✕ ${FAILED.summary}`);
  expect(await page.getByLabel('Reasons').innerText()).toBe(FAILED.reasons[0]);
  expect(await page.getByLabel('Notes').innerText()).toBe(FAILED.notes[0]);
  expect(await cells(page, 'GET /events')).toEqual(['60', '100%', '100%', '100', '30%', '24%']);
  await expect.poll(async () => Math.min(...(await ink(page, 'GET /events')))).toBeGreaterThan(50);
  const dashes = await section(page, 'GET /events')
    .locator('.sample path')
    .evaluateAll((paths) => paths.map((path) => path.getAttribute('stroke-dasharray')));
  expect(dashes).toEqual(['', '6 3']);

  expect(await section(page, 'GET /health').innerText()).toContain('No prediction');
  expect(await cells(page, 'GET /health')).toEqual(['60', '100%', 'none', '100', '100%', 'none']);
  expect((await ink(page, 'GET /health'))[1]).toBe(0);

  expect(await cells(page, 'Hold, measured')).toEqual([
    'median 1.2 s, longest 3.4 s; 18 calls still waiting at the end, for up to 5 s',
  ]);
  expect(await cells(page, 'Hold, as the review states')).toEqual(['no limit']);
  expect(await cells(page, 'Peak in flight')).toEqual(['3 before the fault, 20 during']);
  expect(await cells(page, 'Calls stopped')).toEqual(['1.3 s into the fault']);
  expect(await page.getByRole('button').count()).toBe(0);
  await page.screenshot({ path: '.cache/screenshots/drill-file.png', fullPage: true });

  expect(await section(page, 'booking.GET /events').count()).toBe(0);
  await page.getByText('Routes behind these: 1').click();
  await expect.poll(async () => (await ink(page, 'booking.GET /events'))[0]).toBeGreaterThan(50);
});

test('a drill that held fits a narrow, dark window', async () => {
  const calls = { ...FAILED.calls, heldMs: undefined, stillHeld: undefined, stoppedAfterMs: undefined };
  const page = await opened(
    { ...FAILED, held: true, fault: 'slow', delayMs: 4000, summary: 'All is well.', reasons: [], calls },
    { colorScheme: 'dark', viewport: { width: 380, height: 800 } },
  );
  expect(await page.locator('header').innerText()).toMatch(/^✓ All is well\.[^]*answered 4 s late/);
  expect(await cells(page, 'Calls stopped')).toEqual(['no, they kept coming']);
  expect(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth)).toBe(0);
  await page.screenshot({ path: '.cache/screenshots/drill-file-narrow.png', fullPage: true });
});

test.each([true, false])('names stay text (scripts: %s)', async (javaScriptEnabled) => {
  const name = `GET /</script></pre></title><img src=x onerror="document.title='run'"><!--`;
  const routes = Object.fromEntries([name, '__proto__'].map((key) => [key, FAILED.routes['GET /events']]));
  const page = await opened(
    { ...FAILED, dependency: name, summary: name, reasons: [name], notes: [name], addresses: [name], routes },
    { javaScriptEnabled },
  );
  expect(await page.title()).toBe(`Drill: ${name}`);
  expect(await page.locator('img').count()).toBe(0);
  expect(await page.locator(javaScriptEnabled ? '.routes h3' : 'pre').allInnerTexts()).toEqual(
    javaScriptEnabled ? [name, '__proto__'] : [name],
  );
});
