import { readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { factStoreOf } from '../../server/src/facts/index-of';
import { openWorkspace } from '../../server/src/open-workspace';
import { Reviewer } from '../../server/src/reviewer';
import { CacheFolder } from '../../server/src/workspace/cache-folder';
import { project } from '../support/project';

/** Each file's versions, of which the first is the usual one. With `undefined` it is not there. */
const VERSIONS: Record<string, (string | undefined)[]> = {
  'client.ts': [
    `import axios from 'axios';\nexport const api = axios.create({ baseURL: 'https://a.example.com' });`,
    `import axios from 'axios';\nexport const api = axios.create({ timeout: 900 });`,
    `export const api = { get: (path: string) => path };`,
    undefined,
  ],
  'load.ts': [
    `import { api } from '@lib/client';\nexport const load = () => api.get('/');`,
    `// Moved down.\n\nimport { api } from '@lib/client';\nexport const load = () => api.get('/');`,
    `export const load = (http) => http.get('/');`,
    `'use client';\nexport const load = () => fetch('/');`,
  ],
  'app.ts': [
    `import express from 'express';\nimport { load } from './load';\nexpress().get('/a', () => load());`,
    `import axios from 'axios';\nimport { load } from './load';\nsetInterval(() => load(axios), 1000);`,
    undefined,
  ],
  'slack.ts': [
    `import { Resend } from 'resend';\nexport const tell = () => new Resend('').emails.send({});\nexport const get = () => require('got').get('https://b.example.com');`,
  ],
  'tsconfig.json': ['{ "compilerOptions": { "paths": { "@lib/*": ["./*"] } } }', '{}'],
  'package.json': [
    '{ "dependencies": { "got": "^14.0.0" } }',
    '{ "dependencies": { "got": "^11.0.0" } }',
    '{ "dependencies": { "vue": "3" } }',
  ],
  'seawall.json': [
    undefined,
    '{ "dependencies": { "alpha": { "hosts": ["a.example.com"] } } }',
    '{ "exclude": ["app.ts"] }',
    '{ "rules": { "missing-timeout": "error" } }',
  ],
};

const usual = () =>
  project(
    Object.fromEntries(Object.entries(VERSIONS).flatMap(([name, [text]]) => (text ? [[name, text]] : []))),
  );

function run(root: string, cache?: CacheFolder) {
  const reviewer = new Reviewer(openWorkspace(root), true, cache);
  const reviews = reviewer.workspace.sourceFiles().map((file) => reviewer.review(file));
  reviewer.saveCache();
  const work = { filesRead: factStoreOf(reviewer.workspace).filesRead, ...reviewer.analysis.computed };
  return { reviews, work };
}

test('a second run parses and computes nothing, and after an edit only what the edit touches', () => {
  const { root, write } = usual();
  const cache = new CacheFolder(project({}).root, 'build');
  const first = run(root, cache);
  expect(first.work).toMatchObject({ filesRead: 4, inventories: 4 });
  expect(run(root, cache)).toEqual({
    reviews: first.reviews,
    work: { filesRead: 0, inventories: 0, answers: 0, extras: 0 },
  });
  write('slack.ts', `\n${VERSIONS['slack.ts']![0]}`);
  expect(run(root, cache).work).toMatchObject({ filesRead: 1, inventories: 1 });
});

test('another build starts afresh', () => {
  const { root } = usual();
  const folder = project({}).root;
  const { work } = run(root, new CacheFolder(folder, 'old'));
  expect(run(root, new CacheFolder(folder, 'new')).work).toEqual(work);
});

test('through random changes of code and settings, a cached run equals a fresh one', () => {
  const { root, write } = usual();
  const cache = new CacheFolder(project({}).root, 'build');
  const changes = fc.tuple(fc.constantFrom(...Object.keys(VERSIONS)), fc.nat(), fc.boolean());
  const outcomes = new Set<string>();
  for (const [name, draw, goesBack] of fc.sample(changes, { seed: 10, numRuns: 200, unbiased: true })) {
    const text = VERSIONS[name]![goesBack ? 0 : draw % VERSIONS[name]!.length];
    if (text === undefined) rmSync(`${root}/${name}`, { force: true });
    else write(name, text);
    const { reviews } = run(root);
    expect(run(root, cache).reviews, `after ${name} became ${text}`).toEqual(reviews);
    outcomes.add(JSON.stringify(reviews));
  }
  expect(outcomes.size).toBeGreaterThan(20);
});

test.each<[string, (bytes: Buffer, other: Buffer) => Uint8Array]>([
  ['emptied', () => Buffer.alloc(0)],
  ['cut short', (bytes) => bytes.subarray(0, -10)],
  [
    'changed in one byte',
    (bytes) => bytes.map((byte, index) => (index === bytes.length - 30 ? byte ^ 1 : byte)),
  ],
  ['replaced by another', (_, other) => other],
])('an entry that was %s is a miss, and is written anew', (_, damage) => {
  const { root } = usual();
  const folder = project({}).root;
  const cache = new CacheFolder(folder, 'build');
  const first = run(root, cache);
  const files = readdirSync(folder).map((name) => `${folder}/${name}`);
  const contents = files.map((file) => readFileSync(file));
  files.forEach((file, index) => writeFileSync(file, damage(contents[index]!, contents.at(index - 1)!)));
  expect(run(root, cache)).toEqual(first);
  expect(run(root, cache).work.inventories).toBe(0);
});

test('past its cap it drops the entries that were used longest ago, and no file of anyone else', () => {
  const { root: folder } = project({ 'notes.txt': 'x'.repeat(9000) });
  const cache = new CacheFolder(folder, 'build', 2500);
  const age = () =>
    readdirSync(folder).forEach((name) => {
      const earlier = new Date(statSync(`${folder}/${name}`).mtimeMs - 60_000);
      utimesSync(`${folder}/${name}`, earlier, earlier);
    });
  for (const key of ['read again', 'forgotten']) {
    cache.write(key, 'x'.repeat(1000));
    age();
  }
  cache.read('read again');
  cache.write('new', 'x'.repeat(1000));
  cache.write('too large', 'x'.repeat(3000));
  expect(['read again', 'forgotten', 'new', 'too large'].filter((key) => cache.read(key))).toEqual([
    'read again',
    'new',
  ]);
  expect(readdirSync(folder)).toContain('notes.txt');
});
