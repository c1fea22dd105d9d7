import { expect, test } from 'vitest';

import { type Changes, textAfter } from '../../server/src/fixes/fix';
import { fixesFor } from '../../server/src/fixes/fixes-for';
import { workOut } from '../../server/src/fixes/work-out';
import { project } from '../support/project';

const under = (comment: string) => `${comment}\nawait fetch('https://a.example.com');\n`;
const rulesIn = (source: string) =>
  project({ 'a.ts': source })
    .findings('a.ts')
    .map(({ rule }) => rule)
    .filter((rule) => !/breaker|bulkhead/.test(rule));

test.each([
  '// seawall-ignore-next-line missing-timeout',
  '/* seawall-ignore-next-line missing-timeout -- a long poll */',
  '// seawall-ignore missing-timeout: a long poll, bounded by the server',
  '// seawall-ignore missing-timeout: long-poll here',
  '// seawall-ignore: missing-timeout: why not',
  '// seawall-ignore missing-timeout - a long poll',
  '// seawall-ignore missing-timeout (a long poll)',
  '// seawall-ignore missing-timeout // a long poll',
])('%s silences the call', (comment) => expect(rulesIn(under(comment))).toEqual([]));

test.each([
  '// Seawall: this is fine',
  '// seawall ignores this',
  '// seawall ignore this',
  '// seawall-ignored missing-timeout',
])('%s is prose', (comment) => expect(rulesIn(under(comment))).toEqual(['missing-timeout']));

test('a misspelt setting is corrected', () => {
  const { reviewer, findings } = project({ 'a.ts': under('// seawall: p99=1s dependancy=tax') });
  const [fix] = fixesFor(reviewer, findings('a.ts')[0]!);
  expect(textAfter((workOut(reviewer, fix!) as Changes).files[0]!)).toBe(
    under('// seawall: p99=1s dependency=tax'),
  );
});

test('a colon may still stand between two rules', () => {
  const ignore = '// seawall-ignore missing-breaker: missing-timeout';
  expect(rulesIn(under(ignore))).not.toContain('missing-timeout');
});

test('next-line covers that line alone', () => {
  const source = `// seawall-ignore-next-line missing-timeout\r\nawait Promise.all([fetch(a),\r\n  fetch(b)]);`;
  const untimed = project({ 'a.ts': source })
    .findings('a.ts')
    .filter(({ rule }) => rule === 'missing-timeout');
  expect(untimed.map(({ line }) => line)).toEqual([3]);
});

test.each([
  ['// seawall-ignore missing-timout -- why', '// seawall-ignore missing-timeout -- why'],
  ['// seawall-ignore Missing_Timeout', '// seawall-ignore missing-timeout'],
  [
    '// seawall-ignore missing-timeout since it is a long poll',
    '// seawall-ignore missing-timeout -- since it is a long poll',
  ],
  ['// seawall-disable-next-line missing-timeout', '// seawall-ignore-next-line missing-timeout'],
  ['// seawall-disable missing-timeout', '// seawall-ignore missing-timeout'],
  ['// seawall-ignore-nextline missing-timeout', '// seawall-ignore-next-line missing-timeout'],
  ...[
    '// seawall-ignore[missing-timeout]',
    '// seawall-ignore(missing-timeout)',
    '// seawall-ignore seawall/missing-timeout',
    '// @seawall-ignore missing-timeout',
    '// Seawall-Ignore missing-timeout',
    '// seawall ignore missing-timeout',
    '// seawall: ignore missing-timeout',
    '// seawal-ignore missing-timeout',
  ].map((comment) => [comment, '// seawall-ignore missing-timeout']),
  ['// seawall-ignore because it is fine', undefined],
  ['// seawall: this one is fine', undefined],
])('%s is one mistake, corrected to %s', (comment, corrected) => {
  const { reviewer, findings } = project({ 'a.ts': under(comment) });
  const mistakes = findings('a.ts').filter(({ rule }) => rule === 'invalid-comment');
  expect(mistakes).toHaveLength(1);
  const results = fixesFor(reviewer, mistakes[0]!).map((fix) =>
    textAfter((workOut(reviewer, fix) as Changes).files[0]!),
  );
  expect(results).toEqual(corrected ? [under(corrected)] : []);
  if (corrected) expect(rulesIn(under(corrected))).toEqual([]);
});
