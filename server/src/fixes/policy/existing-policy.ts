import ts from 'typescript';
import type { OutboundCall } from '../../analysis/inventory';
import { calleeName, callTaking, isFunction, ownerOf, receiverOf } from '../../analysis/syntax/nodes';
import { declarationOf } from '../../analysis/syntax/scopes';
import type { Draft } from '../edits/draft';
import { usableName } from './policy-module';

/** The call `policy.method(() => …)` whose callback holds a node. */
export function runAround(node: ts.Node, methods: RegExp): ts.CallExpression | undefined {
  const callback = ownerOf(node);
  const taker = isFunction(callback) ? callTaking(callback) : undefined;
  const isRun =
    taker?.index === 0 && ts.isCallExpression(taker.call) && methods.test(calleeName(taker.call) ?? '');
  return isRun ? (taker.call as ts.CallExpression) : undefined;
}

/** The user's own cockatiel policy around another call, if a file can import it. */
export function ownPolicyAround(
  draft: Draft,
  call: OutboundCall,
  user: string,
): { file: string; name: string } | undefined {
  const run = runAround(draft.callAt(call.expression), /^execute$/);
  const receiver = run && receiverOf(run);
  const declaration = receiver && ts.isIdentifier(receiver) ? declarationOf(receiver) : undefined;
  if (declaration && ts.isImportSpecifier(declaration)) {
    const { text } = declaration.parent.parent.parent.moduleSpecifier as ts.StringLiteral;
    const target = draft.workspace.resolve(text, call.at.file);
    return target.kind === 'file'
      ? { file: target.file, name: (declaration.propertyName ?? declaration.name).text }
      : undefined;
  }
  const value = declaration && ts.isVariableDeclaration(declaration) ? declaration.initializer : undefined;
  const name = value && usableName(value, user);
  return name ? { file: call.at.file, name } : undefined;
}
