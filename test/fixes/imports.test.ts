import { describe, expect, test } from 'vitest';
import { Draft } from '../../server/src/fixes/edits/draft';
import { imported } from '../../server/src/fixes/edits/imports';
import { textAfter } from '../../server/src/fixes/fix';
import { homeFolder, isPartOf, projectFolderOf } from '../../server/src/fixes/policy/module-home';
import { project } from '../support/project';

const EXPORT = 'export const db = 1;\n';
const tsconfig = (compilerOptions: object, rest = {}) => JSON.stringify({ compilerOptions, ...rest });
const PATHS = { 'tsconfig.json': tsconfig({ paths: { '@app/*': ['./src/*'] } }) };

/** The text of `src/api/a.ts` once it imports `pay` from a file that is yet to be written. */
function withImport(code: string, files: Record<string, string> = PATHS, target = 'src/resilience.ts') {
  const { root, reviewer } = project({
    'package.json': '{}',
    'src/db/pool.ts': EXPORT,
    'src/util/index.ts': EXPORT,
    'src/api/b.ts': EXPORT,
    'src/api/a.ts': code,
    ...files,
  });
  const draft = new Draft(reviewer.workspace);
  imported(draft, `${root}/src/api/a.ts`, `${root}/${target}`, 'pay');
  return textAfter(draft.changes().files[0]!);
}

const specifierBeside = (example: string, files?: Record<string, string>, use = 'console.log(db);') =>
  /{ pay } from '(.*)'/.exec(withImport(`import { db } from '${example}';\n${use}\n`, files))![1];

describe('an import follows the alias that its file uses', () => {
  test.each([
    ['@app/db/pool', '@app/resilience', PATHS],
    ['@app/util', '@app/resilience', PATHS],
    ['@app/db/pool.js', '@app/resilience.js', PATHS],
    ['~db/pool', '~resilience', { 'tsconfig.json': tsconfig({ paths: { '~*': ['./src/*'] } }) }],
    ['src/db/pool', 'src/resilience', { 'tsconfig.json': tsconfig({ baseUrl: '.' }) }],
    ['#src/db/pool.js', '#src/resilience.js', { 'package.json': '{ "imports": { "#src/*": "./src/*" } }' }],
    ['#db/pool', '#resilience', { 'package.json': '{ "imports": { "#*": "./src/*.ts" } }' }],
  ])('%s', (example, expected, files) => expect(specifierBeside(example, files)).toBe(expected));

  test('or that its neighbour uses, where it imports nothing of its own project', () => {
    const files = { ...PATHS, 'src/api/b.ts': "import { db } from '@app/util';\nconsole.log(db);\n" };
    expect(withImport('', files)).toContain("'@app/resilience'");
  });

  test('for types alone, where another file shows that it resolves at run time', () => {
    const files = { ...PATHS, 'src/c.ts': "import { db } from '@app/util';\nconsole.log(db);\n" };
    expect(specifierBeside('@app/db/pool', files, 'let a: db;')).toBe('@app/resilience');
  });
});

describe('an import is relative', () => {
  test.each([
    ['as its file uses no alias', '../db/pool', PATHS],
    [
      'as the alias does not reach',
      '@app/db/pool',
      { 'tsconfig.json': tsconfig({ paths: { '@app/db/*': ['./src/db/*'] } }) },
    ],
    ['as no settings declare the alias', '@/db/pool', {}],
    ['as a bare name may not be mapped', 'db/pool', { 'tsconfig.json': tsconfig({ baseUrl: 'src' }) }],
  ])('%s', (_, example, files) => expect(specifierBeside(example, files)).toBe('../resilience'));

  test('as only types come through the alias', () => {
    expect(specifierBeside('@app/db/pool', PATHS, 'let a: db;')).toBe('../resilience');
  });

  test('within a folder whose files import each other so', () => {
    const code = "import { db } from '@app/util';\nimport * as b from './b';\nconsole.log(db, b);\n";
    expect(withImport(code, PATHS, 'src/api/resilience.ts')).toContain("'./resilience'");
  });
});

