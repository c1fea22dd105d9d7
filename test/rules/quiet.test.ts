import { expect, test } from 'vitest';
import { checkEach, filesIn } from '../analysis/check';
import { project } from '../support/project';

const CALL = "export const load = () => fetch('https://a.example.com');";
const manifest = (fields) => JSON.stringify(fields);

test.each([
  ['test', 'a.ts', { 'a.ts': `describe('a', () => { it('b', () => fetch('https://a.example.com')); });` }],
  ['test', 'a.ts', { 'a.ts': `beforeAll(() => fetch('https://a.example.com'));` }],
  ['server', 'a.ts', { 'a.ts': `import { describe } from './docs';\ndescribe('GET /a', {});\n${CALL}` }],
  ['test', 'integration-tests/a.ts', { 'integration-tests/a.ts': CALL }],
  ['test', 'apps/api-e2e/a.ts', { 'apps/api-e2e/a.ts': CALL }],
  ['server', 'src/ab-tests/a.ts', { 'src/ab-tests/a.ts': CALL }],
  ['server', 'src/e2e-encryption/a.ts', { 'src/e2e-encryption/a.ts': CALL }],
  [
    'test',
    'a.ts',
    { 'a.ts': CALL, 'package.json': manifest({ name: '@shop/tests', devDependencies: { jest: '29' } }) },
  ],
  [
    'server',
    'a.ts',
    { 'a.ts': CALL, 'package.json': manifest({ name: 'test', devDependencies: { jest: '29' } }) },
  ],
  [
    'server',
    'a.ts',
    {
      'a.ts': CALL,
      'package.json': manifest({ name: 'api-test', dependencies: { express: '5', jest: '29' } }),
    },
  ],
  ['browser', 'a.ts', { 'a.ts': `import { ref } from 'vue';\nconst scheme = 'https';\n${CALL}` }],
  ['server', 'a.ts', { 'a.ts': `import { ref } from 'vue';\nconst https = require('https');\n${CALL}` }],
  ['extension', 'a.ts', { 'a.ts': `import * as vscode from 'vscode';\n${CALL}` }],
  ['extension', 'a.js', { 'a.js': `chrome.runtime.onMessage.addListener(() => {});\n${CALL}` }],
  ['server', 'a.js', { 'a.js': `// Called by chrome.runtime.sendMessage\n${CALL}` }],
  ['extension', 'clip/js/a.js', { 'clip/js/a.js': CALL, 'clip/manifest.json': '{ "manifest_version": 3 }' }],
  ['server', 'a.js', { 'a.js': CALL, 'manifest.json': '{ "name": "A web app", "display": "standalone" }' }],
  ['extension', 'a.ts', { 'a.ts': CALL, 'package.json': manifest({ devDependencies: { wxt: '0.20' } }) }],
  [
    'server',
    'a.ts',
    {
      'a.ts': `import 'x';\nimport * as vscode from 'vscode';`,
      'seawall.json': '{ "alsoReview": ["extension"] }',
    },
  ],
])('%s code: %s, case %#', (role, file, files) => {
  const { reviewer, root } = project(files);
  expect(reviewer.workspace.role(`${root}/${file}`)).toBe(role);
});

const TIMED = "fetch('https://a.example.com', { signal: AbortSignal.timeout(2000) })";
const ISOLATION = '// expect: missing-breaker, missing-bulkhead';

checkEach({
  'only the server side of a page is reviewed': `
// file: page.tsx
import { useEffect, useState } from 'react';
const API = 'https://a.example.com';
export const loader = () => shared();
export const clientLoader = () => fetch(API); // clean: missing-timeout
const save = () => fetch(API, { method: 'POST' }); // clean: missing-timeout
function refresh() { return fetch(API); } // clean: missing-timeout
function shared() { return fetch(API); } // expect: missing-timeout, missing-breaker, missing-bulkhead
export default function Page() {
  const [value] = useState();
  useEffect(() => { fetch(API); refresh(); shared(); }, []); // clean: missing-timeout
  return <button onClick={save}>{value}</button>;
}`,

  'a server action inside a component is still reviewed': `
// file: page.tsx
export default function Page() {
  async function send() {
    'use server';
    await fetch('https://a.example.com'); // expect: missing-timeout, missing-breaker, missing-bulkhead
  }
  return <form action={send} />;
}`,

  'a command-line tool needs only timeouts, except in the routes that it serves': `
export const publish = () => fetch('https://a.example.com'); // !
// file: preview.ts
import express from 'express';
express().get('/', () => ${TIMED}); ${ISOLATION}
// file: package.json
{ "name": "@shop/cli", "bin": "dist/main.js", "dependencies": { "express": "^5" } }`,

  'a call that nobody waits for, or that tries out a setting, needs no breaker': `
import express from 'express';
const app = express();
async function track() { await ${TIMED}; } // clean: missing-breaker // expect: missing-bulkhead
app.post('/orders', (request, response) => { track().catch(console.error); response.end(); });
app.post('/settings/tracking/test', () => track());
// file: trial.ts
import express from 'express';
express().post('/settings/mail/test', () => ${TIMED}); // clean: missing-breaker, missing-bulkhead
// file: answering.ts
import express from 'express';
async function answer(response) { response.json(await ${TIMED}); } ${ISOLATION}
express().get('/a', (request, response) => { answer(response); });
// file: chained.ts
import express from 'express';
express().get('/b', (request, response) => { ${TIMED}.then(() => response.end()); }); ${ISOLATION}
// file: both.ts
import express from 'express';
const load = () => ${TIMED}; ${ISOLATION}
const loadLater = async () => await load();
express().get('/test', async () => { void load(); await loadLater(); });`,

  'a worker that takes one job at a time needs no bulkhead, and a schedule that cannot be read no breaker': `
import { Worker } from 'bullmq';
new Worker('mail', () => ${TIMED}, { concurrency: 1 }); // expect: missing-breaker
// file: worker.ts
export default { async scheduled() { await ${TIMED}; } }; // clean: missing-breaker`,

  'a server with a bin is no tool, but its scripts are': `
export const load = () => ${TIMED}; ${ISOLATION}
// file: scripts/backfill.ts
export const backfill = () => ${TIMED}; // clean: missing-breaker
// file: package.json
{ "name": "shop", "bin": "dist/main.js", "dependencies": { "express": "^5", "commander": "^14" } }`,
});

test('a host that users supply gets no breaker advice, and bulkhead advice for each host', () => {
  const { findings } = project(
    filesIn(`
import express from 'express';
express().post('/preview', (request) => fetch(request.body.link, { signal: AbortSignal.timeout(2000) }));`),
  );
  expect(findings('a.ts')).toMatchObject([
    { rule: 'missing-bulkhead', message: expect.stringContaining('Use one for each host') },
  ]);
});
