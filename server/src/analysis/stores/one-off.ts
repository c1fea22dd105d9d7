import { relative } from 'node:path/posix';
import ts from 'typescript';
import { matches, storesOf } from '../../catalog/lookup';
import type { StoreEntry } from '../../catalog/store-entry';
import { callsWithin } from '../../syntax/file-index';
import { exportsOf } from '../../syntax/module-exports';
import { calleeName, isCall, isFunction, ownerOf } from '../../syntax/nodes';
import { callChainsTo } from '../chains/call-chains';
import { entryPointsIn } from '../entry-points/entry-points-in';
import { topLevelEntry } from '../entry-points/top-level';
import { isOneOff } from '../entry-points/traffic';
import type { Project } from '../project';
import { evaluate } from '../values/evaluate';
import { invocationOf, moduleFrame, openPoint } from '../values/frames';
import { ofKind } from '../values/value';
import type { Choice } from './choose-entry';
import type { Act } from './client-acts';
import type { Creation } from './creations';

const SCRIPT_FOLDER = /(^|\/)(migrations?|seeds?|seeders?|scripts?|cli)\//;
const SCRIPT_FILE = /(^|[/.-])(migrate|migrations?|migrator|seeds?|seeder|backfill|cli)([.-][\w.-]*)?\.\w+$/;

/** By its place alone. */
export function isInScript({ node, frame: { project } }: Creation): boolean {
  const source = node.getSourceFile();
  const folder = project.workspace.packageOf(source.fileName)?.folder ?? project.workspace.root;
  const path = relative(folder, source.fileName);
  if (SCRIPT_FOLDER.test(path) || SCRIPT_FILE.test(path)) return true;
  return topLevelEntry(moduleFrame(project, source)).kind === 'command';
}

/** By what is done with it: it only migrates, only a tool opens it, or it is done with before any traffic comes. */
export function isUsedOnce(
  creation: Creation,
  { entry, form, given }: Choice,
  acts: readonly Act[],
): boolean {
  const has = (deed: Act['deed']): boolean => acts.some((act) => act.deed === deed);
  if (form.hidesClient) return standsAlone(creation) && closesAtItsEnd(creation, entry);
  if (has('escapes')) return false;
  if (has('maintains') && !has('commands')) return true;
  const { toolOption } = entry.methods ?? {};
  if (toolOption && given.written(toolOption).length > 0 && !has('opens') && !has('commands')) return true;

  const isOnce = ({ node }: Act): boolean => runsOnce(creation.frame.project, node);
  const commands = acts.filter(({ deed }) => deed === 'commands');
  // A command may give something that outlives it, such as a repository, unless the client or the program ends.
  const ends = acts.some((act) => act.deed === 'closes' && isOnce(act)) || standsAlone(creation);
  return commands.length > 0 && ends && commands.every(isOnce);
}

function runsOnce(project: Project, node: ts.Node): boolean {
  const call = ts.findAncestor(node, (each) => (ts.isStatement(each) ? 'quit' : isCall(each)));
  if (!call || !isCall(call)) return ts.isSourceFile(ownerOf(node));
  return callChainsTo(invocationOf(openPoint(project, call))).every(({ entry }) => isOneOff(entry));
}

/** The library keeps the client, and the file closes it through the library. A server does so only when it fails. */
function closesAtItsEnd({ node, frame: { project } }: Creation, entry: StoreEntry): boolean {
  const handlesFailure = (each: ts.Node): boolean =>
    ts.isCatchClause(each) ||
    (isFunction(each) && isCall(each.parent) && calleeName(each.parent) === 'catch');
  return callsWithin(node.getSourceFile()).some(
    (call) =>
      matches(entry.methods?.closing, calleeName(call) ?? '') &&
      !ts.findAncestor(call, handlesFailure) &&
      ofKind(evaluate(call.expression, openPoint(project, call).frame), 'external').some(({ module }) =>
        storesOf(module).includes(entry),
      ) &&
      runsOnce(project, call),
  );
}

function standsAlone({ node, frame }: Creation): boolean {
  const source = node.getSourceFile();
  const { named, whole } = exportsOf(source);
  return named.size + whole.length === 0 && entryPointsIn(frame.project, source).length === 0;
}
