import ts from 'typescript';
import { usesOf } from '../graph/resolve';
import { accessOn, calleeName, callOf, isFunction, withWrappers } from '../../syntax/nodes';
import { resultOf } from '../../syntax/policy-result';
import { referencesTo } from '../../syntax/scopes';
import { pointOf } from '../values/frames';
import type { ProgramPoint } from '../values/value';
import { laterMentionsOf } from './request-handles';

const READS_BODY = /^(json|text|arrayBuffer|blob|bytes|formData|buffer|transformTo\w+)$/;

export interface BodyReads {
  /** In the function that makes the call. */
  here: ts.Node[];
  /** In the callers that it returns the response to. */
  inCallers: ts.Node[];
}

/** Where the whole body of a call's response is waited for. */
export function bodyReadsOf(call: ProgramPoint, hops = 3): BodyReads {
  const { node, frame } = pointOf(resultOf(call.node), call.frame);
  const mentions = [node, ...laterMentionsOf(node), ...thenParameterMentions(node)];
  const here = mentions.flatMap((mention) => {
    const first = accessOn(mention);
    const access = first && /^[Bb]ody$/.test(first.name.text) ? accessOn(first) : first;
    return access && callOf(access) && READS_BODY.test(access.name.text) ? [access] : [];
  });
  if (hops === 0 || !mentions.some(isReturned)) return { here, inCallers: [] };
  const callers = frame.call
    ? [frame.call]
    : usesOf(frame).flatMap((use) => (use.kind === 'called' ? [use.call] : []));
  const reads = callers.slice(0, 20).map((caller) => bodyReadsOf(caller, hops - 1));
  return { here, inCallers: reads.flatMap((each) => [...each.here, ...each.inCallers]) };
}

export function isReturned(node: ts.Node): boolean {
  const access = accessOn(node);
  const settled =
    access?.name.text === 'finally' || access?.name.text === 'catch' ? callOf(access) : undefined;
  const { parent } = withWrappers(node);
  return settled ? isReturned(settled) : ts.isReturnStatement(parent) || ts.isArrowFunction(parent);
}

function thenParameterMentions(node: ts.Node): ts.Node[] {
  const access = accessOn(node);
  const call = access && callOf(access);
  const callback = call && calleeName(call) === 'then' ? call.arguments?.[0] : undefined;
  const parameter = callback && isFunction(callback) ? callback.parameters[0] : undefined;
  return parameter ? referencesTo(parameter) : [];
}
