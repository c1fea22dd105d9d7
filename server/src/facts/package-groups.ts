import type { Workspace } from '../workspace/workspace';
import type { IndexedFile } from './indexed-file';

/**
 * Packages that import one another, directly or not, form a group. No value can pass from one group to another, so
 * each is searched, and held in memory, by itself.
 */
export class PackageGroups {
  private readonly joinedTo = new Map<string, string>();

  constructor(
    private readonly workspace: Workspace,
    files: Iterable<IndexedFile>,
  ) {
    for (const { file, targets } of files)
      for (const target of targets.values()) if (target.kind === 'file') this.join(file, target.file);
  }

  /** The first of the group's package folders. */
  of(file: string): string {
    let folder = this.workspace.packageOf(file)?.folder ?? '';
    for (let next = this.joinedTo.get(folder); next !== undefined; next = this.joinedTo.get(next))
      folder = next;
    return folder;
  }

  private join(file: string, other: string): void {
    const [first, second] = [this.of(file), this.of(other)];
    if (first < second) this.joinedTo.set(second, first);
    else if (second < first) this.joinedTo.set(first, second);
  }
}
