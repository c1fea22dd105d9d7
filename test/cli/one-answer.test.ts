import { existsSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { seawall } from '../support/cli';
import { languageClient } from '../support/language-client';
import { project, type Files } from '../support/project';
import { check, UNBOUNDED } from './support';

const GIT = { '.git/HEAD': '' };
const SEND = 'export const send = (url: string, init?: RequestInit) => fetch(url, init);';

/** What is said of the wrapper and of its route depends on seeing both. */
function wrapperAndRoute(wrapper: string, route: string, specifier?: string): Files {
  const relative = `./${path.posix.relative(path.posix.dirname(route), wrapper).replace(/\.ts$/, '')}`;
  return {
    [wrapper]: SEND,
    [route]: `import express from 'express';
import { send } from '${specifier ?? relative}';
express().get('/orders', () => send('https://a.example.com'));`,
  };
}

/** The findings and calls under a folder or in a file, with paths from the root. */
function answers(root: string, cwd: string, paths: string[], under: string) {
  const from = path.join(root, cwd);
  const run = (command: string) =>
    JSON.parse(seawall(from, command, '--format', 'json', ...paths).stdout, (key, value) =>
      key === 'file' ? path.relative(root, path.resolve(from, value)) : value,
    );
  const calls = run('calls').dependencies.flatMap(({ name, calls }: any) =>
    calls.map((call: any) => ({ name, ...call })),
  );
  return [...run('check').findings, ...calls].filter(({ file }) => file.startsWith(under));
}

const LAYOUTS: [kind: string, wrapper: string, files: Files][] = [
  [
    'a package with an index.ts',
    'packages/lib/send.ts',
    {
      'package.json': '{ "workspaces": ["packages/*"] }',
      'packages/lib/package.json': '{ "name": "@s/lib" }',
      'packages/lib/index.ts': '',
      ...wrapperAndRoute('packages/lib/send.ts', 'packages/api/a.ts', '@s/lib/send'),
    },
  ],
  [
    'a package in another, without workspaces',
    'lib/send.ts',
    { 'package.json': '{}', 'lib/package.json': '{}', ...wrapperAndRoute('lib/send.ts', 'src/a.ts') },
  ],
  [
    'nested tsconfigs',
    'lib/send.ts',
    { 'tsconfig.json': '{}', 'lib/tsconfig.json': '{}', ...wrapperAndRoute('lib/send.ts', 'src/a.ts') },
  ],
  ...['nx.json', 'lerna.json'].map((marker): [string, string, Files] => [
    marker,
    'libs/http/send.ts',
    {
      [marker]: '{}',
      'libs/http/package.json': '{ "name": "@s/http" }',
      ...wrapperAndRoute('libs/http/send.ts', 'apps/api/a.ts', '@s/http/send'),
    },
  ]),
  [
    'a server and a client in one repository',
    'client/send.ts',
    {
      ...GIT,
      'client/package.json': '{}',
      'server/package.json': '{}',
      ...wrapperAndRoute('client/send.ts', 'server/a.ts'),
    },
  ],
  [
    'a submodule',
    'ee/send.ts',
    { ...GIT, 'ee/.git': 'gitdir: ../.git/modules/ee\n', ...wrapperAndRoute('ee/send.ts', 'src/a.ts') },
  ],
  [
    'examples that are also reviewed',
    'examples/send.ts',
    {
      'seawall.json': '{ "alsoReview": ["example"], "rules": { "unread-body": "off" } }',
      ...wrapperAndRoute('examples/send.ts', 'src/a.ts'),
    },
  ],
  [
    'a route named like examples',
    'app/examples/route.ts',
    { 'package.json': '{}', ...wrapperAndRoute('app/examples/route.ts', 'src/a.ts') },
  ],
  [
    'TypeScript in a folder named like a build',
    'build/send.ts',
    { 'package.json': '{}', ...wrapperAndRoute('build/send.ts', 'src/a.ts') },
  ],
];

test.each(LAYOUTS)('%s: a file has one answer, however it is asked for', async (_, file, files) => {
  const { root } = project(files);
  const folder = path.dirname(file);
  const whole = answers(root, '.', [], file);
  expect(whole).toContainEqual(expect.objectContaining({ entryPoints: ['GET /orders'] }));
  expect(answers(root, '.', [file], file)).toEqual(whole);
  expect(answers(root, '.', [folder, '.'], file)).toEqual(whole);
  expect(answers(root, folder, [], file)).toEqual(whole);

  const client = await languageClient(`${root}/${folder}`);
  await client.type(path.basename(file), SEND);
  expect(client.diagnostics(path.basename(file)).map(({ message }) => message)).toEqual(
    whole.flatMap(({ message }) => message ?? []),
  );
});

test('a client from another package is found beside an index.ts, and can be simulated', () => {
  const { root } = project({
    'package.json': '{ "workspaces": ["packages/*"] }',
    'packages/api/package.json': '{ "name": "@s/api" }',
    'packages/api/index.ts': 'export {};',
    'packages/api/a.ts':
      "import { stripe } from '@s/lib/src/pay';\nexport const f = () => stripe.customers.update('a', {});",
    'packages/lib/package.json': '{ "name": "@s/lib", "main": "index.ts" }',
    'packages/lib/src/pay.ts': "import Stripe from 'stripe';\nexport const stripe = new Stripe('k');",
  });
  expect(check(root, 'packages/api').all).toEqual(check(root).all);
  expect(check(root).all).toContainEqual(expect.stringContaining('packages/api/a.ts:2'));
  expect(seawall(root, 'simulate', 'packages/api/a.ts:2').status).toBe(0);
});

test('with no repository, projects side by side are each reviewed on their own', () => {
  const { root } = project({
    'client/package.json': '{}',
    'server/package.json': '{}',
    'test/fixture/package.json': '{}',
    'test/fixture/a.ts': UNBOUNDED,
    ...wrapperAndRoute('client/send.ts', 'server/a.ts'),
  });
  expect(answers(root, 'client', [], 'client')).toEqual(answers(root, '.', [], 'client'));
  expect(answers(root, 'server', [], 'server')).toEqual(answers(root, '.', [], 'server'));
  expect(answers(root, '.', [], 'test')).toEqual([]);
});

test('where nothing marks a project, the working directory stands for it', () => {
  const { root } = project(wrapperAndRoute('lib/send.ts', 'src/a.ts'));
  expect(answers(root, '.', ['lib'], 'lib')).toEqual(answers(root, '.', [], 'lib'));
});

test('a stray package.json in the home folder does not join the projects in it', () => {
  const { root } = project({ 'package.json': '{}', 'test/package.json': '{}', 'test/a.ts': UNBOUNDED });
  expect(check(`${root}/test`).untimed).toEqual([]);
  vi.stubEnv('HOME', root);
  const { untimed } = check(`${root}/test`);
  vi.unstubAllEnvs();
  expect(untimed).toEqual(['a.ts']);
});

test.each([
  ['test/a.ts', {}],
  ['cypress/a.ts', { 'cypress/tsconfig.json': '{}' }],
  ['e2e/a.ts', { 'e2e/package.json': '{}' }],
  ['generated/a.ts', {}],
  ['dist/a.js', { 'src/index.ts': '' }],
  ['public/a.js', {}],
  ['scratch/a.ts', { '.gitignore': 'scratch' }],
])('%s is skipped alone and as a folder, as it is in the whole', (file, others) => {
  const { root } = project({ 'package.json': '{}', 'b.ts': UNBOUNDED, [file]: UNBOUNDED, ...others });
  expect(check(root, file, path.dirname(file), '.').untimed).toEqual(['b.ts']);
  expect(check(`${root}/${path.dirname(file)}`).untimed).toEqual([]);
});

test.each([
  ['examples/shop', {}],
  ['.github/scripts', {}],
  ['test/fixtures/shop', { 'test/fixtures/shop/package.json': '{}' }],
  ['scratch/shop', { '.gitignore': 'scratch', 'scratch/shop/package.json': '{}' }],
])('%s is left out of the whole, and is a project of its own when it is named', (folder, others) => {
  const file = `${folder}/lib/send.ts`;
  const { root } = project({ 'package.json': '{}', ...wrapperAndRoute(file, `${folder}/a.ts`), ...others });
  expect(check(root).all).toEqual([]);
  const own = answers(root, '.', [folder], file);
  expect(own).toContainEqual(expect.objectContaining({ entryPoints: ['GET /orders'] }));
  expect(answers(root, '.', ['.', `${folder}/lib`], file)).toEqual(own);
  expect(answers(root, '.', [`${folder}/lib`, '.'], file)).toEqual(own);
  expect(seawall(root, 'simulate', `${file}:1`).status).toBe(0);
});

test.each(['shop/linked', 'linked'])('the link %s is reviewed as its target', async (link) => {
  const { root } = project({
    'shop/package.json': '{}',
    'shop/lib/package.json': '{}',
    ...wrapperAndRoute('shop/lib/send.ts', 'shop/a.ts'),
  });
  symlinkSync(`${root}/shop/lib`, `${root}/${link}`);
  const whole = answers(root, '.', ['shop'], 'shop/lib');
  expect(answers(root, '.', [link], 'shop/lib')).toEqual(whole);
  expect(answers(root, '.', [`${link}/send.ts`], 'shop/lib')).toEqual(whole);

  const client = await languageClient(`${root}/${link}`);
  await client.request('workspace/executeCommand', { command: 'seawall.reviewWorkspace' });
  expect(client.diagnostics('send.ts').map(({ message }) => message)).toEqual(
    whole.flatMap(({ message }) => message ?? []),
  );
});

test('a link that leads out of a project is part of it', () => {
  const { root } = project({
    'shop/package.json': '{}',
    'shop/a.ts': wrapperAndRoute('lib/send.ts', 'a.ts')['a.ts']!,
    'common/send.ts': SEND,
  });
  symlinkSync(`${root}/common`, `${root}/shop/lib`);
  const whole = answers(root, 'shop', [], 'shop/lib');
  expect(whole).toContainEqual(expect.objectContaining({ entryPoints: ['GET /orders'] }));
  expect(answers(root, 'shop', ['lib'], 'shop/lib')).toEqual(whole);
});

test('the editor follows a marker that moves the root', async () => {
  const { root, write } = project({ 'test/package.json': '{}', 'test/a.ts': UNBOUNDED });
  const client = await languageClient(`${root}/test`);
  await client.type('a.ts', UNBOUNDED);
  expect(client.rules('a.ts')).toContain('missing-timeout');
  write('nx.json', '{}');
  await client.changedOnDisk(`${root}/nx.json`);
  expect(client.rules('a.ts')).toEqual([]);
});

test("a new baseline goes in the package that it is made for, not at the repository's top", () => {
  const { root } = project({ ...GIT, 'server/package.json': '{}', 'server/src/a.ts': UNBOUNDED });
  seawall(root, 'baseline', 'server/src');
  expect(existsSync(`${root}/server/seawall-baseline.json`)).toBe(true);
  expect(check(root).all).toEqual([]);
});
