import { cpSync, existsSync, readFileSync } from 'node:fs';
import { spawnSync } from 'node:child_process';
import type { Page } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { SEAWALL, seawall } from '../support/cli';
import { project } from '../support/project';
import { openBrowser } from './support/browser';

let browser: Awaited<ReturnType<typeof openBrowser>>;

beforeAll(async () => void (browser = await openBrowser()));
afterAll(() => browser?.close());

function shop() {
  const { root } = project({});
  cpSync('test/editor/fixtures/shop', root, { recursive: true });
  return root;
}

async function exported(root: string, options = {}) {
  const { stdout: html, stderr } = seawall(root, 'risks', '--format', 'html');
  expect(html, stderr).toContain("default-src 'none'");
  expect(html).not.toContain(root);
  const page = await browser.strictPage({ viewport: { width: 1280, height: 860 }, ...options });
  await page.setContent(html);
  return page;
}

const chosen = (page: Page) => page.locator('.details h2').innerText();
const stage = (page: Page, name: string) => page.getByRole('group', { name, exact: true }).textContent();
const overflow = (page: Page) => page.evaluate(() => document.documentElement.scrollWidth - innerWidth);

test('it opens on the worst dependency, with all that goes down with it', async () => {
  const page = await exported(shop());
  expect(await chosen(page)).toBe('tax.example.com');
  expect(await stage(page, 'Waiting on it')).toContain('POST /orders');
  expect(await stage(page, 'Held meanwhile')).toContain('5 connections');
  expect(await page.getByRole('button', { name: 'Run a drill' }).count()).toBe(0);
  const lost = await stage(page, 'Going down with it');
  expect(lost).toContain('GET /products/:id');
  expect(lost).not.toMatch(/POST \/orders|GET \/help/);
  await expect.poll(() => page.locator('.links path.lost[d^=M]').count()).toBeGreaterThan(0);
  await page.screenshot({ path: '.cache/screenshots/risk-map-file.png' });

  await page.getByRole('option', { name: 'search.example.com' }).click();
  expect(await stage(page, 'Waiting on it')).toContain('GET /search/suggestions');
  expect(await stage(page, 'Held meanwhile')).toContain('No shared limit is known');
  expect(await page.locator('.links path.lost').count()).toBe(0);
});

test('the keyboard chooses, and a route in the filter finds what can take it down', async () => {
  const page = await exported(shop());
  const names = await page.getByRole('option').locator('.name').allInnerTexts();
  for (const key of ['Tab', 'Tab', 'ArrowDown']) await page.keyboard.press(key);
  await expect.poll(() => chosen(page)).toBe(names[1]);
  await page.keyboard.press('End');
  await expect.poll(() => chosen(page)).toBe(names.at(-1));

  await page.getByLabel('Filter').fill('get /products');
  await expect
    .poll(() => page.getByRole('option').locator('.name').allInnerTexts())
    .toEqual(['tax.example.com']);
  expect(await page.locator('.application .routes li').count()).toBe(4);
  await page.getByLabel('Filter').fill('nothing like it');
  await page.getByText('No dependency matches.').waitFor();
});

test('its commands run, and odd names stay text in the page and in the shell', async () => {
  const name = `</script><img src=x> $(touch ran) it's`;
  const { root } = project({
    'package.json': '{}',
    "-it's $(touch ran).ts": `import express from 'express';
      express().get(${JSON.stringify(`/${name}`)}, async () => (await fetch('https://tax.example.com')).json());`,
    'seawall.json': JSON.stringify({ version: 1, dependencies: { [name]: { hosts: ['tax.example.com'] } } }),
  });
  const page = await exported(root);
  expect(await chosen(page)).toBe(name);
  expect(await stage(page, 'Waiting on it')).toContain(`GET /${name}`);
  expect(await page.locator('img').count()).toBe(0);

  const commands = await page.locator('.commands dd').allTextContents();
  const script = [`seawall() { "$NODE" "$SEAWALL" "$@"; }`, ...commands].join('\n');
  const env = { ...process.env, NODE: process.execPath, SEAWALL };
  const { status, stdout, stderr } = spawnSync('sh', ['-ec', script], { cwd: root, env, encoding: 'utf8' });
  expect(status, stderr).toBe(0);
  expect(stdout).toContain('AbortSignal.timeout');
  expect(readFileSync(`${root}/cascade.html`, 'utf8')).toContain('<title>Cascade: ');
  expect(existsSync(`${root}/ran`)).toBe(false);
});

test('it can be read without scripts', async () => {
  const page = await exported(shop(), { javaScriptEnabled: false });
  expect(await page.locator('h2').first().innerText()).toBe('1. tax.example.com');
  expect(await page.locator('main').textContent()).toMatch(
    /POST \/orders.*5 connections.*GET \/products.*seawall fix/s,
  );
});

test('500 routes and 100 dependencies stay compact, also on a narrow, dark screen', async () => {
  const routes = Array.from({ length: 500 }, (_, index) => {
    const call = `await (await fetch('https://partner-${index % 100}.example.com/')).json();`;
    const body =
      index % 100 === 7
        ? `await db.transaction(async () => { ${call} });`
        : `await db('rows').select(); ${call}`;
    return `app.get('/api/v1/area-${index % 37}/thing-${index}', async () => { ${body} });`;
  });
  const { root } = project({
    'package.json': '{}',
    'app.ts': `import express from 'express'; import knex from 'knex';
      const db = knex({ client: 'pg', pool: { max: 5 }, acquireConnectionTimeout: 1000 });
      const app = express();\n${routes.join('\n')}`,
  });
  const page = await exported(root, { colorScheme: 'dark' });
  expect(await chosen(page)).toBe('partner-7.example.com');
  expect(await page.getByRole('option').count()).toBeGreaterThanOrEqual(100);
  expect(await page.locator('.application .marks .mark').count()).toBe(500);
  expect(await page.locator('.group').count()).toBe(37);
  expect(await page.locator('.links path').count()).toBeLessThanOrEqual(18);
  expect(await page.evaluate(() => document.body.scrollHeight)).toBeLessThan(1720);
  expect(await page.evaluate(() => getComputedStyle(document.body).backgroundColor)).toBe('rgb(20, 24, 29)');
  await page.screenshot({ path: '.cache/screenshots/risk-map-large.png', fullPage: true });
  await page.setViewportSize({ width: 360, height: 740 });
  expect(await overflow(page)).toBe(0);
});
