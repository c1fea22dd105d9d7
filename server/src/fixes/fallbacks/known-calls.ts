import ts from 'typescript';
import { calleeName, isCall, receiverOf, unwrap, type CallNode } from '../../syntax/nodes';
import { declarationOf } from '../../syntax/scopes';

/** The methods that give a list for a list, and nothing for an empty one. */
export const RELISTS = /^(map|flatMap|filter|slice|concat|flat|sort|toSorted|reverse|toReversed)$/;
export const SEARCHES = /^(includes|has|some|every|find(Last)?(Index)?|(lastI|i)ndexOf)$/;

const READS =
  /^(json|text|join|forEach|reduce|at|split|trim\w*|replace(All)?|(starts|ends)With|pad(Start|End)|substring|localeCompare|to(Locale)?(\w+Case|\w*String|Fixed))$/;
const PURE_GLOBALS =
  /^(String|Number|Boolean|Date|Set|Map|parse(Int|Float)|encodeURI(Component)?|structuredClone|(JSON|Math|Number|Date)\.\w+|Object\.(keys|values|entries|fromEntries)|Array\.(from|isArray))$/;
const RESPONSE_NAMES = /^_?(res|resp|response|reply|ctx|context|c|h)$/;

export function takesItems(method: string): boolean {
  return /^(map|flatMap|filter|forEach|reduce(Right)?|sort|toSorted|some|every|find\w*)$/.test(method);
}

/** The start of a chain such as `a.b(…).c`. */
export function rootOf(expression: ts.Expression): ts.Expression {
  const node = unwrap(expression);
  const goesOn = ts.isPropertyAccessExpression(node) || ts.isElementAccessExpression(node) || isCall(node);
  return goesOn ? rootOf(node.expression) : node;
}

export function isPureGlobal({ expression }: { expression: ts.Expression }): boolean {
  const root = rootOf(expression);
  return ts.isIdentifier(root) && !declarationOf(root) && PURE_GLOBALS.test(expression.getText());
}

/** Whether a chain starts at the parameter through which a handler answers. */
export function isOnResponse(expression: ts.Expression): boolean {
  const root = rootOf(expression);
  const declaration = ts.isIdentifier(root) && RESPONSE_NAMES.test(root.text) && declarationOf(root);
  return !!declaration && ts.isParameter(declaration);
}

export function sendsResponse(call: CallNode): boolean {
  const callee = call.expression.getText();
  if (/^(Next)?Response(\.json)?$/.test(callee)) return true;
  const sends = /^\w+(\.(status|code|type|set|header)\([^()]*\))*\.(json|send|render|view|end|text|html)$/;
  return sends.test(callee.replace(/\s/g, '')) && isOnResponse(call.expression);
}

export function isLogging(call: CallNode): boolean {
  return (
    /^(log|trace|debug|verbose|info|warn|error)$/.test(calleeName(call) ?? '') &&
    /(^|\.)(console|log|logger)$/i.test(receiverOf(call)?.getText() ?? '')
  );
}

/** Whether it makes no difference to anything else that a call is made. */
export function hasNoEffect(call: CallNode): boolean {
  const method = receiverOf(call) && !isOnResponse(call.expression) ? calleeName(call) : undefined;
  const onlyReads = [RELISTS, READS].some((names) => names.test(method ?? ''));
  return (onlyReads && !sendsResponse(call)) || isLogging(call) || isPureGlobal(call);
}

/** A piece of the user's code, short enough for a reason. */
export function excerpt(node: ts.Node): string {
  const text = node.getText().replace(/\s+/g, ' ');
  return text.length > 40 ? `${text.slice(0, 39)}…` : text;
}

export function wordsOf(name: string): string[] {
  return name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z]+/);
}
