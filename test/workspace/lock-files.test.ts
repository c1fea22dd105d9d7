import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { Reviewer } from '../../server/src/reviewer';
import { openWorkspace } from '../../server/src/open-workspace';
import { CacheFolder } from '../../server/src/workspace/cache-folder';
import { project, type Files } from '../support/project';

const manifest = (dependencies: object, more = {}) => JSON.stringify({ dependencies, ...more });
const npmLock = (name: string, version: string) =>
  JSON.stringify({ lockfileVersion: 3, packages: { [`node_modules/${name}`]: { version } } });

/** Each manager wrote its fixture for these manifests. */
const MONOREPO = {
  'package.json': '{ "workspaces": ["packages/*"] }',
  'packages/old/package.json': manifest(
    { ky: '^0.30.0', alphavantage: '^2.0.0', '@sindresorhus/is': '^4.0.0' },
    { name: 'old' },
  ),
  'packages/new/package.json': manifest({ ky: '~1.7.0', 'ky-before': 'npm:ky@^0.33.0' }, { name: 'new' }),
  'packages/old/a.ts':
    "import prices from 'alphavantage';\nexport const load = async () => await prices().daily();",
};

function opened(files: Files) {
  const { root, reviewer, review } = project(files);
  const versionOf = (name: string, file = 'a.ts') => reviewer.workspace.versionOf(name, `${root}/${file}`);
  return { review, versionOf };
}

describe.each([
  ['npm-1', 'package-lock.json'],
  ['npm-3', 'package-lock.json'],
  ['npm-3', 'npm-shrinkwrap.json'],
  ['pnpm-5', 'pnpm-lock.yaml'],
  ['pnpm-6', 'pnpm-lock.yaml'],
  ['pnpm-9', 'pnpm-lock.yaml'],
  ['yarn-classic', 'yarn.lock'],
  ['yarn-berry', 'yarn.lock'],
  ['bun', 'bun.lock'],
])('%s as %s', (fixture, name) => {
  const text = readFileSync(`${__dirname}/fixtures/lock-files/${fixture}.txt`, 'utf8');
  const lines = text.split('\n');

  test.each([
    ['as it is', { [name]: text }],
    ['saved on Windows', { [name]: `\uFEFF${text.replaceAll('\n', '\r\n')}` }],
    ['beside a stale install', { [name]: text, 'node_modules/ky/package.json': '{ "version": "1.7.1" }' }],
  ])('gives each workspace its versions, %s', (_, files) => {
    const { versionOf, review } = opened({ ...MONOREPO, ...files });
    expect([
      versionOf('ky', 'packages/old/a.ts'),
      versionOf('@sindresorhus/is', 'packages/old/a.ts'),
      versionOf('ky', 'packages/new/a.ts'),
      versionOf('ky-before', 'packages/new/a.ts'),
    ]).toEqual(['0.30.0', '4.6.0', '1.7.5', '0.33.3']);
    expect(review('packages/old/a.ts')).toMatchObject({
      notes: [],
      inventory: { blindSpots: [{ module: 'alphavantage', networkClient: 'cross-fetch' }] },
    });
  });

  test.each([
    [
      lines.toSpliced(7, 0, '<<<<<<< HEAD', '=======', '>>>>>>> main').join('\n'),
      /^has a merge conflict on line 8, so/,
    ],
    [`${lines.slice(0, 9).join('\n')}\n  "cut: [off`, /^(is not valid JSON|cannot be parsed) on line 1\d\b/],
    ['', /^is empty/],
    [
      'version https://git-lfs.example.com/spec/v1\n',
      /^(is not valid JSON|lists no packages|has no "lockfileVersion")/,
    ],
  ])('is named with its fault when it is broken (%#)', (broken, message) => {
    const { versionOf, review } = opened({ ...MONOREPO, [name]: broken });
    expect(review('packages/old/a.ts').notes).toEqual([
      { file: expect.stringContaining(name), message: expect.stringMatching(message) },
    ]);
    expect(versionOf('ky', 'packages/new/a.ts')).toBe('1.7.0');
  });
});

test.each<[string, Files, string]>([
  ['a range that has moved on', { 'package.json': manifest({ ky: '^2.1.0' }) }, '2.1.0'],
  ['an override', { 'package.json': manifest({ ky: '^2.1.0' }, { overrides: { ky: '1.7.5' } }) }, '1.7.5'],
  ['no declaration', { 'package.json': '{}' }, '1.7.5'],
  ['an alias', { 'package.json': manifest({ ky: 'npm:ky@^1' }) }, '1.7.5'],
  [
    "another manager's file",
    { 'package.json': manifest({ ky: '^1' }), 'yarn.lock': 'ky@^1:\n  version "1.2.3"\n' },
    '1.2.3',
  ],
  [
    'a named manager',
    {
      'package.json': manifest({ ky: '^1' }, { packageManager: 'npm@10.0.0' }),
      'yarn.lock': 'ky@^1:\n  version "1.2.3"\n',
    },
    '1.7.5',
  ],
])('package-lock.json with %s', (_, files, version) =>
  expect(opened({ 'package-lock.json': npmLock('ky', '1.7.5'), ...files }).versionOf('ky')).toBe(version),
);

test('without a lock file, a catalog gives the range', () => {
  const files = {
    'package.json': manifest({ ky: 'catalog:' }),
    'pnpm-workspace.yaml': 'catalog:\n  ky: ^1.4.0\n',
  };
  expect(opened(files).versionOf('ky')).toBe('1.4.0');
});

test('a package that is no workspace is not held to the lock file above it', () => {
  const files = {
    'package.json': manifest({ ky: '^1' }),
    'package-lock.json': npmLock('ky', '1.7.5'),
    'tool/package.json': manifest({ ky: '^1.1.0' }),
  };
  expect(opened(files).versionOf('ky', 'tool/a.ts')).toBe('1.1.0');
});

test('a changed lock file is noticed by an open workspace and by the cache', () => {
  const lock = (version: string) => npmLock('@elastic/elasticsearch', version);
  const { root, write, reviewer } = project({
    'package.json': manifest({ '@elastic/elasticsearch': '^8.15.0' }),
    'package-lock.json': lock('8.15.3'),
    'a.ts':
      "import { Client } from '@elastic/elasticsearch';\nexport const find = () => new Client().search();",
  });
  const cache = new CacheFolder(project({}).root, 'test');
  const isUntimed = (each: Reviewer) =>
    each.review(`${root}/a.ts`).findings.some(({ rule }) => rule === 'missing-timeout');
  const isUntimedInNewRun = () => {
    const fresh = new Reviewer(openWorkspace(root, cache), true, cache);
    const answer = isUntimed(fresh);
    fresh.saveCache();
    return answer;
  };
  expect([isUntimed(reviewer), isUntimedInNewRun()]).toEqual([false, false]);
  write('package-lock.json', lock('8.19.2'));
  reviewer.workspace.changedOnDisk([`${root}/package-lock.json`]);
  expect([isUntimed(reviewer), isUntimedInNewRun()]).toEqual([true, true]);
});
