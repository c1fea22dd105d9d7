import ts from 'typescript';
import { usesOf } from '../graph/resolve';
import { accessOn, calleeName, callOf, isFunction, withWrappers } from '../../syntax/nodes';
import { resultOf } from '../../syntax/policy-result';
import { referencesTo } from '../../syntax/scopes';
import { reachableFrom } from '../search';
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
export function bodyReadsOf(call: ProgramPoint): BodyReads {
  const [here = [], ...inCallers] = responseMentionsOf(call).map(readsAmong);
  return { here, inCallers: inCallers.flat() };
}

/** What stands for a call's response in its own function, and then in each caller that it is returned to. */
export function responseMentionsOf(call: ProgramPoint): ts.Node[][] {
  return [...reachableFrom([call], receiversOf, ({ node }) => node)].map(mentionsOf);
}

function mentionsOf(call: ProgramPoint): ts.Node[] {
  const node = resultOf(call.node);
  return [node, ...laterMentionsOf(node), ...thenParameterMentions(node)];
}

function readsAmong(mentions: ts.Node[]): ts.Node[] {
  return mentions.flatMap((mention) => {
    const first = accessOn(mention);
    const access = first && /^[Bb]ody$/.test(first.name.text) ? accessOn(first) : first;
    return access && callOf(access) && READS_BODY.test(access.name.text) ? [access] : [];
  });
}

/** The calls that the response is returned to. */
function receiversOf(call: ProgramPoint): ProgramPoint[] {
  if (!mentionsOf(call).some(isReturned)) return [];
  const { frame } = pointOf(resultOf(call.node), call.frame);
  return frame.call
    ? [frame.call]
    : usesOf(frame).flatMap((use) => (use.kind === 'called' ? [use.call] : []));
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
