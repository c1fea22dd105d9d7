import ts from 'typescript';
import { TOLD_APART } from '../../limits';
import { conditionsOf, exitsBefore, type Condition } from '../../syntax/control-flow';
import { isCall, isOwner, nodesWithin, type CallNode } from '../../syntax/nodes';
import { perNode } from '../../syntax/per-node';
import { declarationOf } from '../../syntax/scopes';
import { calleesOf } from '../graph/resolve';
import { allHold } from '../values/conditions';
import { evaluate } from '../values/evaluate';
import { enter, invocationOf, pointOf, type Frame } from '../values/frames';
import { ofKind, type ProgramPoint, type Values } from '../values/value';

interface Link extends ProgramPoint<CallNode> {
  below?: Link;
}

/** Whether the arguments of a chain's outermost call prove that some call below it is in a branch that is not taken. */
export function endsInUntakenBranch(top: Link): boolean {
  const links: Link[] = [];
  for (let link = top.below; link && links.length < TOLD_APART.branchDepth; link = link.below)
    links.push(link);
  // Each call that is entered makes a run of its own, so none is entered for nothing.
  const last = links.findLastIndex(({ node }) => branchesAround(node).length > 0);
  let call = invocationOf(top);
  for (const { node, frame: open } of links.slice(0, last + 1)) {
    const callee = ofKind(calleesOf(call), 'function').find((each) => each.node === open.owner);
    const frame = (callee && enter(callee, call)) ?? pointOf(node, call.frame).frame;
    if (!branchesAround(node).every((branch) => mayTake(branch, frame))) return true;
    call = invocationOf({ node, frame });
  }
  return false;
}

type Branch = Condition | ts.CaseOrDefaultClause;

/** The branches that lead to a node, and that the arguments alone may decide. */
const branchesAround = perNode((node: ts.Node): Branch[] => {
  const branches: Branch[] = [...conditionsOf(node), ...exitsBefore(node)].filter(
    ({ test }) => test && testsParameter(test),
  );
  for (let child = node; !isOwner(child); child = child.parent)
    if (ts.isCaseOrDefaultClause(child) && testsParameter(child.parent.parent.expression))
      branches.push(child);
  return branches;
});

function testsParameter(test: ts.Expression): boolean {
  const nodes = nodesWithin(test);
  return !nodes.some(isCall) && nodes.filter(ts.isIdentifier).some(isFromParameter);
}

/** A parameter, or a name that is taken out of one, as in `const { notify } = options`. */
function isFromParameter(name: ts.Identifier): boolean {
  const rootOf = (each: ts.Identifier): ts.Node | undefined => {
    const declaration = declarationOf(each);
    return declaration && ts.isBindingElement(declaration)
      ? ts.walkUpBindingElementsAndPatterns(declaration)
      : declaration;
  };
  const root = rootOf(name);
  const source = root && ts.isVariableDeclaration(root) ? root.initializer : undefined;
  const nodes = source ? nodesWithin(source) : [];
  const roots = nodes.some(isCall) ? [] : [root, ...nodes.filter(ts.isIdentifier).map(rootOf)];
  return roots.some((each) => each && ts.isParameter(each));
}

function mayTake(branch: Branch, frame: Frame): boolean {
  return 'holds' in branch ? allHold([branch], frame) !== false : mayEnter(branch, frame);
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
