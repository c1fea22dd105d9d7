import type { Analysis } from './analysis/files/analysis';
import type { FileInventory } from './analysis/inventory';
import type { StoredFacts } from './facts/fact-store';
import { factStoreOf } from './facts/index-of';
import { packReads, unpackReads, type PackedReads } from './queries/packed-reads';
import type { Read } from './queries/reads';
import type { CacheFolder } from './workspace/cache-folder';
import type { Workspace } from './workspace/workspace';

interface SavedInventories {
  inventories: [file: string, inventory: FileInventory | undefined][];
  reads: PackedReads;
}

/**
 * Carries a project's facts and inventories from one run to the next. Nothing is taken on trust: facts count only
 * for the same content, and an inventory only while all that it read is the same.
 */
export class ReviewCache {
  private saved = { facts: 0, inventories: 0 };

  constructor(
    private readonly folder: CacheFolder,
    private readonly workspace: Workspace,
    private readonly analysis: Analysis,
  ) {
    // JSON is quicker to read for this many short strings.
    const facts = folder.read(this.keyOf('facts')) as string | undefined;
    const { byFile } = factStoreOf(workspace);
    for (const [file, stored] of JSON.parse(facts ?? '[]') as [string, StoredFacts][])
      byFile.set(file, stored);
    const saved = folder.read(this.keyOf('inventories')) as SavedInventories | undefined;
    const reads = saved ? unpackReads(saved.reads) : [];
    saved?.inventories.forEach(([file, inventory], index) =>
      analysis.inventories.set(file, { inventory, read: reads[index] as Read }),
    );
  }

  /** Writes what has changed since it was last read or written. */
  save(): void {
    const { folder, workspace, analysis, saved } = this;
    const store = factStoreOf(workspace);
    this.saved = { facts: store.filesRead, inventories: analysis.computed.inventories };
    if (saved.facts !== this.saved.facts)
      folder.write(
        this.keyOf('facts'),
        JSON.stringify([...store.byFile].filter(([file]) => store.known(file))),
      );
    if (saved.inventories === this.saved.inventories) return;
    const listed = new Set(workspace.sourceFiles());
    const kept = [...analysis.inventories].filter(([file]) => listed.has(file));
    folder.write(this.keyOf('inventories'), {
      inventories: kept.map(([file, { inventory }]) => [file, inventory]),
      reads: packReads(kept.map(([, { read }]) => read)),
    } satisfies SavedInventories);
  }

  private keyOf(part: string): string {
    return `${part}\0${this.workspace.root}`;
  }
}
