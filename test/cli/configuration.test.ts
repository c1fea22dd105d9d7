import { expect, test } from 'vitest';
import { project } from '../support/project';
import { check, UNBOUNDED } from './support';

test('the nearest seawall.json applies, with its includes, excludes and overrides', () => {
  const { root } = project({
    'seawall.json': `// Comments and trailing commas are fine.
      { "exclude": ["legacy"], "rules": { "missing-breaker": "off", "missing-bulkhead": "off", },
        "overrides": [{ "files": ["pay/**"], "rules": { "missing-timeout": "error" } }] }`,
    'a.ts': UNBOUNDED,
    'legacy/a.ts': UNBOUNDED,
    'pay/a.ts': UNBOUNDED,
    'team/seawall.json':
      '{ "include": ["src"], "rules": { "missing-timeout": "off", "missing-bulkhead": "off" } }',
    'team/a.ts': UNBOUNDED,
    'team/src/a.ts': UNBOUNDED,
  });
  expect(check(root).all).toEqual([
    'a.ts:1:27 missing-timeout warning',
    'pay/a.ts:1:27 missing-timeout error',
    'team/src/a.ts:1:27 missing-breaker information',
  ]);
});

test('tests, examples, bundles, generated, ignored and browser files are skipped', () => {
  const { root, write } = project({
    '.gitignore': 'scratch/\n',
    'a.ts': UNBOUNDED,
    'a.test.ts': UNBOUNDED,
    'examples/a.ts': UNBOUNDED,
    'scratch/a.ts': UNBOUNDED,
    'node_modules/a/index.js': UNBOUNDED,
    'vendor.js': UNBOUNDED.trim().repeat(200),
    'api.ts': `// @generated\n${UNBOUNDED}`,
    'page.tsx': `'use client';\n${UNBOUNDED}`,
  });
  expect(check(root).untimed).toEqual(['a.ts']);
  expect(check(root, 'examples').untimed).toEqual(['examples/a.ts']);
  write('seawall.json', '{ "alsoReview": ["generated"] }');
  expect(check(root).untimed).toEqual(['a.ts', 'api.ts']);
});

test.each([
  ['{\n  "rulse": {} }', 'seawall.json:2:3: unknown key "rulse"; did you mean "rules"?'],
  [
    '{ "rules": { "missing-timout": "off" } }',
    '1:14: unknown rule "missing-timout"; did you mean "missing-timeout"?',
  ],
  ['{ "rules": { "missing-timeout": "warn" } }', 'cannot be "warn"; did you mean "warning"?'],
  ['{ "dependencies": { "a": { "p99": 1 } } }', 'unknown key "p99"; did you mean "p99Ms"?'],
  [
    '{ "dependencies": { "a": { "service": "Pay" } }, "services": { "pay": { "folder": "." } } }',
    '1:39: unknown service "Pay"; did you mean "pay"?',
  ],
  ['{ "dependencies": { "a": { "service": "pay" } } }', 'unknown service "pay"; add it to "services"'],
  ['{ "rules": {}, "rules": {} }', '"rules" is set twice'],
  ['{ "version": 2 }', 'reads only "version": 1'],
  ['{ "rules": ', 'not valid JSON'],
])('%s is refused, with its place and cause', (text, cause) => {
  const { status, stdout, stderr } = check(project({ 'seawall.json': text, 'a.ts': UNBOUNDED }).root);
  expect([status, stdout]).toEqual([2, '']);
  expect(stderr).toContain(cause);
});

test("a team's own client and breaker can be declared", () => {
  const { root } = project({
    'seawall.json': JSON.stringify({
      dependencies: { stock: { hosts: ['*.stock.example.com'] } },
      clients: [
        {
          module: '@acme/http',
          calls: ['send'],
          urlArgument: 0,
          optionsArgument: 1,
          timeoutOption: 'limitMs',
        },
      ],
      protections: [{ module: './guard', calls: ['guarded'], provides: ['breaker', 'bulkhead'] }],
    }),
    'guard.ts': 'export const guarded = (work: () => unknown) => work();',
    'a.ts': `import { send } from '@acme/http';
import { guarded } from './guard';
export const a = () => guarded(() => send('https://eu.stock.example.com', { limitMs: 500 }));
export const b = () => guarded(() => send('https://us.stock.example.com'));`,
  });
  expect(check(root).findings).toMatchObject([
    { line: 4, message: expect.stringContaining('No timeout: stock can') },
  ]);
});
