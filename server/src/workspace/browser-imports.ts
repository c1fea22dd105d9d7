import { posix } from 'node:path';
import type { Workspace } from './workspace';

const VALUE_IMPORT = /\b(?:import|export)(?!\s+type\b)(?:[\s\w$,*{}]+from\s*|\s*\(?\s*)['"]([^'"\n]+)['"]/g;
/** The compiler drops an import whose names are all types. */
const ONLY_TYPES = /^\w+\s*\{(?:\s*type\s[^,}]+,)*(?:\s*type\s[^,}]+|\s*(?<=,\s*))\}/;
const SERVER_ONLY = /^(import )?['"](use server|server-only)['"]/m;

const knownImports = new WeakMap<Workspace, Map<string, { text: string; files: string[] }>>();

/** A browser file that imports this one, directly or through others. It reads text and parses nothing. */
export function browserImporterOf(workspace: Workspace, file: string): string | undefined {
  const roots = workspace.sourceFiles().filter((each) => workspace.role(each) === 'browser');
  const origins = new Map(roots.map((root) => [root, root]));
  for (const [current, origin] of origins) {
    if (current === file) return isServerOnly(workspace, file) ? undefined : origin;
    for (const next of importsOf(workspace, current)) origins.set(next, origins.get(next) ?? origin);
  }
  return undefined;
}

/** Whether a browser file imports this one, and no server file does. An index is imported by other names, so it never counts. */
export function isImportedOnlyByBrowser(workspace: Workspace, file: string): boolean {
  const word = /(\w+)\.\w+$/.exec(file)?.[1] ?? '';
  const path = new RegExp(`\\b${word}(\\.\\w+)?['"]`);
  const namesIt = (other: string): boolean => other !== file && path.test(workspace.text(other) ?? '');
  const importsIt = (other: string): boolean => importsOf(workspace, other).includes(file);
  const mayImportIt = (other: string): boolean =>
    importsIt(other) || /\brequire\(/.test(workspace.text(other) ?? '') || isServerOnly(workspace, other);
  if (isServerOnly(workspace, file) || posix.basename(file).startsWith('index.')) return false;
  return (
    !workspace.filesMentioning(word).some((other) => namesIt(other) && mayImportIt(other)) &&
    workspace
      .sourceFiles()
      .some((other) => workspace.role(other) === 'browser' && namesIt(other) && importsIt(other))
  );
}

function isServerOnly(workspace: Workspace, file: string): boolean {
  return SERVER_ONLY.test(workspace.text(file) ?? '');
}

function importsOf(workspace: Workspace, file: string): string[] {
  const known = knownImports.get(workspace) ?? new Map<string, { text: string; files: string[] }>();
  knownImports.set(workspace, known);
  const text = workspace.text(file) ?? '';
  const cached = known.get(file);
  if (cached?.text === text) return cached.files;
  const imports = SERVER_ONLY.test(text)
    ? []
    : [...text.matchAll(VALUE_IMPORT)].filter(([whole]) => !ONLY_TYPES.test(whole));
  const files = imports.flatMap(([, specifier = '']) => {
    const target = workspace.resolve(specifier, file);
    return target.kind === 'file' ? target.file : [];
  });
  known.set(file, { text, files });
  return files;
}
