import { Analysis } from './analysis/files/analysis';
import { getOrCreate } from './collections';
import type { EntryPoint, FileInventory, OutboundCall } from './analysis/inventory';
import { limitPhrase } from './limits';
import { ReviewCache } from './review-cache';
import { applyRules } from './rules/apply-rules';
import { applyBaseline } from './rules/baseline';
import type { Finding } from './rules/finding';
import type { CacheFolder } from './workspace/cache-folder';
import type { Config } from './workspace/config/schema';
import type { Note, Workspace } from './workspace/workspace';

export interface FileReview {
  /** In source order, with severities and ignore comments applied. */
  findings: Finding[];
  /** The findings that the baseline accepts, which are not among `findings`. */
  accepted: Finding[];
  /** Absent for a file that is skipped or whose analysis failed. */
  inventory?: FileInventory;
  notes: Note[];
  hasFailed?: true;
}

/** The core that the editor and the command line share. It follows the workspace's changes by itself. */
export class Reviewer {
  readonly analysis: Analysis;
  private readonly cache: ReviewCache | undefined;
  private readonly findings = new WeakMap<FileInventory, { config: Config; findings: Finding[] }>();
  private kept = { revision: -1, reviews: new Map<string, FileReview>() };

  constructor(
    readonly workspace: Workspace,
    private readonly usesBaseline = true,
    cache?: CacheFolder,
  ) {
    this.analysis = new Analysis(workspace);
    this.cache = cache && new ReviewCache(cache, workspace, this.analysis);
  }

  /** Never throws: a failure becomes a note, so that it costs no other file its findings. */
  review(file: string): FileReview {
    const { revision } = this.workspace;
    if (this.kept.revision !== revision) this.kept = { revision, reviews: new Map() };
    return getOrCreate(this.kept.reviews, file, () => this.reviewAfresh(file));
  }

  private reviewAfresh(file: string): FileReview {
    try {
      const inventory = this.workspace.role(file) === 'server' ? this.analysis.inventory(file) : undefined;
      const findings = inventory ? this.findingsIn(inventory, this.workspace.configFor(file).config) : [];
      return {
        ...(this.usesBaseline ? applyBaseline(findings, file, this.workspace) : { findings, accepted: [] }),
        inventory,
        notes: [...this.workspace.notesFor(file), ...this.notesOnLimits(inventory)],
      };
    } catch (error) {
      const cause = error instanceof Error ? error.message : String(error);
      const notes = [{ file, message: `could not be reviewed: ${cause}` }];
      return { findings: [], accepted: [], notes, hasFailed: true };
    }
  }

  private findingsIn(inventory: FileInventory, config: Config): Finding[] {
    const kept = this.findings.get(inventory);
    const findings = kept?.config === config ? kept.findings : applyRules(inventory, config);
    this.findings.set(inventory, { config, findings });
    return findings;
  }

  /** A note reaches every format and the editor, so a file that a limit cut short never looks clean. */
  private notesOnLimits(inventory: FileInventory | undefined): Note[] {
    const cuts = inventory?.blindSpots.filter(({ limit }) => limit) ?? [];
    const [first] = cuts;
    if (!first) return [];
    const { file, start, end } = first.at;
    const limits = [...new Set(cuts.flatMap(({ limit }) => (limit ? limitPhrase(limit) : [])))].join(' and ');
    const where = end > 0 ? `, first on line ${this.workspace.position(file, start).line}` : '';
    return [{ file, message: `is not fully reviewed: the analysis stopped at ${limits}${where}` }];
  }

  /** The calls of the user's wrapper that decide this library call's timeout. None where it decides by itself. */
  callersOf({ expression }: OutboundCall): OutboundCall[] {
    return this.analysis.callersOf(expression);
  }

  saveCache(): void {
    this.cache?.save();
  }

  /** Later reviews parse again what they need. */
  releaseMemory(): void {
    this.analysis.releaseMemory();
  }

  /** The routes, jobs and handlers that are declared in a file. */
  entryPoints(file: string): EntryPoint[] {
    return this.workspace.role(file) === 'server' ? this.analysis.entryPoints(file) : [];
  }
}
