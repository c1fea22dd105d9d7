import ts from 'typescript';
import { calleeName, receiverOf, unwrap, type CallNode } from './nodes';

const LANGUAGE_METHODS = new Set(
  `map flatMap forEach filter find findIndex findLast some every reduce sort reverse slice splice concat flat fill
  pop shift unshift push join includes indexOf lastIndexOf has keys values entries split substring substr trim
  trimEnd trimStart replaceAll startsWith endsWith padStart padEnd charAt charCodeAt toLowerCase toUpperCase
  localeCompare match matchAll toString toFixed toISOString getTime hasOwnProperty then catch finally stringify
  log warn error debug trace`.split(/\s+/),
);

/** Most calls are of arrays, strings, promises and loggers. Ruling them out by name saves following their values. */
export function isEverydayCall(call: CallNode): boolean {
  const name = calleeName(call) ?? '';
  // An array's `reverse` takes no arguments. Stripe's reverses a payout.
  if (name === 'reverse' && call.arguments?.length) return false;
  return receiverOf(call) !== undefined && LANGUAGE_METHODS.has(name);
}

/** Such as `work()`. It hands nothing over, so whoever wrote the function decided all that it does. */
export function isThunkCall(call: CallNode): boolean {
  return ts.isCallExpression(call) && call.arguments.length === 0 && ts.isIdentifier(unwrap(call.expression));
}
