import ts from 'typescript';
import type { Project } from '../../analysis/project';
import {
  accessOn,
  callTaking,
  hasModifier,
  isAwaited,
  isFunction,
  ownerOf,
  withWrappers,
} from '../../syntax/nodes';
import { laterMentionsOf } from '../../analysis/timeouts/request-handles';
import { callersOf } from '../callers';

export const SETTLES = /^(then|catch|finally)$/;

/** Whether every use of a promise in the project, through variables and returns, would suit a plain one. */
export function staysPlainPromise(project: Project, promise: ts.Node): boolean {
  const uses = new Set([promise]);
  for (const use of uses) {
    const next = isSettled(use) ? [] : onwardFrom(project, use);
    if (!next) return false;
    next.forEach((each) => uses.add(each));
  }
  return true;
}

function isSettled(use: ts.Node): boolean {
  const { parent } = withWrappers(use);
  const taker = callTaking(ts.isArrayLiteralExpression(parent) ? parent : use)?.call;
  return (
    isAwaited(use) ||
    SETTLES.test(accessOn(use)?.name.text ?? '') ||
    ts.isExpressionStatement(parent) ||
    ts.isVoidExpression(parent) ||
    /^Promise\.\w+$/.test(taker?.expression.getText() ?? '')
  );
}

/** Where the same promise is next seen. Absent if that cannot be told, or if a declared type may ask for more. */
function onwardFrom(project: Project, use: ts.Node): ts.Node[] | undefined {
  const outer = withWrappers(use);
  const { parent } = outer;
  if (ts.isConditionalExpression(parent) && parent.condition !== outer) return [parent];
  if (ts.isVariableDeclaration(parent))
    return ts.isIdentifier(parent.name) && isPlainType(parent.type) && !ts.isSourceFile(ownerOf(parent))
      ? laterMentionsOf(use)
      : undefined;
  const owner = ownerOf(use);
  if (!isFunction(owner) || !(ts.isReturnStatement(parent) || parent === owner)) return undefined;
  if (hasModifier(owner, ts.SyntaxKind.AsyncKeyword)) return [];
  const holder = withWrappers(owner).parent;
  if (!isPlainType(owner.type) || (ts.isVariableDeclaration(holder) && !isPlainType(holder.type)))
    return undefined;
  const { calls, takers } = callersOf(project, owner);
  return [...calls, ...takers];
}

function isPlainType(type: ts.TypeNode | undefined): boolean {
  return !type || /^Promise(Like)?</.test((ts.isFunctionTypeNode(type) ? type.type : type).getText());
}
