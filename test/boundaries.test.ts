import { build } from 'esbuild';
import { ESLint } from 'eslint';
import { expect, test } from 'vitest';

const eslint = new ESLint();

async function brokenBy(file: string, code: string) {
  const [result] = await eslint.lintText(code, { filePath: `server/src/${file}` });
  return result!.messages.map(({ ruleId }) => ruleId).filter((id) => id?.startsWith('no-restricted'));
}

test.each([
  ['workspace/a.ts', '../rules/all-rules', false],
  ['workspace/a.ts', '../open-workspace', false],
  ['workspace/config/a.ts', '../../rules/all-rules', false],
  ['workspace/config/a.ts', '../../severity', true],
  ['rules/a.ts', '../workspace/workspace', true],
  ['rules/a.ts', 'typescript', false],
  ['analysis/values/a.ts', '../graph/resolve', false],
  ['analysis/graph/a.ts', '../values/value', true],
  ['analysis/a.ts', './values/value', false],
])('%s may import %s: %s', async (file, specifier, isAllowed) => {
  expect(await brokenBy(file, `import '${specifier}';`)).toEqual(isAllowed ? [] : ['no-restricted-imports']);
});

test.each(['rules/apply-rules.ts', 'workspace/config/configs.ts'])('%s loads no compiler', async (file) => {
  const { metafile } = await build({
    entryPoints: [`server/src/${file}`],
    bundle: true,
    packages: 'external',
    platform: 'node',
    write: false,
    metafile: true,
  });
  const packages = Object.values(metafile.outputs).flatMap(({ imports }) => imports.map(({ path }) => path));
  expect(packages).toContain('fastest-levenshtein');
  expect(packages).not.toContain('typescript');
});
