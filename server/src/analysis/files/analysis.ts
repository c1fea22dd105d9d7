import type ts from 'typescript';
import type { Workspace } from '../../workspace/workspace';
import { callersOf } from '../calls/calls-in-file';
import { entryPointsIn } from '../entry-points/entry-points-in';
import type { EntryPoint, FileInventory, OutboundCall, Span } from '../inventory';
import { emptyInventory, inventoryOf } from './inventory-of';
import { Project } from '../project';

/** Syntax trees take about 25 times the space of their text, so this keeps them near 300 MB. */
const MAX_PARSED_CHARACTERS = 12_000_000;

/** Without a call or one of Seawall's comments, a file needs no parsing. Prose in strings has a space before its "(". */
const MAY_MATTER = /[^\s=(,:]\(|^[^'"\n]*[\w$)\]>]\s+\(|seawall/m;

/** Turns files into inventories, parsing and following only what each one leads to. */
export class Analysis {
  private current?: { project: Project; revision: number };

  constructor(private readonly workspace: Workspace) {}

  inventory(file: string): FileInventory | undefined {
    const text = this.workspace.text(file);
    if (text !== undefined && !MAY_MATTER.test(text)) return emptyInventory(file);
    return this.withSource(file, inventoryOf);
  }

  callersOf(libraryCall: Span): OutboundCall[] {
    return (
      this.withSource(libraryCall.file, (project, source) => callersOf(project, source, libraryCall)) ?? []
    );
  }

  entryPoints(file: string): EntryPoint[] {
    return this.withSource(file, entryPointsIn) ?? [];
  }

  releaseMemory(): void {
    this.workspace.releaseSyntax();
    this.current = undefined;
  }

  private withSource<Result>(
    file: string,
    analyse: (project: Project, source: ts.SourceFile) => Result,
  ): Result | undefined {
    const { workspace } = this;
    if (workspace.parsedCharacters > MAX_PARSED_CHARACTERS) this.releaseMemory();
    const { revision } = workspace;
    const project = this.current?.revision === revision ? this.current.project : new Project(workspace);
    // A failure may leave half-made answers behind, so the project is kept only after a success.
    this.current = undefined;
    const source = workspace.syntax(file);
    const result = source && analyse(project, source);
    this.current = { project, revision };
    return result;
  }
}
