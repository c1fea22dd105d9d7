import { posix } from 'node:path';
import ts from 'typescript';
import { FIX_LIMITS } from '../../limits';
import { referencesTo, scopeOf } from '../../syntax/scopes';
import { folderOf, foldersUpFrom, isTypeScriptPath, isWithin, relativePath } from '../../workspace/paths';
import type { Workspace } from '../../workspace/workspace';

const EXTENSION = /\.([cm]?)[jt]sx?$/;
const RELATIVE_IMPORT = /(?:from |require\()['"](\.\.?\/[^'"]+)['"]/g;

/** The specifier for a file, written as the importer's other imports are. */
export function pathTo(target: string, source: ts.SourceFile, workspace: Workspace): string {
  const ownImportsOf = (file: string): string[] =>
    ts
      .preProcessFile(workspace.text(file) ?? '', true, true)
      .importedFiles.map(({ fileName }) => fileName)
      .filter((specifier) => workspace.resolve(specifier, file).kind === 'file');
  // A file that imports nothing from its project follows the nearest one that does.
  const own = ownImportsOf(source.fileName);
  const model =
    own.length > 0
      ? undefined
      : neighboursOf(source.fileName, workspace).find((file) => ownImportsOf(file).length > 0);
  const specifiers = model ? ownImportsOf(model) : own;
  const isNearby =
    isWithin(folderOf(source.fileName), target) && specifiers.some((each) => each.startsWith('./'));
  const aliased = isNearby ? undefined : aliasedPath(target, specifiers, source.fileName, workspace);
  return aliased ?? relativeTo(target, source.fileName, workspace);
}

/** The files of the same kind in a file's package, the nearest first. */
export function neighboursOf(file: string, workspace: Workspace): string[] {
  const top = workspace.packageOf(file)?.folder ?? workspace.root;
  const others = workspace
    .sourceFiles()
    .filter((each) => each !== file && posix.extname(each) === posix.extname(file));
  const nearestFirst = foldersUpFrom(folderOf(file))
    .filter((folder) => isWithin(top, folder))
    .flatMap((folder) => others.filter((each) => isWithin(folder, each)));
  return [...new Set(nearestFirst)].slice(0, FIX_LIMITS.neighbours);
}

/** With the kind of extension that the file's own imports have, or else its package's. */
function relativeTo(target: string, importer: string, workspace: Workspace): string {
  const path = posix.relative(posix.dirname(importer), target).replace(/^(?!\.\.\/)/, './');
  for (const file of [importer, ...neighboursOf(importer, workspace)]) {
    const example = [...(workspace.text(file) ?? '').matchAll(RELATIVE_IMPORT)]
      .map(([, specifier = '']) => specifier)
      .find((specifier) => workspace.resolve(specifier, file).kind === 'file');
    if (example !== undefined) return endingAs(example, path);
  }
  return endingAs(workspace.packageOf(importer)?.isModule ? '.js' : '', path);
}

function endingAs(example: string, path: string): string {
  const compiled = path.replace(EXTENSION, '.$1js');
  if (/\.[cm][jt]s$/.test(path)) return compiled;
  if (!EXTENSION.test(example)) return path.replace(EXTENSION, '');
  return isTypeScriptPath(example) ? path : compiled;
}

/** Through an alias that the file uses already, and that the project is known to resolve at run time. */
function aliasedPath(
  target: string,
  specifiers: string[],
  importer: string,
  workspace: Workspace,
): string | undefined {
  for (const example of specifiers.filter((each) => !each.startsWith('.'))) {
    const found = workspace.resolve(example, importer);
    if (found.kind !== 'file') continue;
    for (const { prefix, folder } of mappingsOf(example, found.file)) {
      if (!isWithin(folder, target)) continue;
      const path = endingAs(example, prefix + relativePath(folder, target));
      const isAlike = (specifier: string): boolean =>
        workspace.sharesAlias(path, target, specifier, importer);
      if (!isAlike(example)) continue;
      const users = [importer, ...neighboursOf(importer, workspace).filter((each) => isWithin(folder, each))];
      if (users.some((file) => valueImportsOf(workspace.syntax(file)).some(isAlike))) return path;
    }
  }
  return undefined;
}

/** `@app/db/pool` for `/src/db/pool.ts` gives `@app/db/` for `/src/db`, and `@app/` for `/src`. */
function mappingsOf(specifier: string, file: string): { prefix: string; folder: string }[] {
  const names = specifier.replace(EXTENSION, '').split('/');
  const stem = file.replace(EXTENSION, '');
  const path = (names.at(-1) === 'index' ? stem : stem.replace(/\/index$/, '')).split('/');
  const mappings = [];
  for (let name = names.pop(); name !== undefined; name = names.pop()) {
    const segment = path.pop() ?? '';
    // A prefix may end within a segment, as in `#db` or `~db`.
    const sign = name.endsWith(segment) ? name.slice(0, -segment.length) : undefined;
    if (sign === undefined || /\w/.test(sign)) break;
    mappings.push({ prefix: [...names, sign].join('/'), folder: path.join('/') });
  }
  return mappings;
}

/** An import of types alone is gone after compiling, so it shows nothing about run time. */
function valueImportsOf(source: ts.SourceFile | undefined): string[] {
  return [...(source ? scopeOf(source).values.values() : [])].flatMap((declaration) => {
    const specifier = ts.findAncestor(declaration, ts.isImportDeclaration)?.moduleSpecifier;
    const isRun =
      specifier &&
      !ts.isTypeOnlyImportDeclaration(declaration) &&
      referencesTo(declaration).some(isRunAsValue);
    return isRun ? (specifier as ts.StringLiteral).text : [];
  });
}

function isRunAsValue(reference: ts.Node): boolean {
  return (
    !ts.isPartOfTypeNode(reference) &&
    !ts.isPartOfTypeNode(reference.parent) &&
    !ts.isExportSpecifier(reference.parent)
  );
}
