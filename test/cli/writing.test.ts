import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { writeAll } from '../../server/src/cli/write-files';
import { SEAWALL, seawall, seawallOnFullDisk } from '../support/cli';
import { project } from '../support/project';
import { UNBOUNDED } from './support';

const BASELINE = 'seawall-baseline.json';
const MANY_CALLS = Array.from(
  { length: 200 },
  (_, index) => `export const load${index} = () => fetch('https://a.example.com/${index}');\n`,
).join('');

/** Every file in the folder, so that one left behind shows too. */
const contents = (root: string) =>
  Object.fromEntries(fs.readdirSync(root).map((name) => [name, fs.readFileSync(`${root}/${name}`, 'utf8')]));

// Windows has no limit on the size of a file, and needs a privilege for links.
describe.runIf(process.platform !== 'win32')('the built command', () => {
  test.each(['fix', 'fix --rule missing-breaker'])('%s on a full disk changes no file', (command) => {
    const padding = '// A line that makes the file long.\n'.repeat(400);
    const files = { 'a.ts': UNBOUNDED, 'b.ts': padding + UNBOUNDED, 'package.json': '{}\n' };
    const { root } = project(files);
    expect(seawallOnFullDisk(root, command)).toEqual({
      status: 2,
      stderr: expect.stringMatching(/^seawall: cannot write \w+\.ts: file too large; nothing was changed\n$/),
    });
    expect(contents(root)).toEqual(files);
  });

  test.each([
    ['check > /dev/full', '2'],
    ['risks --format html > /dev/full', '2'],
    ['check 2>&1', '1'],
    ['fix --dry-run 2>&1', '0'],
    ['calls --format json 2>&1', '0'],
  ])('%s, with a reader that leaves early, exits with %s and no stack', (words, status) => {
    const { root } = project({
      'a.ts': MANY_CALLS.repeat(4).replaceAll(/load\d+/g, (name, at) => name + at),
    });
    const script = `{ "$0" "$1" ${words}; echo $? > status; } | head -1`;
    const { stderr } = spawnSync('sh', ['-c', script, process.execPath, SEAWALL], {
      cwd: root,
      encoding: 'utf8',
    });
    expect(fs.readFileSync(`${root}/status`, 'utf8').trim()).toBe(status);
    expect(stderr).toBe(status === '2' ? 'seawall: the output is incomplete: no space left on device\n' : '');
  });

  test('baseline on a full disk makes no file, and keeps the one that is there', () => {
    const { root, write } = project({ 'a.ts': MANY_CALLS });
    const refusal = {
      status: 2,
      stderr: `seawall: cannot write ${BASELINE}: file too large; nothing was changed\n`,
    };
    expect(seawallOnFullDisk(root, 'baseline')).toEqual(refusal);
    expect(fs.readdirSync(root)).toEqual(['a.ts']);

    seawall(root, 'baseline');
    write('b.ts', UNBOUNDED);
    const before = contents(root);
    expect(seawallOnFullDisk(root, 'baseline')).toEqual(refusal);
    expect(contents(root)).toEqual(before);
  });

  test.each([
    'check --format sarif',
    'calls --format json',
    'fix --dry-run',
    'simulate a.ts:1 --format html',
  ])('%s says so when its redirected output is cut short', (command) => {
    expect(seawallOnFullDisk(project({ 'a.ts': MANY_CALLS }).root, `${command} > output`)).toEqual({
      status: 2,
      stderr: expect.stringContaining('seawall: the output is incomplete: file too large\n'),
    });
  });

  test('links, modes, byte-order marks and line endings survive fix and baseline', () => {
    const windows = (text: string) => `\uFEFF${text.replaceAll('\n', '\r\n')}`;
    const { root } = project({
      'app/package.json': '{}',
      'app/own.ts': UNBOUNDED,
      'shared/a.ts': windows(UNBOUNDED),
      'shared/accepted.json': windows('{\n"version": 1, "files": {} }\n'),
    });
    const links = { 'a.ts': '../shared/a.ts', 'alias.ts': 'own.ts', [BASELINE]: '../shared/accepted.json' };
    for (const [name, target] of Object.entries(links)) fs.symlinkSync(target, `${root}/app/${name}`);
    for (const name of ['a.ts', 'accepted.json']) fs.chmodSync(`${root}/shared/${name}`, 0o660);

    for (const command of ['fix', 'baseline']) expect(seawall(`${root}/app`, command).status).toBe(0);
    for (const [name, target] of Object.entries(links))
      expect(fs.readlinkSync(`${root}/app/${name}`)).toBe(target);
    expect(fs.readFileSync(`${root}/app/own.ts`, 'utf8')).toContain('timeout');
    const shared = contents(`${root}/shared`);
    expect(shared).toEqual({
      'a.ts': expect.stringContaining('timeout'),
      'accepted.json': expect.stringContaining('missing-breaker'),
    });
    for (const [name, text] of Object.entries(shared)) {
      expect(text).toMatch(/^\uFEFF([^\r\n]*\r\n)+$/);
      expect(fs.statSync(`${root}/shared/${name}`).mode & 0o777).toBe(0o660);
    }
  });
});

describe('while a module and two files that import it are written', () => {
  afterEach(() => void vi.restoreAllMocks());

  /** `meanwhile` runs as soon as a.ts has been replaced. */
  function writing(meanwhile: (write: (name: string, text: string) => void) => void = () => {}) {
    const { root, write } = project({ 'a.ts': 'old a', 'b.ts': 'old b' });
    const rename = fs.renameSync;
    const spy = vi.spyOn(fs, 'renameSync').mockImplementation((from, to) => {
      rename(from, to);
      if (to !== `${root}/a.ts`) return;
      spy.mockRestore();
      meanwhile(write);
    });
    const run = () =>
      writeAll([
        { file: `${root}/module.ts`, before: undefined, after: 'module' },
        { file: `${root}/a.ts`, before: 'old a', after: 'new a' },
        { file: `${root}/b.ts`, before: 'old b', after: 'new b' },
      ]);
    return { root, write, run };
  }

  test('a file that someone saves is kept, and the others are put back', () => {
    const { root, run } = writing((write) => write('b.ts', 'saved b'));
    expect(run).toThrow(/b\.ts: it has changed since it was read; nothing was changed$/);
    expect(contents(root)).toEqual({ 'a.ts': 'old a', 'b.ts': 'saved b' });
  });

  test('a file that is saved after its fix is kept too, with the module that it imports', () => {
    const { root, run } = writing((write) => ['a.ts', 'b.ts'].forEach((name) => write(name, 'saved')));
    expect(run).toThrow(/only these were changed: \S*module\.ts, \S*a\.ts$/);
    expect(contents(root)).toEqual({ 'a.ts': 'saved', 'b.ts': 'saved', 'module.ts': 'module' });
  });

  test("a file that has taken the module's name is kept", () => {
    const { root, write, run } = writing();
    write('module.ts', 'mine');
    expect(run).toThrow('module.ts: it exists already; nothing was changed');
    expect(contents(root)).toEqual({ 'a.ts': 'old a', 'b.ts': 'old b', 'module.ts': 'mine' });
  });
});
