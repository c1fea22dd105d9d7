import ts from 'typescript';
import { identifiersNamed } from '../../syntax/file-index';
import { receiverOf, type CallNode } from '../../syntax/nodes';
import { declarationOf, referencesTo } from '../../syntax/scopes';
import type { Draft } from '../edits/draft';
import { imported } from '../edits/imports';
import { withhold } from '../fix';

/** How the file of a library's call can name another of its exports. The import of `replaced` goes with its last use. */
export function exportName(
  draft: Draft,
  made: CallNode,
  library: string,
  name: string,
  replaced?: ts.Node,
): string {
  const source = made.getSourceFile();
  const namespace = receiverOf(made);
  if (namespace) return `${namespace.getText()}.${name}`;
  const specifier = replaced && ts.isIdentifier(replaced) ? declarationOf(replaced) : undefined;
  const isLastUse = specifier && ts.isImportSpecifier(specifier) && referencesTo(specifier).length === 1;
  if (!isLastUse || identifiersNamed(source, name).length > 0)
    return imported(draft, source.fileName, library, name);
  draft.replace(specifier, name);
  return name;
}

export function requireVersion({ workspace }: Draft, file: string, library: string, lowest: string): void {
  const version = workspace.versionOf(library, file);
  if (version !== undefined && version.localeCompare(lowest, 'en', { numeric: true }) < 0)
    withhold(`it needs ${library} ${lowest} or later, and this package has ${version}`);
}
