import fc from 'fast-check';
import ts from 'typescript';
import { expect, test } from 'vitest';
import { commentsIn } from '../../server/src/analysis/read-comments';
import { project } from '../support/project';
import { checkEach } from './check';

checkEach({
  'an ignore covers the next statement, or its own line': `
export async function run(url: string) {
  // seawall-ignore missing-timeout, missing-breaker -- a long poll
  const first = await Promise.all([
    fetch(url), // expect: missing-bulkhead
  ]);
  await fetch(url); // !
  await fetch(url); /* seawall-ignore missing-timeout */
  const text = '// seawall-ignore missing-timeout';
  await fetch(url); // !
}`,
  'or the whole file': `
export const run = (url: string) => fetch(url); // clean: missing-timeout // expect: missing-breaker, missing-bulkhead
// seawall-ignore-file missing-timeout`,
  'comments that do nothing are reported': `
/* seawall-ignore missing-timeout */ // expect: unused-ignore
export const a = 1;
/* seawall-ignore missing-timout */ // expect: invalid-comment
export const b = 1;
/* seawall: p99=200 */ // expect: invalid-comment
export const c = 1;`,
});

test('a comment names a dependency and gives its p99', () => {
  const { calls } = project({ 'a.ts': '// seawall: dependency="card issuer" p99=1.5s\nfetch(url);' });
  expect(calls('a.ts')[0]!.dependency).toMatchObject({ name: 'card issuer', p99Ms: 1500 });
});

const PIECES = [
  ...[
    '// ',
    '/* ',
    '/** ',
    ' */',
    '\n',
    '\r\n',
    '`',
    '"',
    '${',
    '{',
    '}',
    '(',
    '<a>',
    'fetch(url);',
    '#!',
    '\u2028',
    '😀',
  ],
  ...[
    'seawall-ignore',
    'seawall-ignore-file',
    '// seawall: ',
    '// seawall-ignore ',
    'missing-timeout',
    ' -- ',
    ', ',
    ' ',
  ],
  ...['p99=', 'dependency=', 'slots=', '__proto__', 'constructor=', '1e999', '-1', '0', '200ms', '='],
];

test('any text gives comments that lie within it, with usable values', () => {
  let read = 0;
  const texts = fc
    .array(fc.constantFrom(...PIECES), { maxLength: 25, size: 'max' })
    .map((pieces) => pieces.join(''));
  fc.assert(
    fc.property(texts, fc.constantFrom('a.ts', 'a.tsx', 'a.js'), (text, name) => {
      const { ignores, settings, problems } = commentsIn(
        ts.createSourceFile(name, text, ts.ScriptTarget.Latest, true),
      );
      const rules = ignores.flatMap((each) => each.rules);
      for (const { at } of [...ignores, ...settings, ...problems, ...rules]) {
        expect(0 <= at.start && at.start < at.end && at.end <= text.length).toBe(true);
        read++;
      }
      for (const { name, at } of rules) expect(text.slice(at.start, at.end)).toBe(name);
      for (const { p99Ms = 1, slots = 1 } of settings)
        expect(Number.isFinite(p99Ms * slots) && p99Ms * slots > 0).toBe(true);
    }),
    { seed: 6, numRuns: 5000 },
  );
  expect(read).toBeGreaterThan(1000);
});
