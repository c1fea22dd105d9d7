import ts from 'typescript';
import { matches } from '../../catalog/lookup';
import { writtenOption } from '../clients/options';
import { ValueReader } from '../graph/value-reader';
import type { Policy } from '../values/policy-values';
import { optionOf } from '../guards/settings';
import { conditionsOf } from '../../syntax/control-flow';
import { calleeName, callTaking, chainedCalls, contains } from '../../syntax/nodes';
import { laterMentionsOf } from '../timeouts/request-handles';
import { chainOf, type Outbound } from './reachable-calls';

/** How a call's HTTP error statuses reach the policy above it. */
type Outcome = 'all-throw' | 'all-resolve' | 'sorted-by-code';

const STATUS_OPTIONS = ['validateStatus', 'throwHttpErrors', 'ignoreResponseError'];
const ACCEPTS_ALL =
  /^(validateStatus: (null|\(?\w*\)? => true)|throwHttpErrors: false|ignoreResponseError: true)$/;
const TESTS_ANY_FAILURE = /^(!\s*[\w.]+\.ok|[\w.]+\.ok === false|[\w.]+\.status(Code)? (>= 400|!==? 200))$/;
const LOOKS_AT_STATUS =
  /\.(ok|status|statusCode|error)\b|[{,]\s*(ok|status|statusCode|error)\s*[,}]|throwOnError/;

/** Which of the errors inside it a policy counts. */
export function errorFilterOf({ made, form }: Policy): 'all-errors' | 'some-errors' | 'results-too' {
  const { errorFilter } = form;
  if (!errorFilter) return 'results-too';
  const filters = errorFilter.options.flatMap((option) =>
    optionOf(made, errorFilter.argument, option || undefined),
  );
  const paths = filters.map((value) => (value.kind === 'external' ? value.path : value.kind));
  if (paths.every((path) => matches(errorFilter.countsAll, path))) return 'all-errors';
  return paths.some((path) => matches(errorFilter.seesResults, path)) ? 'results-too' : 'some-errors';
}

function statusSettingsOf({ found }: Outbound): { neverThrows: boolean; isTuned: boolean } {
  const settings = STATUS_OPTIONS.flatMap((option) =>
    writtenOption(found, option, new ValueReader('all-callers')),
  );
  const neverThrows =
    settings.length > 0 && settings.every(({ node }) => ACCEPTS_ALL.test(node?.getText() ?? ''));
  return { neverThrows, isTuned: settings.length > 0 && !neverThrows };
}

export function resolvesErrorStatuses(outbound: Outbound): boolean {
  return outbound.found.entry.failure.shows === 'resolves' || statusSettingsOf(outbound).neverThrows;
}

export function outcomeOf(outbound: Outbound): Outcome {
  const { found, call } = outbound;
  const chain = chainOf(outbound);
  const { shows, status } = found.entry.failure;
  const { neverThrows, isTuned } = statusSettingsOf(outbound);
  if (isTuned || shows === 'callback' || status.length === 0) return 'sorted-by-code';
  if (chain.some((link) => isCaught(link.call.node, link.within))) return 'sorted-by-code';
  if (shows === 'throws' && !neverThrows) return 'all-throw';

  const tests = chain.flatMap(({ within }) => statusTestsIn(within));
  if (tests.length > 0) return tests.every(throwsOnAnyFailure) ? 'all-throw' : 'sorted-by-code';
  const isHandedOn = [call.node, ...laterMentionsOf(call.node)].some(callTaking);
  const isPassedToName = chainedCalls(call.node).some((each) => each.arguments?.some(ts.isIdentifier));
  const isLookedAt =
    isHandedOn || isPassedToName || chain.some(({ within }) => LOOKS_AT_STATUS.test(within.getText()));
  return isLookedAt ? 'sorted-by-code' : 'all-resolve';
}

/** A handler that only logs and throws the error again changes nothing. */
function isCaught(node: ts.Node, within: ts.Node): boolean {
  if (node !== within && chainedCalls(node).some((call) => calleeName(call) === 'catch')) return true;
  const attempt = ts.findAncestor(node, (each) =>
    each === within
      ? 'quit'
      : ts.isTryStatement(each) && each.catchClause !== undefined && contains(each.tryBlock, node),
  );
  const statements =
    attempt && ts.isTryStatement(attempt) ? attempt.catchClause?.block.statements : undefined;
  if (!statements) return false;
  return (
    !statements.some(ts.isThrowStatement) ||
    statements.some((each) => ts.isIfStatement(each) || ts.isSwitchStatement(each))
  );
}

function statusTestsIn(node: ts.Node): (ts.IfStatement | ts.SwitchStatement)[] {
  const isTest =
    (ts.isIfStatement(node) || ts.isSwitchStatement(node)) && LOOKS_AT_STATUS.test(node.expression.getText());
  const tests: (ts.IfStatement | ts.SwitchStatement)[] = isTest ? [node] : [];
  node.forEachChild((child) => void tests.push(...statusTestsIn(child)));
  return tests;
}

function throwsOnAnyFailure(test: ts.IfStatement | ts.SwitchStatement): boolean {
  if (!ts.isIfStatement(test) || !TESTS_ANY_FAILURE.test(test.expression.getText())) return false;
  const { thenStatement } = test;
  const last = ts.isBlock(thenStatement) ? thenStatement.statements.at(-1) : thenStatement;
  return last !== undefined && ts.isThrowStatement(last) && conditionsOf(last, test.expression).length === 1;
}
