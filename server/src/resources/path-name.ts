import type { CallPath, OutboundCall } from '../analysis/inventory';
import { configuredProcesses, processOf } from '../workspace/processes';
import type { Workspace } from '../workspace/workspace';

/** What `--entry` calls each path: its entry point, after its service where the call's paths lie in several. */
export function pathNamesOf(workspace: Workspace, call: OutboundCall): Map<CallPath, string | undefined> {
  const configured = configuredProcesses(workspace.configFor(call.at.file));
  const serviceOf = ({ entry }: CallPath): string =>
    processOf(workspace, entry?.at.file ?? call.at.file, configured).name;
  const spansServices = new Set(call.paths.map(serviceOf)).size > 1;
  return new Map(
    call.paths.map((path) => [
      path,
      path.entry && (spansServices ? `${serviceOf(path)} ` : '') + path.entry.name,
    ]),
  );
}
