import ts from 'typescript';
import { isOwner, type CallNode } from '../../syntax/nodes';
import { calleesOf } from '../graph/resolve';
import { evaluate } from '../values/evaluate';
import { enter, invocationOf, pointOf, type Frame } from '../values/frames';
import { mayRun } from '../values/invoke';
import { ofKind, type ProgramPoint, type Values } from '../values/value';

interface Link extends ProgramPoint<CallNode> {
  below?: Link;
}

/** Whether the arguments of a chain's outermost call prove that some call below it is in a branch that is not taken. */
export function endsInUntakenBranch(top: Link): boolean {
  let { frame } = top;
  for (let link = top; link.below; link = link.below) {
    const { node, frame: open } = link.below;
    const call = invocationOf({ node: link.node, frame });
    const callee = ofKind(calleesOf(call), 'function').find((each) => each.node === open.owner);
    frame = (callee && enter(callee, call)) ?? pointOf(node, frame).frame;
    if (!mayReach(node, frame)) return true;
  }
  return false;
}

function mayReach(node: ts.Node, frame: Frame): boolean {
  if (!mayRun(node, frame)) return false;
  for (let child = node; !isOwner(child); child = child.parent)
    if (ts.isCaseOrDefaultClause(child) && !mayEnter(child, frame)) return false;
  return true;
}

function mayEnter(clause: ts.CaseOrDefaultClause, frame: Frame): boolean {
  const { clauses, parent } = clause.parent;
  const tested = constantsIn(evaluate(parent.expression, frame));
  const labels = clauses.map((each) =>
    ts.isCaseClause(each) ? constantsIn(evaluate(each.expression, frame)) : [],
  );
  if (!tested || labels.some((label) => !label || label.length > 1)) return true;
  const index = clauses.indexOf(clause);
  return tested.some((value) => {
    const matched = labels.findIndex((label) => label?.includes(value));
    const start = matched < 0 ? clauses.findIndex(ts.isDefaultClause) : matched;
    return start >= 0 && start <= index && !clauses.slice(start, index).some(leaves);
  });
}

function constantsIn(values: Values): unknown[] | undefined {
  const constants = ofKind(values, 'constant');
  return values.length > 0 && constants.length === values.length
    ? constants.map(({ value }) => value)
    : undefined;
}

function leaves({ statements }: ts.CaseOrDefaultClause | ts.Block): boolean {
  const last = statements.at(-1);
  if (last && ts.isBlock(last)) return leaves(last);
  return (
    last !== undefined &&
    (ts.isBreakOrContinueStatement(last) || ts.isReturnStatement(last) || ts.isThrowStatement(last))
  );
}