describe('an import takes its place', () => {
  const lines = (list: string[]) =>
    list
      .map((each) => (/^[@.\w]\S*$/.test(each) ? `import x${each.replace(/\W/g, '')} from '${each}';` : each))
      .join('\n');
  const GROUPED = { ...PATHS, 'src/api/c.ts': lines(['zod', '', './b']) };
  test.each<[string, string[], Record<string, string>?]>([
    ['in one sorted list', ['@acme/x', '@app/db/pool', '+@app/resilience', '@app/util', 'axios', './b']],
    ['in its group', ['zod', '', '@app/db/pool', '+@app/resilience', '', './b']],
    ['before nearer paths', ['axios', '+../resilience', './b']],
    ['last, in a list with no order', ['zod', 'axios', './b', '../db/pool', '+../resilience']],
    ['below the comment that opens the file', ['// Ours.', '+../resilience', './b']],
    ['above a comment on the next import', ['axios', '+../resilience', '// For b.', './b']],
    ['below an opening import for its effect', ["import './b';", '+../resilience']],
    ['above a later one', ['axios', '+../resilience', "import './b';"]],
    ['in a new group, as in the files around', ['axios', '+', '+../resilience'], GROUPED],
  ])('%s', (_, list, files) => {
    const body = '\n\nconsole.log(xappdbpool);\n';
    const before = lines(list.filter((each) => !each.startsWith('+')));
    const after = lines(
      list.map((each) => each.replace(/^\+(.+)/, "import { pay } from '$1';").replace(/^\+$/, '')),
    );
    expect(withImport(before + body, files)).toBe(after + body);
  });

  test.each([
    ['{ mail, tax }', '{ mail, pay, tax }'],
    ['{ tax, mail }', '{ tax, mail, pay }'],
    ['{\r\n\tmail,\r\n\ttax,\r\n}', '{\r\n\tmail,\r\n\tpay,\r\n\ttax,\r\n}'],
  ])('among the names %j', (before, after) => {
    const line = (names: string) => `import ${names} from '../resilience';`;
    expect(withImport(line(before), { 'src/resilience.ts': EXPORT })).toBe(line(after));
  });
});

test.each<[string, string, Record<string, string>]>([
  ['apps/api/src/app/a.ts', 'apps/api/src', { 'nx.json': '{}', 'apps/api/project.json': '{}' }],
  ['libs/pay/core/src/lib/x/a.ts', 'libs/pay/core/src/lib', { 'libs/pay/core/project.json': '{}' }],
  ['services/pay/src/a.ts', 'services/pay/src', {}],
  ['packages/pay/src/x/a.ts', 'packages/pay/src', { 'packages/pay/package.json': '{}' }],
  ['server/api/a.ts', 'server/lib', { 'server/tsconfig.json': '{}', 'server/lib/b.ts': EXPORT }],
  ['src/app/api/pay/route.ts', 'src/lib', { 'src/lib/b.ts': EXPORT }],
  ['src/routes/+server.ts', 'src/lib/server', { 'src/lib/server/b.ts': EXPORT }],
  ['app/api/pay/route.ts', '.', {}],
  ['app/x/a.ts', 'app', { 'tsconfig.json': tsconfig({ rootDir: 'app' }) }],
  ['src/worker/x/a.ts', 'src/worker', { 'tsconfig.json': tsconfig({}, { include: ['./src/worker/'] }) }],
  [
    'src/x/a.ts',
    'src',
    {
      'src/lib/b.ts': EXPORT,
      'tsconfig.json': '{}',
      'tsconfig.build.json': tsconfig({}, { exclude: ['src/lib'] }),
    },
  ],
  ['app/a.ts', '.', { 'lib/package.json': '{}', 'lib/b.ts': EXPORT }],
])('the policy module for %s goes in %s', (caller, home, files) => {
  const { root, reviewer } = project({ 'package.json': '{}', [caller]: EXPORT, ...files });
  const [{ workspace }, file] = [reviewer, `${root}/${caller}`];
  const folder = projectFolderOf(workspace, file);
  const found = homeFolder(workspace, file, folder);
  expect(found).toBe(home === '.' ? root : `${root}/${home}`);
  expect(projectFolderOf(workspace, `${found}/resilience.ts`)).toBe(folder);
});

test('a module above a project is its own only where the project imports it', () => {
  const { root, reviewer } = project({
    'package.json': '{}',
    'apps/resilience.ts': EXPORT,
    'apps/api/project.json': '{}',
    'apps/api/src/a.ts': "import { db } from '../../resilience';\n",
    'apps/web/project.json': '{}',
    'apps/web/src/a.ts': EXPORT,
  });
  const isIn = (name: string) =>
    isPartOf(reviewer.workspace, `${root}/apps/resilience.ts`, `${root}/apps/${name}`);
  expect([isIn('api'), isIn('web')]).toEqual([true, false]);
});
