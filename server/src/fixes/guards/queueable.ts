import ts from 'typescript';
import type { OutboundCall } from '../../analysis/inventory';
import { Project } from '../../analysis/project';
import {
  accessOn,
  calleeName,
  callTaking,
  contains,
  hasModifier,
  isAwaited,
  nodesWithin,
  ownerOf,
  type CallNode,
  type FunctionNode,
} from '../../syntax/nodes';
import { declarationOf, isReference } from '../../syntax/scopes';
import { writesTo } from '../../syntax/writes';
import type { Draft } from '../edits/draft';
import { withhold } from '../fix';
import { hasDeadlineAboveFanOut, holdsDeadline, isWaitLimited } from './shared-deadline';

export interface FanOutSyntax {
  /** `Promise.all(…)` or its like. */
  join: CallNode;
  /** The callback as it is written in the call that maps the list, and the function that it stands for. */
  given: ts.Expression;
  callback: FunctionNode;
}

const SHARED_DEADLINE =
  'its items share a deadline, which healthy ones could miss while they wait their turn';

/** Withholds unless each item gives the same result when it starts later, and as a promise. */
export function requireQueueable(draft: Draft, syntax: FanOutSyntax, calls: OutboundCall[]): void {
  const { join, callback } = syntax;
  if (calleeName(join) === 'any')
    withhold('the first success wins, and it could wait behind calls that hang');
  requirePlainMap(syntax);
  const bodies = [callback, ...calls.map(({ expression }) => ownerOf(draft.callAt(expression)))];
  const lasts = calls.some(({ operation }) => operation === 'stream' || operation === 'long-poll');
  if (lasts || bodies.flatMap(nodesWithin).some(isEndlessLoop))
    withhold('its items may stay open without end, so those in the queue would never start');
  if (calls.some(hasDeadlineAboveFanOut) || isWaitLimited(new Project(draft.workspace), join))
    withhold(SHARED_DEADLINE);
  for (const use of nodesWithin(callback).filter(ts.isIdentifier).filter(isReference)) {
    const declaration = declarationOf(use);
    if (!declaration || contains(callback, declaration) || ts.isFunctionDeclaration(declaration)) continue;
    if (holdsDeadline(use, declaration)) withhold(SHARED_DEADLINE);
    if (changesMeanwhile(declaration, syntax)) withhold(`${use.text} may change before an item's turn comes`);
  }
}

function requirePlainMap({ given, callback }: FanOutSyntax): void {
  const { call: map, index } = callTaking(given) ?? withhold('its calls are not started by a callback');
  const name = calleeName(map) ?? '';
  if (!/^(map|flatMap|from)$/.test(name) || map.arguments?.[index + 1])
    withhold('its calls are not started by a plain map');
  if (hasModifier(callback, ts.SyntaxKind.AsyncKeyword)) return;
  const isPromised = !callback.type || /^Promise<.*>$/s.test(callback.type.getText());
  if (name === 'flatMap' || accessOn(map) || !isPromised)
    withhold('its callback may give something other than one promise, and a queue would hide that');
}

function isEndlessLoop(node: ts.Node): boolean {
  if (!ts.isWhileStatement(node) && !ts.isDoStatement(node) && !ts.isForStatement(node)) return false;
  const test = ts.isForStatement(node) ? node.condition : node.expression;
  const isLocal = (name: ts.Identifier): boolean => {
    const declaration = declarationOf(name);
    return (
      !!declaration && ownerOf(declaration) === ownerOf(node) && writesTo(declaration).assignments.length > 0
    );
  };
  const leaves = nodesWithin(node).some((each) => ts.isBreakStatement(each) || ts.isReturnStatement(each));
  return !leaves && !(test && nodesWithin(test).filter(ts.isIdentifier).some(isLocal));
}

function changesMeanwhile(declaration: ts.Declaration, { join, callback }: FanOutSyntax): boolean {
  const { assignments, mutations } = writesTo(declaration);
  const writes = [
    ...assignments,
    ...mutations.flatMap(({ kind, node }) => (kind === 'property' ? node : [])),
  ];
  return writes.some((write) => {
    // Each item may set what the next line sends, as in `options.id = id`, since those still run together.
    if (contains(callback, write)) return false;
    const isOwn = ownerOf(write) === ownerOf(join) && ownerOf(declaration) === ownerOf(join);
    if (!isOwn) return !ts.isSourceFile(ownerOf(write));
    return write.pos >= callback.end && (write.end <= join.end || !isAwaited(join));
  });
}
