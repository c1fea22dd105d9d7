import { posix } from 'node:path';
import type { Workspace } from '../../workspace/workspace';
import type { Draft } from '../edits/draft';
import { withhold } from '../fix';

const VALUE_IMPORT = /\b(?:import|export)(?!\s+type\b)(?:[\s\w$,*{}]+from\s*|\s*\(?\s*)['"]([^'"\n]+)['"]/g;
const SERVER_ONLY = /^(import )?['"](use server|server-only)['"]/m;

const knownImports = new WeakMap<Workspace, Map<string, { text: string; files: string[] }>>();

export function refuseBrowserCode(draft: Draft, file: string): void {
  const { workspace } = draft;
  const importer = draft.once(`browser importer ${file}`, () => browserImporterOf(workspace, file));
  if (importer)
    withhold(`its file is shared with the browser, through ${posix.relative(workspace.root, importer)}`);
}

/** A browser file that imports this one, directly or through others. It reads text and parses nothing. */
function browserImporterOf(workspace: Workspace, file: string): string | undefined {
  const roots = workspace.sourceFiles().filter((each) => workspace.role(each) === 'browser');
  const origins = new Map(roots.map((root) => [root, root]));
  for (const [current, origin] of origins) {
    if (current === file) return SERVER_ONLY.test(workspace.text(file) ?? '') ? undefined : origin;
    for (const next of importsOf(workspace, current)) origins.set(next, origins.get(next) ?? origin);
  }
  return undefined;
}

function importsOf(workspace: Workspace, file: string): string[] {
  const known = knownImports.get(workspace) ?? new Map<string, { text: string; files: string[] }>();
  knownImports.set(workspace, known);
  const text = workspace.text(file) ?? '';
  const cached = known.get(file);
  if (cached?.text === text) return cached.files;
  const imports = SERVER_ONLY.test(text) ? [] : [...text.matchAll(VALUE_IMPORT)];
  const files = imports.flatMap(([, specifier = '']) => {
    const target = workspace.resolve(specifier, file);
    return target.kind === 'file' ? target.file : [];
  });
  known.set(file, { text, files });
  return files;
}
