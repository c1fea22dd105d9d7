import ts from 'typescript';
import { TIMEOUT } from '../../catalog/errors';
import { loopAround } from '../../syntax/control-flow';
import { contains, spanOf, unwrap, withWrappers } from '../../syntax/nodes';
import { declarationOf } from '../../syntax/scopes';
import type { LibraryCall } from '../clients/library-call';
import { optionAt } from '../clients/options';
import { ValueReader } from '../graph/value-reader';
import { surelyRepeats } from '../guards/retry-fate';
import { Aftermath } from '../guards/retry-flow';
import { retryLoopAround } from '../guards/retry-loop';
import type { Timeout } from '../inventory';
import { evaluate } from '../values/evaluate';
import { pointOf } from '../values/frames';
import type { Invocation, Value } from '../values/value';
import { bodyReadsOf } from './bodies';
import { judgeSignal } from './signals';

/** `given ?? AbortSignal.timeout(ms)`, where a caller is seen to give a signal that no clock ends. */
export function replacedDeadline(found: LibraryCall): Extract<Timeout, { state: 'ineffective' }> | undefined {
  const { call, entry, form } = found;
  const reader = new ValueReader('all-callers');
  const choices = (form.bounds ?? entry.bounds)
    .flatMap((bound) => (bound.mechanism === 'signal-option' && bound.on === 'call' ? bound.option : []))
    .flatMap((option) => optionAt(found, 'call', option, reader))
    .flatMap(({ node }) => (node && choiceIn(node)) ?? []);
  for (const choice of choices) {
    const { frame } = pointOf(choice, call.frame);
    const fallback = judgeSignal(evaluate(choice.right, frame), reader, frame.project);
    const hasNoClock = (signal: Value): boolean =>
      isOfIncomingRequest(signal) ||
      (signal.kind === 'external' && judgeSignal([signal], reader, frame.project).state === 'absent');
    if (fallback.state !== 'present' || !reader.read(evaluate(choice.left, frame)).some(hasNoClock)) continue;
    // A caller that takes a stream replaces the deadline on purpose.
    const { here, inCallers } = bodyReadsOf(call);
    if (
      entry.result === 'fetch-response' &&
      here.length + inCallers.length === 0 &&
      /\.body\b/.test(call.frame.owner.getText())
    )
      continue;
    const reason = "a caller's signal with no deadline takes the place of the timeout";
    return { state: 'ineffective', flaw: 'signal-replaced', reason, at: spanOf(choice), ms: fallback.ms };
  }
  return undefined;
}

function choiceIn(node: ts.Node): ts.BinaryExpression | undefined {
  const written = ts.isShorthandPropertyAssignment(node)
    ? node.name
    : ts.isPropertyAssignment(node)
      ? node.initializer
      : undefined;
  const declaration = written && ts.isIdentifier(written) ? declarationOf(written) : undefined;
  const value = declaration && ts.isVariableDeclaration(declaration) ? declaration.initializer : written;
  const choice = value && unwrap(value);
  return choice && ts.isBinaryExpression(choice) && /^(\?\?|\|\|)$/.test(choice.operatorToken.getText())
    ? choice
    : undefined;
}

/** It aborts when the client goes away, and at no set time. */
function isOfIncomingRequest(signal: Value): boolean {
  if (signal.kind === 'external') return />\.(req\.raw|request)\.signal$/.test(signal.path);
  if (signal.kind !== 'parameter' || signal.path !== 'signal') return false;
  return /^(GET|POST|PUT|PATCH|DELETE)$/.test(ts.getNameOfDeclaration(signal.node.parent)?.getText() ?? '');
}

/**
 * A signal that is made before a retry loop, which goes on after the signal has expired. A deadline for all the
 * attempts is meant where the loop looks at it, or its name says so.
 */
export function expiresBetweenAttempts(call: Invocation, started: Invocation): boolean {
  const loop = loopAround(call.node);
  if (!loop || started.frame !== call.frame || contains(loop, started.node) || !retryLoopAround(call))
    return false;
  const making = ts.findAncestor(withWrappers(started.node), ts.isStatement) ?? started.node;
  if (/aborted/i.test(loop.getText()) || /overall|total|budget|deadline/i.test(making.getText()))
    return false;
  return surelyRepeats(new Aftermath(TIMEOUT, call.frame, loop).ofCall(call.node, 'throws'));
}
