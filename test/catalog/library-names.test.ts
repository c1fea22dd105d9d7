import { readdirSync, readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import path from 'node:path';
import ts from 'typescript';
import { expect, test } from 'vitest';
import { CLIENTS } from '../../server/src/catalog/clients';
import { DATABASES } from '../../server/src/catalog/databases';
import { FRAMEWORKS } from '../../server/src/catalog/frameworks';
import { POLICIES } from '../../server/src/catalog/policies';
import { nodesWithin } from '../../server/src/syntax/nodes';

const SOURCE = path.join(__dirname, '../../server/src');

/** The catalog; the policy module's own text, and what loads it; and words that only start a search for callers. */
const EXEMPT = /^(catalog\/|fixes\/module\/source(\/|-texts)|syntax\/call-shapes)/;

const NAMES = new Set(
  [...CLIENTS, ...POLICIES, ...FRAMEWORKS, ...DATABASES]
    .flatMap(({ id, packages }) => [id, ...packages])
    .filter((name) => typeof name === 'string')
    .filter((name) => !isBuiltin(name)),
);

/** These mean other things too, so they count only where a library is compared with them. */
const EVERYDAY = /^(fetch|request|next|connect|globalThis|seawall)$/;

const HOLDS_LIBRARY = /(^|\.)(id|label|library|client|framework|engine|module)$/;
const HOLDS_IMPORT = /\.module$/;
const COMPARES = /^[!=]==?$/;

/** What a string or pattern is compared with. */
function comparedWith(node: ts.Node): string {
  const { parent } = node;
  if (ts.isBinaryExpression(parent) && COMPARES.test(parent.operatorToken.getText()))
    return (parent.left === node ? parent.right : parent.left).getText();
  if (ts.isCaseClause(parent)) return parent.parent.parent.expression.getText();
  if (ts.isCallExpression(parent) && ts.isPropertyAccessExpression(parent.expression))
    return parent.expression.expression.getText();
  const access = ts.isArrayLiteralExpression(parent) ? parent.parent : parent;
  const isTested = ts.isPropertyAccessExpression(access) && ts.isCallExpression(access.parent);
  return (isTested && (access.parent as ts.CallExpression).arguments[0]?.getText()) || '';
}

function wordsIn(node: ts.Node): string[] {
  if (ts.isRegularExpressionLiteral(node))
    return node.text
      .replaceAll('\\/', '~')
      .split(/[^\w@~-]+/)
      .map((word) => word.replaceAll('~', '/'));
  if (ts.isStringLiteralLike(node)) return ts.isImportDeclaration(node.parent) ? [] : [node.text];
  return ts.isPropertyAssignment(node) && ts.isIdentifier(node.name) ? [node.name.text] : [];
}

function librariesNamedIn(code: string): string[] {
  const source = ts.createSourceFile('a.ts', code, ts.ScriptTarget.Latest, true);
  return nodesWithin(source).flatMap((node) =>
    wordsIn(node).filter((word) => {
      if (NAMES.has(word)) return !EVERYDAY.test(word) || HOLDS_LIBRARY.test(comparedWith(node));
      return ts.isStringLiteralLike(node) && HOLDS_IMPORT.test(comparedWith(node)) && !isBuiltin(word);
    }),
  );
}

test('only the catalog names a library: other code reads a trait of its entry', () => {
  const files = readdirSync(SOURCE, { recursive: true, encoding: 'utf8' })
    .map((file) => file.replaceAll('\\', '/'))
    .filter((file) => file.endsWith('.ts') && !EXEMPT.test(file));
  const named = files.flatMap((file) =>
    librariesNamedIn(readFileSync(path.join(SOURCE, file), 'utf8')).map((name) => `${file}: ${name}`),
  );
  expect(files).toContain('reviewer.ts');
  expect(named).toEqual([]);
});

test.each([
  ["if (entry.id === 'axios') run();", ['axios']],
  ["if (entry.id !== 'fetch') run();", ['fetch']],
  ["switch (guard.library) { case 'seawall': run(); }", ['seawall']],
  ["['fetch', 'ky'].includes(id);", ['fetch', 'ky']],
  ['/fetch|^ky/.test(entry.id);', ['fetch', 'ky']],
  ['const GIVES_DATA = /^(nest-http|@nestjs\\/axios)$/;', ['nest-http', '@nestjs/axios']],
  ['const OPTIONS = { opossum: 1 };', ['opossum']],
  ["value.module === 'any-signal';", ['any-signal']],
  ["value.module.endsWith('abort-controller');", ['abort-controller']],
  ["value.module === 'timers/promises';", []],
  ["operation === 'request';", []],
])('%s names %j', (code, names) => expect(librariesNamedIn(code)).toEqual(names));
