import { RULE_IDS } from './rules/all-rules';
import { DiskWorkspace } from './workspace/disk-workspace';
import { normalisePath } from './workspace/paths';
import type { Workspace } from './workspace/workspace';

/** The workspace lies below the rules, so it is handed their ids to check seawall.json against. */
export function openWorkspace(root: string): Workspace {
  return new DiskWorkspace(normalisePath(root), RULE_IDS);
}
