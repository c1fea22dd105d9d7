import ts from 'typescript';
import type { LibraryCall } from '../calls/library-call';
import { accessOn, isAwaited, keyOf, withWrappers } from '../syntax/nodes';
import { referencesTo } from '../syntax/scopes';

/** Whether a response holds a stream that pins its socket, and nothing can be reading or releasing it. */
export function leavesBodyUnread(
  { call: { node }, form: { pinnedBody } }: LibraryCall,
  method: string | undefined,
): boolean {
  if (!pinnedBody || method === 'HEAD' || !isAwaited(node)) return false;
  return ignoresMember(node, pinnedBody);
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
