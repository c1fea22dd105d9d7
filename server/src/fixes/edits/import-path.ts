import { posix } from 'node:path';
import type ts from 'typescript';
import { isTypeScriptPath } from '../../workspace/paths';
import type { Workspace } from '../../workspace/workspace';

const EXTENSION = /\.([cm]?)[jt]sx?$/;
const RELATIVE_IMPORT = /(?:from |require\()['"](\.\.?\/[^'"]+)['"]/g;
const MAX_NEIGHBOURS = 50;

/** A relative specifier, with the kind of extension that the file's own imports have, or else its package's. */
export function pathTo(target: string, source: ts.SourceFile, workspace: Workspace): string {
  const path = posix.relative(posix.dirname(source.fileName), target).replace(/^(?!\.\.\/)/, './');
  const compiled = path.replace(EXTENSION, '.$1js');
  if (/\.[cm][jt]s$/.test(target)) return compiled;

  const own = workspace.packageOf(source.fileName);
  const neighbours = workspace
    .sourceFiles()
    .filter((file) => file.startsWith(`${own?.folder ?? workspace.root}/`))
    .filter((file) => posix.extname(file) === posix.extname(source.fileName))
    .slice(0, MAX_NEIGHBOURS);
  for (const file of [source.fileName, ...neighbours]) {
    const example = [...(workspace.text(file) ?? '').matchAll(RELATIVE_IMPORT)]
      .map(([, specifier = '']) => specifier)
      .find((specifier) => workspace.resolve(specifier, file).kind === 'file');
    if (example === undefined) continue;
    if (!EXTENSION.test(example)) return path.replace(EXTENSION, '');
    return isTypeScriptPath(example) ? path : compiled;
  }
  return own?.isModule ? compiled : path.replace(EXTENSION, '');
}
