import { type BrowserContextOptions, chromium } from 'playwright-core';
import { expect, onTestFinished } from 'vitest';
import { browser, required } from './programs';

/** Only localhost resolves, which also shows that nothing under test needs the network. */
export async function openBrowser() {
  const instance = await chromium.launch({
    executablePath: required(browser, 'Chromium', 'CHROMIUM'),
    args: ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost'],
  });
  const page = await instance.newPage({ viewport: { width: 1440, height: 900 } });
  page.setDefaultTimeout(30_000);

  /** A page for one test. If it logs an error, as it does for a breach of its policy, the test fails. */
  const strictPage = async (options: BrowserContextOptions) => {
    const own = await instance.newPage(options);
    const errors: string[] = [];
    own.on('pageerror', ({ message }) => errors.push(message));
    own.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
    onTestFinished(async () => {
      await own.close();
      expect(errors).toEqual([]);
    });
    return own;
  };
  return { page, strictPage, close: () => instance.close() };
}
