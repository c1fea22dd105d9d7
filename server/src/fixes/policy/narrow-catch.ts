import ts from 'typescript';
import { calleeName, callOf, contains, isOwner, nodesWithin } from '../../syntax/nodes';
import { declarationOf } from '../../syntax/scopes';
import type { ClientEntry } from '../../catalog/client-entry';
import { TRANSPORT_ERRORS } from '../../catalog/clients/shared-names';
import { placeIn } from '../check/check-changes';
import type { Draft } from '../edits/draft';
import { withhold } from '../fix';
import type { Site } from '../site';

const TESTS_STATUS =
  /\b(status|statusCode|code)\b[^\n]*[=<>]|[=<>][^\n]*\b(status|statusCode|code)\b|\.includes\(/;

/** A `catch` that gets by without the dependency, but only on the client's own errors, would fail on a rejection. */
export function refuseNarrowCatch(draft: Draft, { node, call, entry }: Site, rejection: string): void {
  const callers = call.paths.flatMap(({ steps }) => steps.slice(0, -1).map(({ at }) => at));
  const places: ts.Node[] = [node];
  for (const at of callers) draft.attempt(() => places.push(callOf(draft.nodeAt(at)) ?? node));
  for (const clause of places.flatMap((place) => catchAround(place) ?? [])) {
    const error = clause.variableDeclaration?.name.getText();
    const within = nodesWithin(clause.block);
    const tests = within.filter(ts.isIfStatement).map(({ expression }) => expression.getText());
    const rethrows = within.some((each) => ts.isThrowStatement(each) && each.expression.getText() === error);
    const isByClassAlone =
      within.some((each) => testsClientError(each, entry)) && !tests.some((test) => TESTS_STATUS.test(test));
    const last = clause.block.statements.at(-1);
    const recovers = within.some(ts.isReturnStatement) || !last || !ts.isThrowStatement(last);
    if (!rethrows || !isByClassAlone || !recovers) continue;
    const at = placeIn(draft.workspace, {
      file: clause.getSourceFile().fileName,
      start: clause.getStart(),
      end: clause.end,
    });
    withhold(`the catch at ${at} recovers only from the client's own errors, and would rethrow ${rejection}`);
  }
}

/** The project's own error classes are not thrown by the client, so a rejection changes nothing for them. */
function testsClientError(node: ts.Node, { packages }: ClientEntry): boolean {
  const isInstanceOf =
    ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.InstanceOfKeyword;
  const isPredicate = ts.isCallExpression(node) && /^is\w*Error$/.test(calleeName(node) ?? '');
  const tested = isInstanceOf ? node.right : isPredicate ? node.expression : undefined;
  if (!tested) return false;
  if (TRANSPORT_ERRORS.test(tested.getText())) return true;
  const root = nodesWithin(tested).find(ts.isIdentifier);
  const origin = ts.findAncestor(root && declarationOf(root), ts.isStatement)?.getText() ?? '';
  const specifier = /(?:from |require\()['"]([^'"]+)/.exec(origin)?.[1] ?? '';
  return packages.some((each) => (typeof each === 'string' ? each === specifier : each.test(specifier)));
}

function catchAround(node: ts.Node): ts.CatchClause | undefined {
  const statement = ts.findAncestor(node, (each) =>
    isOwner(each) ? 'quit' : ts.isTryStatement(each) && !!each.catchClause && contains(each.tryBlock, node),
  );
  return (statement as ts.TryStatement | undefined)?.catchClause;
}
