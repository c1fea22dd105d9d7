import ts from 'typescript';
import { callsWithin } from '../../syntax/file-index';
import { calleeName, keyOf, nodesWithin, ownerOf, receiverOf, type CallNode } from '../../syntax/nodes';
import { evaluate } from '../values/evaluate';
import type { Invocation, Values } from '../values/value';

/** The signals that a function passes on to its one controller, as code does where `AbortSignal.any` is missing. */
export function signalsFollowedBy({ node, frame }: Invocation): Values[] {
  const owner = ownerOf(node);
  if (ts.isSourceFile(owner)) return [];
  const calls = callsWithin(owner).filter((call) => ownerOf(call) === owner);
  if (calls.filter((call) => calleeName(call) === 'AbortController').length !== 1) return [];
  return calls
    .filter(abortsOnAbort)
    .flatMap((call) => receiverOf(call) ?? [])
    .map((signal) => evaluate(signal, frame));
}

function abortsOnAbort(call: CallNode): boolean {
  const [event, listener] = call.arguments ?? [];
  if (calleeName(call) !== 'addEventListener' || keyOf(event) !== 'abort' || !listener) return false;
  return nodesWithin(listener).some((each) => ts.isCallExpression(each) && calleeName(each) === 'abort');
}
