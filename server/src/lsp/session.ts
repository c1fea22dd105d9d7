import {
  Emitter,
  TextDocuments,
  type Connection,
  type InitializeParams,
  type Location,
  type Position,
  type Range,
  type ServerCapabilities,
} from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { URI } from 'vscode-uri';
import type { OutboundCall, Span } from '../analysis/inventory';
import { Reviewer, type FileReview } from '../reviewer';
import { kindOnDisk } from '../workspace/disk';
import { openWorkspace } from '../open-workspace';
import { folderOf, isWithin, normalisePath } from '../workspace/paths';
import { projectRootOf } from '../workspace/project-root';
import { isBefore } from './positions';
import type { Cursor } from './protocol';

/** What the server's features share: the connection, the open documents and a reviewer for each project. */
export class Session {
  readonly documents = new TextDocuments(TextDocument);
  /** Each feature adds its own before the client initialises. */
  readonly capabilities: ServerCapabilities = {};
  client: InitializeParams | undefined;
  private folders: string[] = [];
  private readonly roots = new Map<string, string>();
  private readonly reviewers = new Map<string, Reviewer>();
  private readonly openUris = new Map<string, string>();
  private readonly reviews = new Map<string, FileReview>();
  private readonly initialised = new Emitter<void>();
  private readonly changed = new Emitter<{ edited?: string }>();
  readonly onInitialised = this.initialised.event;
  /** Any answer may have changed. `edited` is set where the cause is one document's unsaved text. */
  readonly onDidChange = this.changed.event;

  constructor(readonly connection: Connection) {
    connection.onInitialized(() => this.initialised.fire());
  }

  /** Nothing for a document that is not a file. */
  fileOf(uri: string): string | undefined {
    const parsed = URI.parse(uri);
    return parsed.scheme === 'file' ? normalisePath(parsed.fsPath) : undefined;
  }

  /** As the client spells it, if the file is open. */
  uriOf(file: string): string {
    return this.openUris.get(file) ?? URI.file(file).toString();
  }

  openFiles(): string[] {
    return [...this.openUris.keys()];
  }

  reviewerOf(file: string): Reviewer {
    const place = this.folders.find((folder) => isWithin(folder, file)) ?? file;
    const root = this.roots.get(place) ?? projectRootOf(place, place === file ? folderOf(file) : place);
    this.roots.set(place, root);
    let reviewer = this.reviewers.get(root);
    if (!reviewer) {
      const workspace = openWorkspace(root);
      this.openUris.forEach((uri, open) => workspace.setUnsaved(open, this.documents.get(uri)?.getText()));
      this.reviewers.set(root, (reviewer = new Reviewer(workspace)));
    }
    return reviewer;
  }

  /** The source files, or configuration files, of the workspace's folders. */
  workspaceFiles(kind: 'sourceFiles' | 'configFiles' = 'sourceFiles'): string[] {
    const files = this.folders.flatMap((folder) =>
      this.reviewerOf(folder)
        .workspace[kind]()
        .filter((file) => isWithin(folder, file)),
    );
    return [...new Set(files)];
  }

  review(file: string): FileReview {
    const review = this.reviews.get(file) ?? this.reviewerOf(file).review(file);
    this.reviews.set(file, review);
    return review;
  }

  /** Lets go of the syntax trees that a review of every file leaves behind. */
  releaseMemory(): void {
    this.reviewers.forEach((reviewer) => reviewer.releaseMemory());
  }

  /** The innermost call around the cursor. */
  callAt({ uri, position }: Cursor): OutboundCall | undefined {
    const file = this.fileOf(uri);
    const calls = (file === undefined ? undefined : this.review(file).inventory?.calls) ?? [];
    return calls.findLast(({ expression }) => {
      const { start, end } = this.rangeOf(expression);
      return !isBefore(position, start) && !isBefore(end, position);
    });
  }

  rangeOf({ file, start, end }: Span): Range {
    const { workspace } = this.reviewerOf(file);
    const positionOf = (offset: number): Position => {
      const { line, column } = workspace.position(file, offset);
      return { line: line - 1, character: column - 1 };
    };
    return { start: positionOf(start), end: positionOf(end) };
  }

  locationOf(span: Span): Location {
    return { uri: this.uriOf(span.file), range: this.rangeOf(span) };
  }

  setFolders(uris: string[]): void {
    const folders = uris
      .flatMap((uri) => this.fileOf(uri) ?? [])
      .filter((folder) => kindOnDisk(folder) === 'folder');
    // The innermost of nested folders owns a file.
    this.folders = folders.sort((first, second) => second.length - first.length);
    this.roots.clear();
    this.reviewers.clear();
    this.announce({});
  }

  /** `undefined` closes the document. */
  setText(uri: string, text: string | undefined): void {
    const file = this.fileOf(uri);
    if (file === undefined) return;
    if (text === undefined) this.openUris.delete(file);
    else this.openUris.set(file, uri);
    this.change((reviewer) => reviewer.workspace.setUnsaved(file, text));
    this.changed.fire({ edited: file });
  }

  changedOnDisk(uris: string[]): void {
    const files = uris.flatMap((uri) => this.fileOf(uri) ?? []);
    if (this.change((reviewer) => reviewer.workspace.changedOnDisk(files))) this.announce({});
  }

  private change(apply: (reviewer: Reviewer) => void): boolean {
    const hasChanged = [...this.reviewers.values()]
      .map((reviewer) => {
        const { revision } = reviewer.workspace;
        apply(reviewer);
        return reviewer.workspace.revision !== revision;
      })
      .includes(true);
    if (hasChanged) this.reviews.clear();
    return hasChanged;
  }

  private announce(change: { edited?: string }): void {
    this.reviews.clear();
    this.changed.fire(change);
  }
}
