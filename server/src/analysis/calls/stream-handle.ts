import ts from 'typescript';
import {
  accessOn,
  calleeName,
  callOf,
  callTaking,
  chainedCalls,
  withWrappers,
  type CallNode,
} from '../../syntax/nodes';
import { laterMentionsOf } from '../timeouts/request-handles';

/** A unary call answers through its callback, and its handle is at most cancelled or asked for metadata. */
export function isUsedAsStream(call: CallNode): boolean {
  const mayTakeCallback = call.arguments?.some((each) => !isPlainData(each));
  return !mayTakeCallback || [call, ...chainedCalls(call), ...laterMentionsOf(call)].some(isReadOrWritten);
}

function isPlainData(node: ts.Expression): boolean {
  return ts.isObjectLiteralExpression(node) || ts.isStringLiteralLike(node) || ts.isNewExpression(node);
}

function isReadOrWritten(handle: ts.Node): boolean {
  const access = accessOn(handle);
  const event = access && callOf(access)?.arguments?.[0];
  if (/^(on|once)$/.test(access?.name.text ?? ''))
    return !/^.(metadata|status).$/.test(event?.getText() ?? '');
  if (access) return /^(read|write|end|pipe|toArray)$/.test(access.name.text);
  const taker = callTaking(handle)?.call;
  return ts.isForOfStatement(withWrappers(handle).parent) || (!!taker && calleeName(taker) === 'pipeline');
}
