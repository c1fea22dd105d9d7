import ts from 'typescript';
import { calleeName, callTaking, withWrappers } from './nodes';

/** The expression that gives a call's result: the call, or `policy.run(() => call)`, which passes it on. */
export function resultOf(call: ts.Node): ts.Node {
  const { parent } = withWrappers(call);
  const taker = ts.isArrowFunction(parent) ? callTaking(parent) : undefined;
  const isRun = taker?.index === 0 && /^(run|read|write|execute)$/.test(calleeName(taker.call) ?? '');
  return isRun ? taker.call : call;
}
