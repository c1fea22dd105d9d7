import type { CallPath, OutboundCall } from '../analysis/inventory';
import type { Workspace } from '../workspace/workspace';
import { processOf } from '../workspace/processes';

/** What `--entry` calls a path: its entry point, after its service where the call's paths lie in several. */
export function pathName(workspace: Workspace, call: OutboundCall, path: CallPath): string | undefined {
  const serviceOf = ({ entry }: CallPath): string =>
    processOf(workspace, entry?.at.file ?? call.at.file).name;
  const spansServices = new Set(call.paths.map(serviceOf)).size > 1;
  return path.entry && (spansServices ? `${serviceOf(path)} ` : '') + path.entry.name;
}
