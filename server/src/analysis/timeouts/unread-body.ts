import ts from 'typescript';
import type { LibraryCall } from '../clients/library-call';
import { operationOf } from '../clients/operation';
import { accessOn, isAwaited, isFunction, keyOf, withWrappers, type CallNode } from '../../syntax/nodes';
import { resultOf } from '../../syntax/policy-result';
import { referencesTo } from '../../syntax/scopes';

/** Whether a response holds a stream that pins its socket, and nothing can be reading or releasing it. */
export function leavesBodyUnread(found: LibraryCall, method: string | undefined): boolean {
  const { call, entry, form } = found;
  if (method === 'HEAD') return false;
  if (entry.streamsToCallback) return ignoresStream(call.node);
  const isStreamed = entry.streamedBody && form.returns !== 'observable' && operationOf(found) === 'stream';
  const body = isStreamed ? entry.streamedBody : form.pinnedBody;
  const result = resultOf(call.node);
  return body !== undefined && isAwaited(result) && ignoresMember(result, body);
}

const HEAD_MEMBERS = /^(statusCode|statusMessage|headers)$/;

function ignoresStream(request: CallNode): boolean {
  const callback = request.arguments?.at(-1);
  const [response] = callback && isFunction(callback) ? callback.parameters : [];
  if (!callback || !response || !ts.isIdentifier(response.name)) return false;
  return (
    !/\b(destroy|abort|exit)\(/.test(callback.getText()) &&
    referencesTo(response).every((use) => HEAD_MEMBERS.test(accessOn(use)?.name.text ?? ''))
  );
}

function ignoresMember(response: ts.Node, name: string): boolean {
  const access = accessOn(response);
  if (access) return access.name.text !== name;
  const { parent } = withWrappers(response);
  if (!ts.isVariableDeclaration(parent)) return ts.isExpressionStatement(parent);
  if (ts.isIdentifier(parent.name))
    return referencesTo(parent).every((reference) => ignoresMember(reference, name));
  return parent.name.elements.every((element) => {
    if (!ts.isBindingElement(element) || element.dotDotDotToken) return false;
    return (
      keyOf(element.propertyName ?? element.name) !== name ||
      (ts.isIdentifier(element.name) && referencesTo(element).length === 0)
    );
  });
}
