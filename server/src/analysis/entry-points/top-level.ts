import { basename, relative } from 'node:path/posix';
import type ts from 'typescript';
import { STARTS_SERVING } from '../../catalog/frameworks/commands';
import { matches } from '../../catalog/lookup';
import { calleeName } from '../../syntax/nodes';
import { nearbyCalls } from '../graph/nearby-calls';
import type { EntryPoint } from '../inventory';
import type { Project } from '../project';
import type { Frame } from '../values/frames';
import { entryPoint } from './entry-point';

const SOURCE_OR_BUILD = /^(\.\/)?((src|dist|build|lib|out|esm|cjs)\/)*|\.[cm]?[jt]sx?$/g;

/** What the top level of a module is run as. */
export function topLevelEntry({ project, owner }: Frame): EntryPoint {
  const source = owner.getSourceFile();
  const command = commandOf(project, source);
  const kind = command === undefined || startsServing(project, source) ? 'start-up' : 'command';
  return entryPoint(
    { kind, framework: 'node', at: { file: source.fileName, start: 0, end: 0 } },
    command ?? '',
  );
}

/** Its name in a package's `bin`, which may point at its build, or else its own where it has a shebang. */
function commandOf(project: Project, { fileName, text }: ts.SourceFile): string | undefined {
  const { folder = '/', commands = {} } = project.workspace.packageOf(fileName) ?? {};
  const stem = relative(folder, fileName).replaceAll(SOURCE_OR_BUILD, '');
  const declared = Object.entries(commands).find(([, file]) => file.replaceAll(SOURCE_OR_BUILD, '') === stem);
  return declared?.[0] || (declared || text.startsWith('#!') ? basename(stem) : undefined);
}

/** Either answer carries no traffic, so the search may stop early without hiding anything. */
function startsServing(project: Project, source: ts.SourceFile): boolean {
  for (const call of nearbyCalls(project, source))
    if (matches(STARTS_SERVING, calleeName(call) ?? '')) return true;
  return false;
}
