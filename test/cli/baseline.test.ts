import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { seawall } from '../support/cli';
import { project } from '../support/project';
import { check, UNBOUNDED } from './support';

const NAME = 'seawall-baseline.json';
const NEW_CALL = "export const save = () => fetch('https://a.example.com/new');\n";

test('a baseline survives moved and reformatted lines, and lets new findings through', () => {
  const { root, write } = project({ 'a.ts': UNBOUNDED });
  expect(seawall(root, 'baseline').stdout).toBe(`${NAME} accepts 3 findings.\n`);
  expect(check(root)).toMatchObject({ status: 0, all: [] });
  expect(check(root, '--no-baseline').all).toHaveLength(3);

  write('a.ts', `${NEW_CALL}\nexport const load = () =>\n  fetch(\n    "https://a.example.com",\n  );\n`);
  expect(check(root)).toMatchObject({ status: 1, all: ['a.ts:1:27 missing-timeout warning'] });
});

test('fix leaves what a baseline accepts, and says how to reach it', () => {
  const { root } = project({ 'a.ts': UNBOUNDED });
  seawall(root, 'baseline');
  expect(seawall(root, 'fix').stdout).toContain('accepts 1 more, which --no-baseline also fixes');
  expect(readFileSync(`${root}/a.ts`, 'utf8')).toBe(UNBOUNDED);
  expect(seawall(root, 'fix', '--no-baseline').stdout).toContain('Made 1 fix');
  expect(check(root, '--no-baseline').untimed).toEqual([]);
});

test('pruning drops what is fixed or gone, and accepts nothing new', () => {
  const { root, write } = project({ 'a.ts': UNBOUNDED, 'b.ts': UNBOUNDED });
  seawall(root, 'baseline');
  write('a.ts', '');
  write('b.ts', UNBOUNDED + NEW_CALL);
  expect(seawall(root, 'baseline', '--prune').stdout).toBe(`${NAME} accepts 3 findings.\n`);
  expect(check(root).all).toEqual(['b.ts:2:27 missing-timeout warning']);
});

test('a baseline of format 1 applies as it is stored', () => {
  const entries = [
    { rule: 'missing-timeout', key: "fetch('https://a.example.com'", count: 1 },
    { rule: 'missing-breaker', key: '', count: 1 },
  ];
  const { root } = project({
    'a.ts': UNBOUNDED,
    [NAME]: JSON.stringify({ version: 1, files: { 'a.ts': entries } }),
  });
  expect(check(root).all).toEqual(['a.ts:1:27 missing-bulkhead information']);
});

test('a baseline with a merge conflict is refused and left as it is', () => {
  const { root } = project({ 'a.ts': UNBOUNDED, [NAME]: '<<<<<<< ours\n{}' });
  for (const command of ['check', 'baseline'])
    expect(seawall(root, command)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('not valid JSON'),
    });
  expect(readFileSync(`${root}/${NAME}`, 'utf8')).toBe('<<<<<<< ours\n{}');
});
