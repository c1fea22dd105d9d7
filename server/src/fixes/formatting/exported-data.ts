import ts from 'typescript';
import { FIX_LIMITS } from '../../limits';
import { keyOf } from '../../syntax/nodes';
import { declarationOf } from '../../syntax/scopes';
import { bare } from '../edits/options';

/** Stands for a value that only running the code would give. As a key, it marks an object with such a spread. */
export const UNREAD = '\0unread';

/** What a configuration module exports, as far as it is written out. The code is never run. */
export function exportedData(code: string): unknown {
  const source = ts.createSourceFile('config.ts', code, ts.ScriptTarget.Latest, true);
  const exported = source.statements.flatMap((statement) => {
    if (ts.isExportAssignment(statement)) return statement.expression;
    const node = ts.isExpressionStatement(statement) ? statement.expression : undefined;
    return node && ts.isBinaryExpression(node) && node.left.getText() === 'module.exports' ? node.right : [];
  });
  return dataOf(exported.at(-1), FIX_LIMITS.settingsDepth);
}

function dataOf(expression: ts.Expression | undefined, depth: number): unknown {
  if (!expression || depth === 0) return UNREAD;
  const node = bare(expression);
  const inner = (child: ts.Expression | undefined): unknown => dataOf(child, depth - 1);
  if (ts.isStringLiteralLike(node)) return node.text;
  if (ts.isNumericLiteral(node)) return Number(node.text);
  if (node.kind === ts.SyntaxKind.TrueKeyword) return true;
  if (node.kind === ts.SyntaxKind.FalseKeyword) return false;
  if (ts.isArrayLiteralExpression(node)) return node.elements.map(inner);
  if (ts.isIdentifier(node)) {
    const declaration = declarationOf(node);
    return inner(declaration && ts.isVariableDeclaration(declaration) ? declaration.initializer : undefined);
  }
  if (!ts.isObjectLiteralExpression(node)) return UNREAD;
  return Object.fromEntries(
    node.properties.flatMap((property): [string, unknown][] => {
      const key = keyOf(property.name) ?? UNREAD;
      if (ts.isPropertyAssignment(property)) return [[key, inner(property.initializer)]];
      if (ts.isShorthandPropertyAssignment(property)) return [[key, inner(property.name)]];
      const spread = ts.isSpreadAssignment(property) ? inner(property.expression) : UNREAD;
      return spread instanceof Object ? Object.entries(spread) : [[key, UNREAD]];
    }),
  );
}
