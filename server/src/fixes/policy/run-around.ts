import ts from 'typescript';
import { calleeName, callTaking, isFunction, ownerOf } from '../../syntax/nodes';

export const MODULE_METHODS = /^(run|read|write)$/;

/** The call `policy.method(() => …)` whose callback holds a node. */
export function runAround(node: ts.Node, methods: RegExp): ts.CallExpression | undefined {
  const callback = ownerOf(node);
  const taker = isFunction(callback) ? callTaking(callback) : undefined;
  const isRun =
    taker?.index === 0 && ts.isCallExpression(taker.call) && methods.test(calleeName(taker.call) ?? '');
  return isRun ? (taker.call as ts.CallExpression) : undefined;
}
