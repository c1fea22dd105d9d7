import ts from 'typescript';
import { libraryCallsAt } from '../clients/library-call';
import { FAILURES } from '../../catalog/errors';
import { repeatsForEver } from '../guards/retry-fate';
import { Aftermath } from '../guards/retry-flow';
import { retryHelperAt } from '../guards/retry-helper';
import { mendsOneError, retryLoopAround } from '../guards/retry-loop';
import type { RetryGuard } from '../inventory';
import type { Project } from '../project';
import { conditionsOf, exitsBefore, loopAround } from '../../syntax/control-flow';
import { isEverydayCall } from '../../syntax/call-shapes';
import {
  calleeName,
  callTaking,
  isFunction,
  keyOf,
  nameOf,
  type CallNode,
  type FunctionNode,
} from '../../syntax/nodes';
import { frameOf, invocationOf, openPoint } from '../values/frames';
import { parametersOf } from '../values/parameters';
import type { Invocation, ProgramPoint } from '../values/value';
import { functionsRunBy } from '../wrappers/summaries';
import type { Decider } from './failure-paths';

/** A retry that is written by hand. */
export interface Repeat {
  call: Invocation;
  style: 'loop' | 'recursion' | 'interceptor' | 'helper';
  attempts: RetryGuard['attempts'];
  repeats: ProgramPoint;
  /** Absent for an interceptor, whose call is the repeat itself. */
  decider?: Decider;
}

const AFTER_FAILURE = /\.(status|statusCode|ok|code)\b|\b(status|err|error)\b/;
/** Any sign that the code counts its tries, marks the request or watches the clock. */
const KEEPS_COUNT =
  /\+\+|--|[+-]=|attempt|\btries|\btry[A-Z_]|retr(y|ies)(?![-_]?after)|\bleft\b|remaining|retried|replayed|deadline|Date\.now|aborted/i;
const GROWS = /attempt|tries|retr|count|delay|wait|backoff|ms$/i;

export function repeatsAmong(project: Project, nodes: readonly CallNode[]): Repeat[] {
  const hasInterceptors = nodes[0]?.getSourceFile().text.includes('interceptors');
  return nodes.flatMap((node) => {
    if (isEverydayCall(node)) return [];
    const call = invocationOf(openPoint(project, node));
    return repeatAt(call) ?? (hasInterceptors ? replayAt(call) : undefined) ?? [];
  });
}

export function repeatAt(call: Invocation): Repeat | undefined {
  const loop = loopAround(call.node);
  const guard = loop && retryLoopAround(call);
  if (guard)
    return { call, style: 'loop', attempts: guard.attempts, repeats: call, decider: { repeater: loop } };
  const helper = retryHelperAt(call);
  if (!helper) return recursionAt(call);
  const { work, fateOf } = helper;
  return {
    call,
    style: 'helper',
    attempts: helper.guard.attempts,
    repeats: work,
    decider: { beyond: fateOf },
  };
}

function functionsAround(node: ts.Node): FunctionNode[] {
  const inner = ts.findAncestor(node.parent, isFunction);
  return inner ? [inner, ...functionsAround(inner)] : [];
}

/** A function that calls itself again after a failure. */
function recursionAt(call: Invocation): Repeat | undefined {
  const { node, frame } = call;
  const name = calleeName(node);
  const self = functionsAround(node).find((each) => name && nameOf(each)?.split('.').at(-1) === name);
  if (!self || !functionsRunBy(call).some((callee) => callee.node === self)) return undefined;
  const inner = functionsAround(node).slice(0, functionsAround(node).indexOf(self));
  const tests = [node, ...inner]
    .flatMap((each) => [...conditionsOf(each), ...exitsBefore(each)])
    .flatMap(({ test }) => test?.getText() ?? []);
  const isInHandler =
    ts.findAncestor(node, (each) => (each === self ? 'quit' : ts.isCatchClause(each))) !== undefined ||
    inner.some((each) => calleeName(callTaking(each)?.call ?? node) === 'catch');
  const isOnFailure =
    isInHandler || conditionsOf(node).some(({ test }) => test && AFTER_FAILURE.test(test.getText()));
  // Polling until a job is done, and following a redirect or a cursor, repeat a call that has worked.
  const isProgress =
    tests.some((test) => /status\s*[!=]==?\s*['"A-Z]|\b30\d\b|\b202\b/.test(test)) && !isInHandler;
  if (!isOnFailure || isProgress || mendsOneError(tests)) return undefined;
  const parameters = parametersOf(self);
  const isSameCall =
    call.args.length >= parameters.length &&
    call.args.every((each, index) => isSameArgument(each, parameters[index]?.name, tests));
  const mayBeCapped =
    !isSameCall || tests.some((test) => KEEPS_COUNT.test(test) || /this\.|[<>]=? *[A-Za-z]/.test(test));
  if (!isSameCall && !tests.some((test) => KEEPS_COUNT.test(test))) return undefined;
  const repeats = { node: self, frame: frameOf(self, frame) };
  const attempts = mayBeCapped ? undefined : 'endless';
  return { call, style: 'recursion', attempts, repeats, decider: { repeater: node } };
}

/** A count or a delay that grows, and that no test looks at, changes nothing about the request. */
function isSameArgument(argument: ts.Expression, name: ts.BindingName | undefined, tests: string[]): boolean {
  const parameter = keyOf(name);
  // A parameter that is taken apart may be put together again.
  if (parameter === undefined)
    return argument.getText().replace(/[\s,]/g, '') === name?.getText().replace(/[\s,]/g, '');
  if (keyOf(ts.isSpreadElement(argument) ? argument.expression : argument) === parameter) return true;
  const words = (code: string): string[] => code.split(/[^\w$]+/);
  return (
    GROWS.test(parameter) &&
    words(argument.getText()).includes(parameter) &&
    !tests.flatMap(words).includes(parameter)
  );
}

/** An error interceptor that sends the failed request through the same client again. */
function replayAt(call: Invocation): Repeat | undefined {
  const handler = functionsAround(call.node).find((each) => {
    const taking = callTaking(each);
    return taking?.index === 1 && /\.interceptors\.response\.use$/.test(taking.call.expression.getText());
  });
  const [found] = handler ? libraryCallsAt(call) : [];
  const client = handler && callTaking(handler)?.call.expression.getText().split('.interceptors')[0];
  if (!handler || !found || (found.form.options !== 0 && found.member !== '')) return undefined;
  if (![client, `${client}.request`].includes(call.node.expression.getText())) return undefined;
  const tests = [...conditionsOf(call.node), ...exitsBefore(call.node)].flatMap(
    ({ test }) => test?.getText() ?? [],
  );
  const flags = [...handler.getText().matchAll(/[.['"]([\w-]+)['"\]]* *(?:\?\?|\+)?= /g)].map(
    ([, flag]) => flag ?? '',
  );
  const mayBeCapped = tests.some(
    (test) => KEEPS_COUNT.test(test) || /\.has\(/.test(test) || flags.some((flag) => test.includes(flag)),
  );
  const isEndless =
    !mayBeCapped &&
    FAILURES.some((end) =>
      repeatsForEver(new Aftermath(end, frameOf(handler, call.frame), call.node).ofFunction(handler)),
    );
  return { call, style: 'interceptor', attempts: isEndless ? 'endless' : undefined, repeats: call };
}
