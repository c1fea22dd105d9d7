import { chromium } from 'playwright-core';
import { browser, required } from './programs';

/** Only localhost resolves, which also shows that nothing under test needs the network. */
export async function openBrowser() {
  const instance = await chromium.launch({
    executablePath: required(browser, 'Chromium', 'CHROMIUM'),
    args: ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost'],
  });
  const page = await instance.newPage({ viewport: { width: 1440, height: 900 } });
  page.setDefaultTimeout(30_000);
  return { page, close: () => instance.close() };
}
