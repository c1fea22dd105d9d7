import ts from 'typescript';
import { ACTS, HARMLESS, IDEMPOTENCY_KEY, MAKES, NOTICED, NOTICED_COMMAND } from '../../catalog/duplicates';
import { AMBIGUOUS_FAILURES, type CallEnd } from '../../catalog/errors';
import { calleeName, isFunction, nameOf, spanOf, unwrap } from '../../syntax/nodes';
import { dependencyAt } from '../calls/dependency-at';
import { requestPathOf } from '../clients/dependency';
import { effectOf, isModelPath, methodOf, operationOf } from '../clients/operation';
import { optionAt } from '../clients/options';
import { ValueReader } from '../graph/value-reader';
import { surelyRepeats } from '../guards/retry-fate';
import type { Retry } from '../inventory';
import { fateAfter, type Decider } from './failure-paths';
import { hasOnlyFreshKeys } from './fresh-keys';
import { chainOf, type Outbound } from './reachable-calls';

/** The first write that is sent again after a failure which may have come after the server did the work. */
export function duplicatedWriteAmong(calls: Outbound[], decider: Decider): Retry['duplicates'] {
  for (const outbound of calls) {
    if (!harmsTwice(outbound)) continue;
    const repeated = chainOf(outbound).map(({ within }) => within);
    const keyed = codeWithKey(outbound);
    if (!keyed.every((code) => hasOnlyFreshKeys(code, repeated))) continue;
    const failure = AMBIGUOUS_FAILURES.find((end) => surelyRepeats(fateAfter(end, outbound, decider)));
    if (failure) return { ...described(outbound, failure), ...(keyed.length > 0 && { hasFreshKey: true }) };
  }
  return undefined;
}

/** A client sends the same request again, so any key holds for all its attempts. */
export function writeRepeatedByClient(outbound: Outbound, failure: CallEnd): Retry['duplicates'] {
  return harmsTwice(outbound) && codeWithKey(outbound).length === 0
    ? described(outbound, failure)
    : undefined;
}

function described({ call, found }: Outbound, { label }: CallEnd): NonNullable<Retry['duplicates']> {
  return { dependency: dependencyAt(call, [found]).name, at: spanOf(call.node.expression), after: label };
}

function wordsOf(text: string): string[] {
  return (text.match(/[A-Z]?[a-z]+\d*|[A-Z]+(?![a-z])/g) ?? []).map((word) => word.toLowerCase());
}

function has(words: string[], pattern: RegExp): boolean {
  return words.some((word) => pattern.test(word));
}

/** POST is used for everything, so its path or the name of its function must say that it makes something. */
function harmsTwice(outbound: Outbound): boolean {
  const { call, found } = outbound;
  const method = methodOf(found);
  const effect = effectOf(found, method);
  if ((effect !== 'write' && effect !== 'payment') || operationOf(found) !== 'request') return false;
  if (method === undefined) return isMakingMethod(outbound, effect === 'payment');
  if (method !== 'POST') return false;
  const path = requestPathOf(found, new ValueReader('all-callers')) ?? '';
  const last = wordsOf(path.split('/').findLast(Boolean) ?? '');
  const names = namesAround(outbound).map(wordsOf);
  const isQuery = /\b(query|jsonrpc|model)\s*[:,}]/.test(call.node.getText());
  if (
    isQuery ||
    isModelPath(path) ||
    has([...wordsOf(path), ...names.flatMap((name) => name.slice(0, 1))], HARMLESS)
  )
    return false;
  const makes = ([verb = '', ...rest]: string[]): boolean =>
    MAKES.test(verb) && has([verb, ...rest.slice(-1)], NOTICED);
  return (
    has(last, ACTS) || has(last.slice(-1), NOTICED) || names.slice(0, path.includes('/') ? 1 : 2).some(makes)
  );
}

function isMakingMethod({ call, found }: Outbound, isPayment: boolean): boolean {
  const first = call.args[0] && unwrap(call.args[0]);
  if (found.form.firstArgument instanceof RegExp || (first && ts.isNewExpression(first)))
    return first !== undefined && ts.isNewExpression(first) && NOTICED_COMMAND.test(calleeName(first) ?? '');
  const words = wordsOf(found.member);
  const [verb = ''] = wordsOf(found.member.split('.').at(-1) ?? '');
  const isNoticed = isPayment || has(words, NOTICED) || /mail|grid/i.test(found.entry.label);
  return MAKES.test(verb) && isNoticed && !has(words, HARMLESS);
}

/** The named function around each call on the way, from the write outwards. */
function namesAround(outbound: Outbound): string[] {
  const calls = chainOf(outbound).map(({ call }) => call);
  const caller = calls.at(-1)?.frame.call;
  return [...calls, ...(caller ? [caller] : [])].flatMap(({ node }) => {
    const named = ts.findAncestor(node, (each) => isFunction(each) && nameOf(each) !== undefined);
    return (named && isFunction(named) && nameOf(named)?.split('.').at(-1)) || [];
  });
}

/** A key may be added anywhere on the way, by the client's own set-up too. */
function codeWithKey(outbound: Outbound): ts.Node[] {
  const { found } = outbound;
  const calls = chainOf(outbound).map(({ call }) => call);
  const headers = optionAt(found, 'call', 'headers', new ValueReader('all-callers')).flatMap(({ values }) =>
    values.flatMap((value) => (value.kind === 'object' ? value.node : [])),
  );
  const code = [...calls, calls.at(-1)?.frame.call].flatMap((call) =>
    call
      ? (ts.findAncestor(call.node, (each) => isFunction(each) && nameOf(each) !== undefined) ?? call.node)
      : [],
  );
  const setUp = found.client.creations.map(({ made }) => made.node.getSourceFile());
  return [
    ...[...code, ...headers].filter((node) => IDEMPOTENCY_KEY.test(node.getText())),
    ...setUp.filter(
      ({ text }) => /interceptors(?!\.response)|hooks/.test(text) && /idempoten(?!tRequestError)/i.test(text),
    ),
  ];
}
