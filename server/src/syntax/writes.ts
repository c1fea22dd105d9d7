import ts from 'typescript';
import {
  assignmentTo,
  calleeName,
  callTaking,
  keyOf,
  receiverOf,
  withWrappers,
  type CallNode,
} from './nodes';
import { perNode } from './per-node';
import { referencesTo } from './scopes';

/** Something that changes the object in a variable or field after it is made. */
export type Mutation =
  /** `target.a.b = value`. An absent key is computed at run time. */
  | { kind: 'property'; node: ts.BinaryExpression; keys: (string | undefined)[] }
  /** `Object.assign(target, …)`. */
  | { kind: 'merge'; node: CallNode }
  /** `target.push(…)`. */
  | { kind: 'push'; node: CallNode }
  /** `configure(target)`, as a statement of its own. */
  | { kind: 'handed'; node: CallNode; index: number };

export interface Writes {
  /** `x = value`, `x += value` and `x++`. */
  assignments: (ts.BinaryExpression | ts.PrefixUnaryExpression | ts.PostfixUnaryExpression)[];
  mutations: Mutation[];
}

export const writesTo = perNode((declaration: ts.Declaration) => writesThrough(referencesTo(declaration)));

export function writesThrough(references: readonly ts.Expression[]): Writes {
  const writes: Writes = { assignments: [], mutations: [] };
  for (const reference of references) {
    const assignment = assignmentTo(reference) ?? incrementOf(reference);
    const mutation = assignment ? undefined : mutationThrough(reference);
    if (assignment) writes.assignments.push(assignment);
    if (mutation) writes.mutations.push(mutation);
  }
  return writes;
}

function incrementOf({ parent }: ts.Node): ts.PrefixUnaryExpression | ts.PostfixUnaryExpression | undefined {
  if (!ts.isPrefixUnaryExpression(parent) && !ts.isPostfixUnaryExpression(parent)) return undefined;
  const counts =
    parent.operator === ts.SyntaxKind.PlusPlusToken || parent.operator === ts.SyntaxKind.MinusMinusToken;
  return counts ? parent : undefined;
}

function mutationThrough(reference: ts.Node): Mutation | undefined {
  const keys: (string | undefined)[] = [];
  let target = withWrappers(reference);
  for (;;) {
    const { parent } = target;
    if (ts.isPropertyAccessExpression(parent) && parent.expression === target) keys.push(parent.name.text);
    else if (ts.isElementAccessExpression(parent) && parent.expression === target) {
      keys.push(ts.isIdentifier(parent.argumentExpression) ? undefined : keyOf(parent.argumentExpression));
    } else break;
    target = withWrappers(parent);
  }
  const assignment = assignmentTo(target);
  if (assignment) return { kind: 'property', node: assignment, keys };
  if (keys.length === 1 && keys[0] === 'push' && ts.isCallExpression(target.parent)) {
    return { kind: 'push', node: target.parent };
  }
  const taking = keys.length === 0 ? callTaking(target) : undefined;
  if (!taking) return undefined;
  const { call, index } = taking;
  if (calleeName(call) === 'assign' && keyOf(receiverOf(call)) === 'Object') {
    return index === 0 ? { kind: 'merge', node: call } : undefined;
  }
  return ts.isExpressionStatement(withWrappers(call).parent)
    ? { kind: 'handed', node: call, index }
    : undefined;
}
