import ts from 'typescript';
import { STATUS_NAMES } from '../../catalog/errors';
import { conditionsOf, exitsBefore } from '../../syntax/control-flow';
import {
  accessOn,
  calleeName,
  callTaking,
  isAccess,
  isAssignment,
  isCall,
  keyOf,
  nodesWithin,
  unwrap,
  withWrappers,
  type CallNode,
} from '../../syntax/nodes';
import { declarationOf } from '../../syntax/scopes';
import { calleesOf } from '../graph/resolve';
import type { Project } from '../project';
import { invocationOf, openPoint } from '../values/frames';
import { ofKind } from '../values/value';

/** The worst that some code may do. Only a throw can be caught further up. */
export type Sign = 'none' | 'throws' | 'fails';

/** What a failed call leaves behind for the code after it. */
export interface Traces {
  /** The variables that would have held its answer. */
  names: ReadonlySet<string>;
  /** Those of them that may now hold nothing. */
  empty: ReadonlySet<string>;
}

const RESPONDER = /^(res|resp|response|reply|rep|ctx|c|h|next|cb|callback|done)$/;
const HANDS_ON = /^(next|cb|callback|done)$/;
const LOGS = /^console\.|(^|\.)_?(\w*[lL]ogger|log|debug)(\??\.\w+)?$|\.captureException$/;
const SETS_STATUS = /^(status|code|sendStatus|writeHead|setStatus|setResponseStatus)$/;
const SENDS_BODY = /^(json|send|text|html|body)$/;
const THROWS = /^(reject$|throw|assert|ensure|invariant|unwrap)|OrThrow$|OrFail$/;
const FAILS =
  /^(exit|destroy|down|fail)$|error$|exception$|unavailable|gateway|badImplementation|^internal$/i;
const MOST_HELPERS = 20;

export function worstOf(signs: Sign[]): Sign {
  return signs.includes('fails') ? 'fails' : signs.includes('throws') ? 'throws' : 'none';
}

/**
 * Whether any way through some code may end in a failure. Without `traces` every helper is read, and with them
 * only those that are given the answer or the response.
 */
export function signIn(project: Project, code: ts.Node, traces?: Traces): Sign {
  const helpers = new Set<ts.Node>();
  const scan = (node: ts.Node, given?: Traces): Sign => {
    if (ts.isTypeNode(node) || (isCall(node) && isLogger(node.expression))) return 'none';
    if (ts.isTryStatement(node) && node.catchClause) {
      const tried = scan(node.tryBlock, given);
      const rest = [node.catchClause, node.finallyBlock].flatMap((each) => (each ? scan(each, given) : []));
      return worstOf([tried === 'throws' ? 'none' : tried, ...rest]);
    }
    // What is thrown is no answer until something sends it.
    if (ts.isThrowStatement(node) || (isCall(node) && THROWS.test(calleeName(node) ?? ''))) return 'throws';
    const signs: Sign[] = [isFailingAnswer(node) ? 'fails' : 'none'];
    if (given && ts.isIdentifier(node) && given.empty.has(node.text) && isReadUnchecked(node))
      signs.push('throws');
    if (isCall(node)) signs.push(inHelpers(node, given));
    node.forEachChild((child) => void signs.push(scan(child, given)));
    return worstOf(signs);
  };
  const inHelpers = (call: CallNode, given?: Traces): Sign => {
    const args = (call.arguments ?? []).map(unwrap);
    const isAnswering = args.some(isResponder);
    if (given && !isAnswering && !args.some((each) => ts.isIdentifier(each) && given.names.has(each.text)))
      return 'none';
    const callees = ofKind(calleesOf(invocationOf(openPoint(project, call))), 'function');
    if (callees.length === 0) return isAnswering ? 'fails' : 'none';
    return worstOf(
      callees.map(({ node }) => {
        if (helpers.has(node) || !node.body) return 'none';
        return helpers.add(node).size > MOST_HELPERS ? 'fails' : scan(node.body);
      }),
    );
  };
  return scan(code, traces);
}

export function isLogger(callee: ts.Expression): boolean {
  return callee.getWidth() < 80 && LOGS.test(callee.getText());
}

/** Whether some code uses the parameter through which a handler answers. */
export function responds(code: ts.Node): boolean {
  return nodesWithin(code).some(isResponder);
}

function isResponder(node: ts.Node): boolean {
  if (!ts.isIdentifier(node) || !RESPONDER.test(node.text)) return false;
  const declaration = declarationOf(node);
  if (!declaration || !ts.isParameter(declaration)) return false;
  // The `res` of `.then((res) => …)` is the dependency's, and that of `new Promise((res) => …)` resolves it.
  const taker = callTaking(declaration.parent)?.call;
  return (
    !taker || !/^(then|map|flatMap|filter|find|forEach|some|every|Promise)$/.test(calleeName(taker) ?? '')
  );
}

