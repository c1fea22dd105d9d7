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
  /** How many answers they took. */
  size: number;
}

interface SavedExtras {
  values: [key: string, value: unknown][];
  reads: PackedReads;
}

type Part = 'facts' | 'inventories' | 'extras';

/** Up to this share of a part's work costs less to do again on the next run than the part costs to write. */
const CHEAPER_TO_REDO = 0.005;

/**
 * Carries a project's facts and inventories from one run to the next. Nothing is taken on trust: facts count only
 * for the same content, and an inventory only while all that it read is the same.
 */
export class ReviewCache {
  /** The work that had been done when each part was last written, and how much the part then stood for. */
  private readonly saved = {
    facts: { work: 0, size: 0 },
    inventories: { work: 0, size: 0 },
    extras: { work: 0, size: 0 },
  };

  constructor(
    private readonly folder: CacheFolder,
    private readonly workspace: Workspace,
    private readonly analysis: Analysis,
  ) {
    const facts = folder.read(this.keyOf('facts')) as Buffer | undefined;
    const { byFile } = factStoreOf(workspace);
    for (const [file, stored] of JSON.parse(facts?.toString() ?? '[]') as [string, StoredFacts][])
      byFile.set(file, stored);
    this.saved.facts.size = byFile.size;
    const saved = folder.read(this.keyOf('inventories')) as SavedInventories | undefined;
    const reads = saved ? unpackReads(saved.reads) : [];
    saved?.inventories.forEach(([file, inventory], index) =>
      analysis.inventories.set(file, { inventory, read: reads[index] as Read }),
    );
    this.saved.inventories.size = saved?.size ?? 0;
    const extras = folder.read(this.keyOf('extras')) as SavedExtras | undefined;
    const extraReads = extras ? unpackReads(extras.reads) : [];
    extras?.values.forEach(([key, value], index) =>
      analysis.extras.set(key, { value, read: extraReads[index] as Read }),
    );
    this.saved.extras.size = analysis.extras.size;
  }

  save(): void {
    const { workspace, analysis } = this;
    const store = factStoreOf(workspace);
    // JSON is quicker to read for this many short strings.
    this.savePart('facts', store.filesRead, () =>
      Buffer.from(JSON.stringify([...store.byFile].filter(([file]) => store.known(file)))),
    );
    this.savePart(
      'inventories',
      analysis.computed.answers + analysis.computed.inventories,
      (size): SavedInventories => {
        const listed = new Set(workspace.sourceFiles());
        const kept = [...analysis.inventories].filter(([file]) => listed.has(file));
        return {
          inventories: kept.map(([file, { inventory }]) => [file, inventory]),
          reads: packReads(kept.map(([, { read }]) => read)),
          size,
        };
      },
    );
    this.savePart('extras', analysis.computed.extras, (): SavedExtras => {
      const kept = [...analysis.extras].filter(([, { read }]) => analysis.tracker.holds(read));
      return {
        values: kept.map(([key, { value }]) => [key, value]),
        reads: packReads(kept.map(([, { read }]) => read)),
      };
    });
  }

  private savePart(part: Part, work: number, contents: (size: number) => unknown): void {
    const saved = this.saved[part];
    const unsaved = work - saved.work;
    if (unsaved <= saved.size * CHEAPER_TO_REDO) return;
    this.saved[part] = { work, size: Math.max(saved.size, unsaved) };
    this.folder.write(this.keyOf(part), contents(this.saved[part].size));
  }

  private keyOf(part: Part): string {
    return `${part}\0${this.workspace.root}`;
  }
}
