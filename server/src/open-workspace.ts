import { RULE_IDS } from './rules/all-rules';
import { DiskWorkspace } from './workspace/disk-workspace';
import { normalisePath } from './workspace/paths';
import { ProjectRoots } from './workspace/project-root';
import type { Workspace } from './workspace/workspace';

/** The workspace lies below the rules, so it is handed their ids to check seawall.json against. */
export function openWorkspace(root: string): Workspace {
  return new DiskWorkspace(normalisePath(root), RULE_IDS);
}

export function findRoots(): ProjectRoots {
  return new ProjectRoots(RULE_IDS);
}
