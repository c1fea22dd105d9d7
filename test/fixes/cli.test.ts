import { chmodSync, existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { applyPatch, parsePatch } from 'diff';
import { expect, test } from 'vitest';
import { pendingWrite } from '../../server/src/cli/fix-files';
import { seawall } from '../support/cli';
import { project } from '../support/project';
import { released } from './support/module';

const CALL = "export const run = () => fetch('https://pay.example.com');\n";
const read = (root: string, name = 'a.ts') => readFileSync(`${root}/${name}`, 'utf8');

test('fix adds timeouts, keeps the byte-order mark and mode, and lists what it skipped', () => {
  const { root } = project({ 'a.ts': `\uFEFF${CALL}`, 'b.ts': `${CALL}const broken = {` });
  chmodSync(`${root}/a.ts`, 0o755);
  const { mode } = statSync(`${root}/a.ts`);
  expect(seawall(root, 'fix')).toMatchObject({
    status: 0,
    stdout:
      'changed a.ts\nskipped b.ts:1:26 missing-timeout: its file has a syntax error\nMade 1 fix in 1 file; skipped 1.\n',
  });
  expect(read(root)).toBe(`\uFEFF${CALL.replace("')", "', { signal: AbortSignal.timeout(10000) })")}`);
  expect(statSync(`${root}/a.ts`).mode).toBe(mode);
  expect(readdirSync(root)).toEqual(['a.ts', 'b.ts']);
});

test('a dry run changes nothing, and its diff gives what the real run writes', () => {
  const files: Record<string, string> = { 'a.ts': CALL, 'package.json': '{}\n', 'yarn.lock': '' };
  const { root } = project(files);
  const { stdout, stderr } = seawall(root, 'fix', '--rule', 'missing-breaker', '--dry-run');
  expect(stderr).toContain('run "yarn install"');
  expect([read(root), existsSync(`${root}/resilience.ts`)]).toEqual([CALL, false]);

  seawall(root, 'fix', '--rule', 'missing-breaker');
  const patches = parsePatch(stdout);
  expect(patches).toHaveLength(3);
  for (const patch of patches) {
    const name = patch.newFileName!.slice('b/'.length);
    expect(applyPatch(files[name] ?? '', patch)).toBe(read(root, name));
  }
  expect(existsSync(`${root}/node_modules`)).toBe(false);
});

test('an unknown rule gets one line and status 2', () => {
  const { status, stderr } = seawall(project({ 'a.ts': CALL }).root, 'fix', '--rule', 'nope');
  expect([status, stderr.trim().split('\n').length]).toEqual([2, 1]);
});

test('a file that is not UTF-8 is not rewritten', () => {
  const bytes = Buffer.from(`// caf\xe9\n${CALL}`, 'latin1');
  const { root } = project({ 'a.ts': bytes, 'b.ts': CALL });
  expect(seawall(root, 'fix').stdout).toContain('skipped a.ts:2:26 missing-timeout: its file is not UTF-8');
  expect(readFileSync(`${root}/a.ts`)).toEqual(bytes);
  expect(read(root, 'b.ts')).toContain('timeout');
});

test('a file that changed, or appeared, since it was read is refused', () => {
  const file = `${project({ 'a.ts': CALL }).root}/a.ts`;
  expect(() => pendingWrite({ file, before: 'older', after: '' })).toThrow('has changed since it was read');
  expect(() => pendingWrite({ file, before: undefined, after: '' })).toThrow('exists already');
});

test('--dependency fixes only its calls, and refuses a name that nothing calls', () => {
  const { root } = project({ 'a.ts': CALL, 'b.ts': CALL.replace('pay.', 'mail.') });
  expect(seawall(root, 'fix', '--dependency', 'pay.example.org')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('The nearest is "pay.example.com"'),
  });
  expect(seawall(root, 'fix', '--dependency', 'mail.example.com').stdout).toMatch(
    /^changed b.ts\nMade 1 fix/,
  );
  seawall(root, 'fix', '--dependency', 'pay.example.com', '--rule', 'missing-breaker');
  expect([read(root), read(root, 'b.ts')].map((text) => text.includes('Policy'))).toEqual([true, false]);
});

test('--dependency also takes the expression that holds the address', () => {
  const { root } = project({
    'a.ts': CALL,
    'b.ts': 'export const bill = (config) => fetch(config.billingUrl);\n',
  });
  expect(seawall(root, 'fix', '--dependency', 'config.billingUrl').stdout).toMatch(
    /^changed b.ts\nMade 1 fix/,
  );
});

test("the first release's module is extended in its own form, and mended on request", () => {
  const { root } = project({
    'a.ts': CALL,
    'package.json': '{}\n',
    'resilience.ts': released('cockatiel.ts'),
  });
  expect(seawall(root, 'fix', '--rule', 'missing-breaker').stdout).toContain('`seawall fix --mend-policy`');
  expect(read(root)).toContain('Policy.read((signal) =>');
  expect(seawall(root, 'fix', '--mend-policy').stdout).toMatch(/^changed resilience.ts\nMade 1 fix/);
  expect(seawall(root, 'check').stdout).toContain('No findings');
  expect(seawall(root, 'fix', '--mend-policy').stdout).toMatch(/Made 0 fixes.*\nLeft resilience.ts as it is/);
});
