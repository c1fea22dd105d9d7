import { execFile, spawnSync } from 'node:child_process';
import { copyFileSync, readdirSync, rmSync, statSync, symlinkSync, utimesSync } from 'node:fs';
import { setTimeout as pause } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { SEAWALL, seawall } from '../support/cli';
import { project } from '../support/project';
import { UNBOUNDED } from './support';

const FILES = {
  'app/package.json': '{ "dependencies": { "got": "*" } }',
  'app/a.ts': UNBOUNDED,
  'app/src/b.ts': UNBOUNDED,
  'app/binary.ts': '\0',
  'elsewhere/c.ts': UNBOUNDED,
};

function withCache(folder = project({}).root) {
  vi.stubEnv('SEAWALL_CACHE_DIR', folder);
  onTestFinished(() => void vi.unstubAllEnvs());
  return folder;
}

/** A file that has only just been written is never relied on. */
async function settled() {
  const made = project(FILES);
  await pause(50);
  return { ...made, app: `${made.root}/app` };
}

/** The launcher by itself, which fails unless it can repeat an earlier run. */
function launcherAlone(cwd: string, ...args: string[]) {
  const copy = `${project({}).root}/seawall.js`;
  copyFileSync(SEAWALL, copy);
  const { status, stdout, stderr } = spawnSync(process.execPath, [copy, ...args], { cwd, encoding: 'utf8' });
  return { status, stdout, stderr };
}

test.each(['check', 'calls'])(
  'an unchanged %s is repeated, with its notes and status, without a review',
  async (command) => {
    withCache();
    const { app, write } = await settled();
    const first = seawall(app, command);
    expect(first).toMatchObject({
      status: command === 'check' ? 1 : 0,
      stderr: expect.stringContaining('binary.ts'),
    });
    write('beside-the-project.txt', '');
    expect(launcherAlone(app, command)).toEqual(first);
    expect(launcherAlone(app, command, 'src').status).toBe(2);
    expect(launcherAlone(`${app}/src`, command).status).toBe(2);
  },
);

test.each<[string, (made: Awaited<ReturnType<typeof settled>>) => unknown]>([
  [
    'an edit that keeps the size and the time of a file',
    ({ app, write }) => {
      const { atime, mtime } = statSync(`${app}/a.ts`);
      write('app/a.ts', UNBOUNDED.replace('//a.', '//b.'));
      utimesSync(`${app}/a.ts`, atime, mtime);
    },
  ],
  ['a new file', ({ write }) => write('app/src/new/d.ts', UNBOUNDED)],
  ['a deleted file', ({ app }) => rmSync(`${app}/src/b.ts`)],
  ['a new link', ({ app }) => symlinkSync('../elsewhere', `${app}/linked`)],
  ['a new .gitignore', ({ write }) => write('app/.gitignore', 'src')],
  [
    'a new seawall.json above the project',
    ({ write }) => write('seawall.json', '{ "rules": { "missing-timeout": "off" } }'),
  ],
  ['a new baseline', ({ app }) => seawall(app, 'baseline')],
])('%s is noticed', async (_, change) => {
  withCache();
  const made = await settled();
  const before = seawall(made.app, 'check');
  change(made);
  const after = seawall(made.app, 'check');
  expect(after).not.toEqual(before);
  expect(after).toEqual(seawall(made.app, 'check', '--no-cache'));
});

test.each([['check'], ['calls'], ['fix', '--dry-run'], ['baseline'], ['simulate', 'a.ts:1']])(
  '%s fills the cache, but not with --no-cache',
  (...command) => {
    const folder = withCache();
    const app = `${project(FILES).root}/app`;
    const uncached = seawall(app, ...command, '--no-cache');
    expect(readdirSync(folder)).toEqual([]);
    expect(seawall(app, ...command)).toEqual(uncached);
    expect(readdirSync(folder)).not.toEqual([]);
  },
);

test('a cache that cannot be written changes nothing', async () => {
  const { app } = await settled();
  // Permissions do not stop the superuser, but a file in place of a folder does.
  withCache(`${app}/a.ts/cache`);
  expect(seawall(app, 'check')).toEqual(seawall(app, 'check', '--no-cache'));
});

test('runs that write one cache at once agree with a run without it', async () => {
  withCache();
  const { app } = await settled();
  const { stdout } = seawall(app, 'check', '--no-cache');
  const run = () =>
    new Promise((done) =>
      execFile(process.execPath, [SEAWALL, 'check'], { cwd: app }, (_, output) => done(output)),
    );
  expect(await Promise.all([run(), run(), run(), run()])).toEqual(Array(4).fill(stdout));
  expect(launcherAlone(app, 'check').stdout).toBe(stdout);
});
