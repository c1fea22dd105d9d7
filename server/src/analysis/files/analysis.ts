import { getHeapStatistics } from 'node:v8';
import type ts from 'typescript';
import { getOrCreate } from '../../collections';
import { indexOf } from '../../facts/index-of';
import { Tracker, type Read } from '../../queries/reads';
import { SUPERSEDED_CHARACTERS } from '../../limits';
import type { Position, Workspace } from '../../workspace/workspace';
import { callersOf } from '../calls/calls-in-file';
import { entryPointsIn } from '../entry-points/entry-points-in';
import { inputsOf } from '../inputs';
import type { EntryPoint, FileInventory, OutboundCall, Span } from '../inventory';
import type { FileOutline, Sketch, WorkerLimit } from '../outline';
import { outlineOf } from '../outline/outline-of';
import { sketchOf } from '../outline/sketch';
import { workerLimitOf } from '../outline/worker-limit';
import { Project } from '../project';
import { importsCalledAt } from './blind-spots';
import { inventoryOf } from './inventory-of';
import { MemoryWatch } from './memory-watch';

export interface KeptInventory {
  inventory: FileInventory | undefined;
  read: Read;
}

/** Turns files into inventories, and keeps each for as long as what it read stays the same. */
export class Analysis {
  readonly tracker: Tracker;
  /** Plain data, which outlives the syntax trees. */
  readonly inventories = new Map<string, KeptInventory>();
  /** The same for outlines, sketches and workers' limits, by their file and then their kind. */
  readonly extras = new Map<string, { value: unknown; read: Read }>();
  /** How many have been worked out, as against reused. */
  readonly computed = { inventories: 0, answers: 0, extras: 0 };
  private readonly projects = new Map<string, Project>();
  private revision = -1;
  private readonly memory = new MemoryWatch(() => {
    const { used_heap_size: used, heap_size_limit: limit } = getHeapStatistics();
    return used / limit;
  });

  constructor(private readonly workspace: Workspace) {
    this.tracker = new Tracker(inputsOf(workspace));
  }

  inventory(file: string): FileInventory | undefined {
    const kept = this.inventories.get(file);
    if (kept && this.tracker.holds(kept.read)) return kept.inventory;
    this.computed.inventories++;
    const { result: inventory, read } = this.inProjectOf(file, (project) => inventoryOf(project, file));
    this.inventories.set(file, { inventory, read });
    return inventory;
  }

  callersOf(libraryCall: Span): OutboundCall[] {
    return this.listIn(libraryCall.file, (project, source) => callersOf(project, source, libraryCall));
  }

  entryPoints(file: string): EntryPoint[] {
    return this.listIn(file, entryPointsIn);
  }

  importsCalledAt(file: string, position: Position): ReturnType<typeof importsCalledAt> {
    return this.listIn(file, (project, source) => importsCalledAt(project, source, position));
  }

  outline(file: string): FileOutline | undefined {
    return this.extra(file, 'outline', outlineOf);
  }

  sketch(file: string): Sketch | undefined {
    return this.extra(file, 'sketch', (_, source) => sketchOf(source));
  }

  workerLimit(entry: EntryPoint): WorkerLimit | undefined {
    const { file, start } = entry.at;
    return this.extra(file, `worker ${start}`, (project, source) => workerLimitOf(project, source, entry));
  }

  releaseMemory(): void {
    this.workspace.releaseSyntax();
    this.projects.clear();
  }

  private extra<Value>(
    file: string,
    kind: string,
    compute: (project: Project, source: ts.SourceFile) => Value,
  ): Value | undefined {
    const key = `${file}\0${kind}`;
    const kept = this.extras.get(key);
    if (kept && this.tracker.holds(kept.read)) return kept.value as Value | undefined;
    this.computed.extras++;
    const { result: value, read } = this.inProjectOf(file, (project) => {
      const source = project.workspace.syntax(file);
      return source && compute(project, source);
    });
    this.extras.set(key, { value, read });
    return value;
  }

  private listIn<Item>(file: string, list: (project: Project, source: ts.SourceFile) => Item[]): Item[] {
    return this.inProjectOf(file, (project) => {
      const source = project.workspace.syntax(file);
      return source ? list(project, source) : [];
    }).result;
  }

  private inProjectOf<Result>(
    file: string,
    analyse: (project: Project) => Result,
  ): { result: Result; read: Read } {
    const { workspace, tracker, projects } = this;
    // Answers hold objects of the configuration, which a new layout makes anew.
    if (!workspace.editedSince(this.revision)) projects.clear();
    this.revision = workspace.revision;
    const group = indexOf(workspace).groupOf(file);
    if (this.memory.callsForRelease(group, this.computed.answers)) this.releaseMemory();
    const project = getOrCreate(projects, group, () => new Project(workspace, tracker, group));
    // A failure may leave half-made answers behind, so the project is kept only after a success.
    projects.delete(group);
    const { computed } = project.memo;
    const tracked = tracker.track(() => {
      project.read('group', file);
      return analyse(project);
    });
    this.computed.answers += project.memo.computed - computed;
    if (project.supersededCharacters < SUPERSEDED_CHARACTERS) projects.set(group, project);
    return tracked;
  }
}
