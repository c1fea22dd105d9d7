import ts from 'typescript';
import { isEverydayCall } from './call-shapes';
import {
  accessOn,
  calleeName,
  callOf,
  callTaking,
  hasModifier,
  isAwaited,
  isFunction,
  keyOf,
  ownerOf,
  receiverOf,
  unwrap,
  withWrappers,
  type CallNode,
  type FunctionNode,
} from './nodes';
import { declarationOf, referencesTo } from './scopes';

/** A result is `promised` where an async function returns it, and `returned` where nothing shows it to be a promise. */
export type Waiting = 'awaited' | 'promised' | 'returned' | undefined;

const CHAINS = /^(then|catch|finally|toPromise)$/;
const GATHERS = /^(all|allSettled|any|race)$/;
const TO_PROMISE = /^(first|last)ValueFrom$/;
const COLLECTS = /^(map|flatMap)$/;
const NEEDS_ANSWER_AT_ONCE =
  /^(filter|find|findIndex|findLast|some|every|sort|toSorted|forEach|replace|replaceAll)$/;
const MAY_HOLD_PROMISE = /Promise|Observable|Async|Thenable|Await|ReturnType|Task|Stream|\b(any|unknown)\b/;

/** Whether the code waits for a call's result, told from the syntax around it. */
export function waitingFor(call: ts.CallExpression): Waiting {
  if (calleeName(call)?.endsWith('Sync')) return undefined;
  return settlesPromise(call) ? 'awaited' : waitingForValue(call, true);
}

/** An SDK's `find` or `push` is told from an array's by the `await`. */
export function mayCallPackage(call: CallNode): boolean {
  return !isEverydayCall(call) || (isAwaited(call) && !CHAINS.test(calleeName(call) ?? ''));
}

function waitingForValue(value: ts.Node, followsNames: boolean): Waiting {
  if (isAwaited(value)) return 'awaited';
  const node = withWrappers(value);
  const { parent } = node;
  const access = accessOn(node);
  if (access) return callOf(access) && CHAINS.test(access.name.text) ? 'awaited' : undefined;
  // Compilers turn `await` into `yield` for older targets.
  if (ts.isYieldExpression(parent) || (ts.isForOfStatement(parent) && parent.awaitModifier)) return 'awaited';
  if (isBranchOf(node, parent)) return waitingForValue(parent, followsNames);
  if (ts.isReturnStatement(parent) || (ts.isArrowFunction(parent) && parent.body === node)) {
    const owner = ownerOf(node);
    return isFunction(owner) ? waitingForResultOf(owner, followsNames) : undefined;
  }
  if (isGathered(node, followsNames) || TO_PROMISE.test(nameOfTaker(node))) return 'awaited';
  const isKeptForLater =
    followsNames && mentionsOfHolder(node).some((each) => waitingForValue(each, false) === 'awaited');
  return isKeptForLater ? 'awaited' : undefined;
}

function isBranchOf(node: ts.Node, parent: ts.Node): boolean {
  if (ts.isConditionalExpression(parent)) return parent.condition !== node;
  if (!ts.isBinaryExpression(parent) || parent.right !== node) return false;
  const { kind } = parent.operatorToken;
  return (
    kind === ts.SyntaxKind.QuestionQuestionToken ||
    kind === ts.SyntaxKind.BarBarToken ||
    kind === ts.SyntaxKind.AmpersandAmpersandToken
  );
}

function waitingForResultOf(owner: FunctionNode, followsNames: boolean): Waiting {
  if (ts.isGetAccessor(owner) || ts.isConstructorDeclaration(owner)) return undefined;
  const taker = callTaking(owner)?.call;
  const takenBy = taker && receiverOf(taker) ? nameOfTaker(owner) : '';
  if (taker && COLLECTS.test(takenBy) && isGathered(taker, followsNames)) return 'awaited';
  const type = owner.type?.getText();
  if (hasModifier(owner, ts.SyntaxKind.AsyncKeyword) || /^Promise\b/.test(type ?? '')) return 'promised';
  const isPlainlySynchronous =
    (type !== undefined && !MAY_HOLD_PROMISE.test(type)) ||
    COLLECTS.test(takenBy) ||
    NEEDS_ANSWER_AT_ONCE.test(takenBy) ||
    (taker !== undefined && ts.isDecorator(taker.parent));
  return isPlainlySynchronous ? undefined : 'returned';
}

/** Whether a promise, or a list of them, ends up in `Promise.all` or the like. */
function isGathered(value: ts.Node, followsNames: boolean): boolean {
  const node = withWrappers(value);
  const { parent } = node;
  if (ts.isArrayLiteralExpression(parent) || ts.isSpreadElement(parent))
    return isGathered(parent, followsNames);
  const taker = callTaking(node)?.call;
  const receiver = taker && receiverOf(taker);
  if (receiver && GATHERS.test(nameOfTaker(node))) return /Promise|Bluebird/.test(keyOf(receiver) ?? '');
  if (!followsNames) return false;
  const mentions = receiver && nameOfTaker(node) === 'push' ? mentionsOf(receiver) : mentionsOfHolder(node);
  return mentions.some((each) => isGathered(each, false));
}

function nameOfTaker(node: ts.Node): string {
  const taker = callTaking(node)?.call;
  return (taker && calleeName(taker)) ?? '';
}

/** The uses of the variable that a value is put in. */
function mentionsOfHolder(node: ts.Node): ts.Identifier[] {
  const { parent } = node;
  return ts.isVariableDeclaration(parent) && parent.initializer === node ? mentionsOf(parent.name) : [];
}

function mentionsOf(name: ts.Node): ts.Identifier[] {
  const declaration = ts.isIdentifier(name) && declarationOf(name);
  return declaration ? referencesTo(declaration).filter((each) => each !== name) : [];
}

/** As in `new Promise((resolve, reject) => sdk.send(message, (error, result) => …))`. */
function settlesPromise(call: ts.CallExpression): boolean {
  const last = call.arguments.at(-1);
  const callback = last && unwrap(last);
  if (
    !callback ||
    !isFunction(callback) ||
    !/^(e|err|error)$/.test(keyOf(callback.parameters[0]?.name) ?? '')
  )
    return false;
  return (
    nameOfTaker(ownerOf(call)) === 'Promise' && !/^(on|once|catch|addListener)$/.test(calleeName(call) ?? '')
  );
}
