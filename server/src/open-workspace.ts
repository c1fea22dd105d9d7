import { RULE_IDS } from './rules/all-rules';
import type { CacheFolder } from './workspace/cache-folder';
import { DiskWorkspace } from './workspace/disk-workspace';
import { Digests } from './workspace/lock-files/digests';
import { normalisePath } from './workspace/paths';
import { ProjectRoots } from './workspace/project-root';
import type { Workspace } from './workspace/workspace';

/** The workspace lies below the rules, so it is handed their ids to check seawall.json against. */
export function openWorkspace(root: string, cache?: CacheFolder): Workspace {
  return new DiskWorkspace(normalisePath(root), RULE_IDS, new Digests(cache));
}

export function findRoots(): ProjectRoots {
  return new ProjectRoots(RULE_IDS);
}
