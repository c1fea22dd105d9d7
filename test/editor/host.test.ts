import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { runTests } from '@vscode/test-electron';
import { build } from 'esbuild';
import { expect, onTestFinished, test } from 'vitest';
import { openBrowser } from './support/browser';
import { startCodeServer } from './support/code-server';
import { codeServer } from './support/programs';

const extensionDevelopmentPath = path.resolve('.');
const extensionTestsPath = path.resolve('.cache/host-suite.js');

async function runInCodeServer(home: string, folder: string, isDone: () => boolean) {
  const server = await startCodeServer({ home });
  const browser = await openBrowser().catch(async (error) => server.stop().then(() => Promise.reject(error)));
  try {
    const payload = Object.entries({ extensionDevelopmentPath, extensionTestsPath }).map(([key, file]) => [
      key,
      `vscode-remote://${server.host}${file}`,
    ]);
    const query = new URLSearchParams({ folder, payload: JSON.stringify(payload) });
    await browser.page.goto(`http://${server.host}/?${query}`);
    await expect.poll(isDone, { timeout: 170_000 }).toBe(true);
  } finally {
    await browser.close();
    await server.stop();
  }
}

test('the extension passes its suite in the extension host', async () => {
  const home = mkdtempSync(path.join(tmpdir(), 'seawall-host-'));
  onTestFinished(() => rmSync(home, { recursive: true, force: true, maxRetries: 5 }));
  const folder = path.join(home, 'gatepass');
  const resultsFile = path.join(folder, 'results.json');
  cpSync('examples/gatepass', folder, { recursive: true });
  await build({
    entryPoints: ['test/editor/host/suite.ts'],
    outfile: extensionTestsPath,
    bundle: true,
    platform: 'node',
    external: ['vscode'],
  });

  if (codeServer) await runInCodeServer(home, folder, () => existsSync(resultsFile));
  else await runTests({ extensionDevelopmentPath, extensionTestsPath, launchArgs: [folder] });

  const results = Object.entries(JSON.parse(readFileSync(resultsFile, 'utf8')));
  expect(results.length).toBeGreaterThan(0);
  expect(results.filter(([, result]) => result !== 'passed')).toEqual([]);
});
