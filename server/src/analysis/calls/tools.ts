import { matches } from '../../catalog/lookup';
import { COMMAND_PARSERS, DESKTOP_FRAMEWORKS, SERVER_FRAMEWORKS } from '../../catalog/runtimes';
import { relativePath } from '../../workspace/paths';
import type { PackageInfo } from '../../workspace/workspace';
import type { Project } from '../project';
import { query } from '../query';
import type { Invocation } from '../values/value';

const SCRIPT_FOLDER = /^(src\/)?(scripts?|bin|cli)\/|(^|\/)(migrations?|seeds?|seeders)\//;

/** Whether a call stands in a command-line tool, a script or a desktop application. */
export function isInTool({ node, frame }: Invocation): boolean {
  return isToolFile(frame.project, node.getSourceFile().fileName);
}

const isToolFile = query(({ workspace }: Project, file: string): boolean => {
  const owner = workspace.packageOf(file);
  return (
    SCRIPT_FOLDER.test(relativePath(owner?.folder ?? workspace.root, file)) || (!!owner && isTool(owner))
  );
});

/** Servers have a `bin` too, which only starts them, and tools have a server for a preview or a login. */
function isTool({ name = '', commands, dependencies }: PackageInfo): boolean {
  const uses = (pattern: RegExp): boolean => Object.keys(dependencies).some((each) => matches(pattern, each));
  if (uses(DESKTOP_FRAMEWORKS) && !uses(SERVER_FRAMEWORKS)) return true;
  if (Object.keys(commands).length === 0) return false;
  return /(^|[/-])(cli|tools?)($|-)/.test(name) || (uses(COMMAND_PARSERS) && !uses(SERVER_FRAMEWORKS));
}
