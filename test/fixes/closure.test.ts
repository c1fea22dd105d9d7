import { expect, test } from 'vitest';
import { fixAll } from '../../server/src/fixes/fix-all';
import { compileErrors } from './support/compile';
import { fixable, WRAP } from './support/fixing';
import { released } from './support/module';
import { NARROWED, narrowedFiles } from './support/narrowed-calls';

const constantsIn = (text: string) =>
  [...text.matchAll(/^ *const (.+?)(?:: string)? = /gm)].map(([, name]) => name);

test('a wrap declares only the constants that it needs', () => {
  const made = fixable(narrowedFiles());
  expect(made.errors()).toEqual([]);
  expect(made.fix(WRAP).skipped).toEqual([]);
  const added = NARROWED.map(([body], index) => {
    const own = constantsIn(body);
    return [body, constantsIn(made.text(`f${index}.ts`)).filter((name) => !own.includes(name))];
  });
  expect(added).toEqual(NARROWED);
});

const projectWith = (body: string, files: Record<string, string>) =>
  fixable({ 'a.ts': `export async function run(a: { id?: string }, id?: string) {\n${body}\n}\n`, ...files });

test('a newer compiler needs none for a variable that is not assigned again', () => {
  const made = projectWith(
    "id ??= a.id ?? '';\nawait fetch('https://pay.example.com', { headers: { id } });",
    {
      'package.json': '{ "devDependencies": { "typescript": "^6.0.0" } }',
    },
  );
  made.fix(WRAP);
  expect(constantsIn(made.text())).toEqual([]);
});

test('a project that does not check for null needs none for a property that is set', () => {
  const made = projectWith(
    "if (a.id) await fetch('https://pay.example.com/' + id, { headers: { id: a.id } });",
    {
      'tsconfig.json': '{ "compilerOptions": { "strict": false } }',
    },
  );
  const { files } = fixAll(made.reviewer, { files: [`${made.root}/a.ts`], rules: WRAP });
  for (const { file, after } of files) made.write(file.slice(made.root.length + 1), after);
  expect(made.text()).toContain('Policy');
  expect(constantsIn(made.text())).toEqual([]);
  const lax = { strict: false, noUncheckedIndexedAccess: false };
  expect(compileErrors(made.root, [`${made.root}/a.ts`], lax)).toEqual([]);
});

test('a variable that may be undefined is still narrowed by a read under the module of version 0.1', () => {
  const made = fixable({
    'a.ts': narrowedFiles()['redirects.ts'],
    'resilience.ts': released('cockatiel.ts'),
  });
  made.fix(WRAP);
  expect(made.text()).toMatch(/const result = await \w+\.read\([^]*\n {4}response = result;\n/);
});