/** Whether a handler does more with its error than log it, test it or read its message. Fastify answers one with a 500. */
export function handsOnError(handler: ts.Node, error: ts.BindingName | undefined): boolean {
  if (!error || !ts.isIdentifier(error)) return false;
  const isHarmless = (use: ts.Node): boolean =>
    accessOn(use) !== undefined ||
    ts.isTemplateSpan(use.parent) ||
    (ts.isBinaryExpression(use.parent) &&
      use.parent.operatorToken.kind === ts.SyntaxKind.InstanceOfKeyword) ||
    ts.findAncestor(use, (each) =>
      each === handler
        ? 'quit'
        : ts.isThrowStatement(each) ||
          (isCall(each) && (isLogger(each.expression) || /^(String|reject)$/.test(calleeName(each) ?? ''))),
    ) !== undefined;
  return nodesWithin(handler).some(
    (node) => ts.isIdentifier(node) && declarationOf(node) === error.parent && !isHarmless(node),
  );
}

function isFailingAnswer(node: ts.Node): boolean {
  if (isAssignment(node))
    return isAccess(node.left) && isStatusName(lastNameOf(node.left)) && mayBeServerError(node.right);
  if (ts.isPropertyAssignment(node) || ts.isShorthandPropertyAssignment(node)) {
    const taker = callTaking(node.parent);
    const isInBody = taker?.index === 0 && SENDS_BODY.test(calleeName(taker.call) ?? '');
    const value = ts.isPropertyAssignment(node) ? node.initializer : node.name;
    return isStatusName(keyOf(node.name)) && !isInBody && mayBeServerError(value);
  }
  if (!isCall(node)) return false;
  const name = calleeName(node) ?? '';
  const [first, second] = node.arguments ?? [];
  if (FAILS.test(name) && !/^is[A-Z]/.test(name)) return true;
  if (HANDS_ON.test(name)) return first !== undefined && !isNothing(first);
  if (SETS_STATUS.test(name)) return first !== undefined && mayBeServerError(first);
  if (SENDS_BODY.test(name) && second && !ts.isObjectLiteralExpression(second))
    return mayBeServerError(second);
  return (
    (node.arguments ?? []).some((each) => (statusOf(each) ?? 0) >= 500) &&
    !/sleep|delay|wait|timeout|slice|substring/i.test(name)
  );
}

function isStatusName(name: string | undefined): boolean {
  return name === 'status' || name === 'statusCode';
}

function lastNameOf(node: ts.Node): string | undefined {
  return keyOf(ts.isPropertyAccessExpression(node) ? node.name : node);
}

function statusOf(expression: ts.Expression): number | undefined {
  const node = unwrap(expression);
  if (ts.isNumericLiteral(node)) return Number(node.text) < 600 ? Number(node.text) : undefined;
  if (!ts.isPropertyAccessExpression(node) || !/status/i.test(node.expression.getText())) return undefined;
  return STATUS_NAMES.get(node.name.text.replaceAll('_', '').toLowerCase());
}

function mayBeServerError(expression: ts.Expression): boolean {
  const node = unwrap(expression);
  if (ts.isConditionalExpression(node)) return [node.whenTrue, node.whenFalse].some(mayBeServerError);
  if (ts.isStringLiteralLike(node)) return /^5\d\d$/.test(node.text);
  return (statusOf(node) ?? 500) >= 500;
}

export function isNothing(expression: ts.Expression | undefined): boolean {
  const node = expression && unwrap(expression);
  if (!node || ts.isVoidExpression(node) || node.kind === ts.SyntaxKind.NullKeyword) return true;
  return ts.isIdentifier(node) ? node.text === 'undefined' : isCall(node) && isLogger(node.expression);
}

/** Whether a value is taken apart in a way that throws if there is none. */
export function isTakenApart(value: ts.Node): boolean {
  const outer = withWrappers(value);
  const { parent } = outer;
  if (isAccess(parent)) return parent.expression === outer && !parent.questionDotToken;
  if (ts.isVariableDeclaration(parent)) return parent.initializer === outer && !ts.isIdentifier(parent.name);
  return ts.isSpreadElement(parent) || (ts.isForOfStatement(parent) && parent.expression === outer);
}

function isReadUnchecked(name: ts.Identifier): boolean {
  const isMentionedIn = (test: ts.Node): boolean =>
    nodesWithin(test).some((each) => ts.isIdentifier(each) && each.text === name.text);
  return (
    isTakenApart(name) &&
    ![...conditionsOf(name), ...exitsBefore(name)].some(({ test }) => test && isMentionedIn(test))
  );
}
