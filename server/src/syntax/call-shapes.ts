import ts from 'typescript';
import {
  accessOn,
  calleeName,
  callOf,
  isFunction,
  receiverOf,
  unwrap,
  withWrappers,
  type CallNode,
} from './nodes';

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
  // Nobody awaits an array's `find`. A table's fetches a record.
  if (name === 'find' && ts.isAwaitExpression(call.parent)) return false;
  return receiverOf(call) !== undefined && LANGUAGE_METHODS.has(name);
}

/** Such as `work()`. It hands nothing over, so whoever wrote the function decided all that it does. */
export function isThunkCall(call: CallNode): boolean {
  return ts.isCallExpression(call) && call.arguments.length === 0 && ts.isIdentifier(unwrap(call.expression));
}

/** Whether a mention treats its value as a list, a text or a flag, so that it neither runs it nor hands it on. */
export function isUsedAsData(mention: ts.Expression): boolean {
  const node = withWrappers(mention);
  const { parent } = node;
  if (ts.isPropertyAccessExpression(mention) && LANGUAGE_METHODS.has(mention.name.text)) {
    // A repository's `find({ id })` is not an array's `find((each) => …)`.
    const [first] = callOf(node)?.arguments ?? [];
    return first === undefined || isFunction(first) || ts.isLiteralExpression(first);
  }
  const access = accessOn(node);
  if (access) {
    const call = callOf(access);
    return call ? isUsedAsData(access) : access.name.text === 'length';
  }
  if (ts.isBinaryExpression(parent))
    return (
      COMPARES.has(parent.operatorToken.kind) ||
      (parent.left === node && parent.operatorToken.kind === ts.SyntaxKind.AmpersandAmpersandToken)
    );
  return (
    ts.isIfStatement(parent) ||
    ts.isForInStatement(parent) ||
    ts.isForOfStatement(parent) ||
    ts.isElementAccessExpression(parent) ||
    ts.isPrefixUnaryExpression(parent) ||
    ts.isTypeOfExpression(parent) ||
    ts.isTemplateSpan(parent) ||
    (ts.isConditionalExpression(parent) && parent.condition === node)
  );
}

const COMPARES = new Set([
  ts.SyntaxKind.EqualsEqualsToken,
  ts.SyntaxKind.EqualsEqualsEqualsToken,
  ts.SyntaxKind.ExclamationEqualsToken,
  ts.SyntaxKind.ExclamationEqualsEqualsToken,
]);
