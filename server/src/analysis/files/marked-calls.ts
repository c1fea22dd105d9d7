import ts from 'typescript';
import { CLIENT, type FileReach, type Marks } from '../../facts/reach';
import { isEverydayCall } from '../../syntax/call-shapes';
import { callsWithin } from '../../syntax/file-index';
import { unwrap, type CallNode } from '../../syntax/nodes';
import { declarationOf, scopeOf } from '../../syntax/scopes';

/** The calls in those of a file's statements that bear a mark. */
export function callsInMarkedCode(
  source: ts.SourceFile,
  reach: FileReach | undefined,
  mark = CLIENT,
): CallNode[] {
  return source.statements.flatMap((statement, id) =>
    !reach || (reach.statements[id] ?? 0) & mark ? callsWithin(statement) : [],
  );
}

/** Those of them whose callee is worth evaluating. */
export function callsWithMarkedCallee(
  source: ts.SourceFile,
  reach: FileReach | undefined,
  mark = CLIENT,
): CallNode[] {
  return callsInMarkedCode(source, reach, mark).filter(
    (call) => !isEverydayCall(call) && !(reach && startsAtUnmarkedSymbol(call, source, reach, mark)),
  );
}

function startsAtUnmarkedSymbol(
  call: CallNode,
  source: ts.SourceFile,
  { symbols }: FileReach,
  mark: Marks,
): boolean {
  let root = unwrap(call.expression);
  while (ts.isPropertyAccessExpression(root)) root = unwrap(root.expression);
  if (!ts.isIdentifier(root) || (symbols.get(root.text) ?? 0) & mark) return false;
  const declaration = scopeOf(source).values.get(root.text);
  return declaration !== undefined && declaration === declarationOf(root);
}
