import ts from 'typescript';
import { callOf, contains, isOwner, nodesWithin } from '../../analysis/syntax/nodes';
import { placeIn } from '../check/check-changes';
import type { Draft } from '../edits/draft';
import { withhold } from '../fix';
import type { Site } from '../site';

const TESTS_CLASS = /\bis\w*Error\(|\binstanceof (?!Error\b)[\w.]+/;
const TESTS_STATUS =
  /\b(status|statusCode|code)\b[^\n]*[=<>]|[=<>][^\n]*\b(status|statusCode|code)\b|\.includes\(/;

/** A `catch` that gets by without the dependency, but only on the client's own errors, would fail on a rejection. */
export function refuseNarrowCatch(draft: Draft, { node, call }: Site, rejection: string): void {
  const callers = call.paths.flatMap(({ steps }) => steps.slice(0, -1).map(({ at }) => at));
  const places: ts.Node[] = [node];
  for (const at of callers) draft.attempt(() => places.push(callOf(draft.nodeAt(at)) ?? node));
  for (const clause of places.flatMap((place) => catchAround(place) ?? [])) {
    const error = clause.variableDeclaration?.name.getText();
    const within = nodesWithin(clause.block);
    const tests = within.filter(ts.isIfStatement).map(({ expression }) => expression.getText());
    const rethrows = within.some((each) => ts.isThrowStatement(each) && each.expression.getText() === error);
    const isByClassAlone =
      tests.some((test) => TESTS_CLASS.test(test)) && !tests.some((test) => TESTS_STATUS.test(test));
    const last = clause.block.statements.at(-1);
    const recovers = within.some(ts.isReturnStatement) || !last || !ts.isThrowStatement(last);
    if (!rethrows || !isByClassAlone || !recovers) continue;
    const at = placeIn(draft.workspace, {
      file: clause.getSourceFile().fileName,
      start: clause.getStart(),
      end: clause.end,
    });
    withhold(`the catch at ${at} recovers only from some classes of error, and would rethrow ${rejection}`);
  }
}

function catchAround(node: ts.Node): ts.CatchClause | undefined {
  const statement = ts.findAncestor(node, (each) =>
    isOwner(each) ? 'quit' : ts.isTryStatement(each) && !!each.catchClause && contains(each.tryBlock, node),
  );
  return (statement as ts.TryStatement | undefined)?.catchClause;
}
