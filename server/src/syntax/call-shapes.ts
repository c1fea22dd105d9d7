import ts from 'typescript';
import { calleeName, isFunction, receiverOf, unwrap, type CallNode } from './nodes';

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

const CLIENT_WORDS =
  /fetch|http|axios|client|api|sdk|agent|instance|transport|mailer|breaker|policy|limit|queue|octokit|github|stripe|openai|anthropic|supabase|slack|twilio|resend|elastic|storage|bucket|stub|\b(got|ky|s3|sqs|sns|ses|request)$|\b(s3|sqs|sns|ses|es)\./i;
const ADDRESS = /url|uri|endpoint|href|^['"`](https?:|\/)|^new \w+Command\b/i;
const SENDING_METHODS = /^(post|put|patch|send[A-Z]\w*|fire|transaction|\$transaction)$/;

/**
 * Whether a callee that is a bare parameter is worth a search of the project for what its callers pass. The
 * name only starts the search: what is found is still known by where it comes from.
 */
export function invitesCallerSearch(call: CallNode): boolean {
  const callee = unwrap(call.expression);
  const [first] = call.arguments ?? [];
  const source = call.getSourceFile();
  const textOf = (node: ts.Node): string =>
    source.text.slice(node.getStart(source), Math.min(node.end, node.pos + 120));
  if (CLIENT_WORDS.test(textOf(callee)) || SENDING_METHODS.test(calleeName(call) ?? '')) return true;
  if (first === undefined || isFunction(first)) return false;
  const takesAddress = !receiverOf(call) || /^(get|delete|head|request|send)$/.test(calleeName(call) ?? '');
  return takesAddress && !ts.isObjectLiteralExpression(first) && ADDRESS.test(textOf(first));
}
