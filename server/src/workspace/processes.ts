import path from 'node:path';
import type { Config } from './config/schema';
import { isWithin, normalisePath } from './paths';
import type { FileConfig, Workspace } from './workspace';

/** A program that runs by itself: an entry of `services` in seawall.json, or else a package. */
export interface Process {
  name: string;
  folder: string;
  configured?: Config['services'][string];
}

export function configuredProcesses({ config, folder }: FileConfig): Process[] {
  return Object.entries(config.services).map(([name, configured]) => ({
    name,
    folder: normalisePath(path.resolve(folder, configured.folder)),
    configured,
  }));
}

export function processOf(
  workspace: Workspace,
  file: string,
  configured: Process[] = configuredProcesses(workspace.configFor(file)),
): Process {
  const holders = configured.filter(({ folder }) => isWithin(folder, file));
  const [innermost] = holders.sort((a, b) => b.folder.length - a.folder.length);
  if (innermost) return innermost;
  const found = workspace.packageOf(file);
  const folder = found?.folder ?? workspace.root;
  const name = found?.name?.replace(/^@.*\//, '') || path.basename(folder) || 'service';
  return { name: configured.some((other) => other.name === name) ? `${name} (rest)` : name, folder };
}
