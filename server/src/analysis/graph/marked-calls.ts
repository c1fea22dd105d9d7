import ts from 'typescript';
import { countLeading } from '../../collections';
import { CLIENT, type FileReach, type Marks } from '../../facts/reach';
import { isEverydayCall } from '../../syntax/call-shapes';
import { callsWithin } from '../../syntax/file-index';
import { unwrap, type CallNode } from '../../syntax/nodes';
import { declarationOf, scopeOf } from '../../syntax/scopes';

/** The calls in a file or a function, as far as they are in top-level statements that bear a mark. */
export function callsInMarkedCode(
  code: ts.Node,
  reach: FileReach | undefined,
  mark = CLIENT,
): readonly CallNode[] {
  if (!reach) return callsWithin(code);
  const isMarked = (id: number): boolean => ((reach.statements[id] ?? 0) & mark) !== 0;
  if (ts.isSourceFile(code))
    return code.statements.flatMap((each, id) => (isMarked(id) ? callsWithin(each) : []));
  return isMarked(countLeading(code.getSourceFile().statements, ({ end }) => end < code.end))
    ? callsWithin(code)
    : [];
}

/** Those of them whose callee is worth evaluating. */
export function callsWithMarkedCallee(
  code: ts.Node,
  reach: FileReach | undefined,
  mark = CLIENT,
  isCandidate = (call: CallNode): boolean => !isEverydayCall(call),
): CallNode[] {
  const source = code.getSourceFile();
  return callsInMarkedCode(code, reach, mark).filter(
    (call) => isCandidate(call) && !(reach && startsAtUnmarkedSymbol(call, source, reach, mark)),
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
