import type { Bound, CallForm, ClientEntry } from '../../client-entry';

// Both libraries give up after 30 s, unless a timeout of 0 tells them to wait for ever.

const setter = (member: string): Bound => ({
  mechanism: 'setter',
  member,
  style: 'call',
  covers: 'total',
  detectOnly: true,
});

/** Whoever wrote 0 found 30 s too short, so no fix chooses a value. */
const onCall: Bound = {
  mechanism: 'number-option',
  on: 'call',
  option: 'timeout',
  covers: 'total',
  detectOnly: true,
};

/** A wait within a page calls no dependency of its own. */
const wait = {
  effect: 'read',
  onlyWhereUnbounded: true,
  bounds: [onCall, setter('setDefaultTimeout')],
} satisfies Partial<CallForm>;

function pageCalls(functionOptions: number): CallForm[] {
  const navigation = { effect: 'read', onlyWhereUnbounded: true } as const;
  return [
    { path: /goto/, url: 0, options: 1, effect: 'read' },
    { ...navigation, path: /reload|goBack|goForward|waitForNavigation/, options: 0 },
    { ...navigation, path: /setContent|waitForURL|waitForLoadState/, options: 1 },
    { ...wait, path: /launch/, options: 0, bounds: [onCall] },
    { ...wait, path: /pdf|waitForNetworkIdle/, options: 0 },
    { ...wait, path: /waitFor(Selector|XPath|Request|Response|Frame|Event)/, options: 1 },
    { ...wait, path: /waitForFunction/, options: functionOptions },
  ];
}

const browser = {
  evidence: 'read',
  types: /Page|Frame|Browser|BrowserContext/,
  derivations: [
    { path: /(newPage|newContext|create(Incognito)?BrowserContext|defaultBrowserContext|mainFrame)\(\)/ },
    { path: /(pages|contexts|frames)\(\)\.(\d+|\*)/ },
  ],
  bounds: [onCall, setter('setDefaultNavigationTimeout'), setter('setDefaultTimeout')],
  zeroMeansNever: true,
  inheritsSettings: true,
  service: 'the browser',
  hostVaries: true,
  remedy: 'replace the timeout of 0 with the longest wait that you can accept',
  defaultTimeout: { ms: 30_000, covers: 'total' },
  failure: { shows: 'throws', status: [] },
} satisfies Partial<ClientEntry>;

export const puppeteer: ClientEntry = {
  ...browser,
  id: 'puppeteer',
  versions: '<25',
  label: 'Puppeteer',
  packages: ['puppeteer', 'puppeteer-core', 'puppeteer-extra'],
  clients: [{ path: /(?:)/ }, { path: /(?:use\(\)\.)*(?:launch|connect)\(\)/ }],
  calls: pageCalls(1),
};

export const playwright: ClientEntry = {
  ...browser,
  id: 'playwright',
  versions: '>=1 <2',
  otherVersions: { 'playwright-extra': '>=4 <5' },
  label: 'Playwright',
  packages: ['playwright', 'playwright-core', 'playwright-chromium', 'playwright-extra'],
  clients: [
    { path: /(chromium|firefox|webkit|\*)(\.(launch|launchPersistentContext|connect|connectOverCDP)\(\))?/ },
  ],
  calls: pageCalls(2),
};
