import ts from 'typescript';
import { hasModifier, isAssignment, withWrappers, type CallNode } from '../../syntax/nodes';
import { ValueReader } from '../graph/value-reader';
import { madeBy } from '../values/value';
import type { LibraryCall } from './library-call';
import { optionAt } from './options';

/** The expression that gives a call's client its options, and so the place for a timeout that all its calls share. */
export function clientCreationOf(found: LibraryCall): CallNode | undefined {
  const { entry, client } = found;
  if (!entry.sendsThrough)
    return (client.creations.findLast(({ options }) => options) ?? client.creations.at(-1))?.made.node;
  const { on, option } = entry.sendsThrough;
  const reader = new ValueReader('all-callers');
  const given = option
    ? optionAt(found, on, option, reader).flatMap(({ values }) => values)
    : reader.read(client.creations.at(-1)?.options ?? []);
  const makers = new Set(given.flatMap((value) => madeBy(value)?.node ?? []));
  return makers.size === 1 ? [...makers][0] : undefined;
}

/** Whether calls in other files than this one's may share the client. */
export function isExposed(creation: CallNode, call: CallNode): boolean {
  if (creation.getSourceFile() !== call.getSourceFile()) return true;
  const { parent } = withWrappers(creation);
  if (ts.isVariableDeclaration(parent)) return hasModifier(parent.parent.parent, ts.SyntaxKind.ExportKeyword);
  return (
    ts.isExportAssignment(parent) ||
    ts.isPropertyDeclaration(parent) ||
    (isAssignment(parent) && !ts.isIdentifier(parent.left))
  );
}
