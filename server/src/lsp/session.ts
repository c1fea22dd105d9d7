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
import type { CacheFolder } from '../workspace/cache-folder';
import { kindOnDisk } from '../workspace/disk';
import { findRoots, openWorkspace } from '../open-workspace';
import { folderOf, isWithin, normalisePath } from '../workspace/paths';
import { mayMoveRoots, type Scope } from '../workspace/project-root';
import { OpenFile } from './open-file';
import { isBefore } from './positions';
import type { Cursor } from './protocol';

/** What the server's features share: the connection, the open documents and a reviewer for each project. */
export class Session {
  readonly documents = new TextDocuments(TextDocument);
  /** Each feature adds its own before the client initialises. */
  readonly capabilities: ServerCapabilities = {};
  client: InitializeParams | undefined;
  /** The workspace's folders, the innermost first. */
  folders: readonly string[] = [];
  /** Each of the folders that the client knows by another path, through a link. */
  private readonly links = new Map<string, string>();
  private roots = findRoots();
  private readonly reviewers = new Map<string, Reviewer>();
  private readonly open = new Map<string, OpenFile>();
  private readonly reviews = new Map<string, FileReview>();
  private readonly initialised = new Emitter<void>();
  private readonly changed = new Emitter<{ edited?: string }>();
  readonly onInitialised = this.initialised.event;
  /** Any answer may have changed. `edited` is set where the cause is one document's unsaved text. */
  readonly onDidChange = this.changed.event;

  constructor(
    readonly connection: Connection,
    private readonly cache: CacheFolder | undefined,
  ) {
    connection.onInitialized(() => this.initialised.fire());
  }

  /** Nothing for a document that is not a file. */
  fileOf(uri: string): string | undefined {
    const parsed = URI.parse(uri);
    return parsed.scheme === 'file' ? this.roots.listedFile(normalisePath(parsed.fsPath)) : undefined;
  }

  /** As the client spells it, if the file is open. */
  uriOf(file: string): string {
    const [folder = '', link = ''] = [...this.links].find(([listed]) => isWithin(listed, file)) ?? [];
    return this.open.get(file)?.uri ?? URI.file(link + file.slice(folder.length)).toString();
  }

  openFiles(): string[] {
    return [...this.open.keys()];
  }

  /** Whether all that is left of the file is an open document without changes. */
  isDeleted(file: string): boolean {
    return this.open.get(file)?.isDeleted ?? false;
  }

  /** The innermost of the workspace's folders that holds the file. */
  folderAround(file: string): string | undefined {
    return this.folders.find((each) => isWithin(each, file));
  }

  reviewerOf(file: string): Reviewer {
    const folder = this.folderAround(file);
    const alone = { folder: folderOf(file), isFile: true, workingFolder: folderOf(file) };
    return this.reviewerAt(this.roots.ofFile(file, folder === undefined ? alone : this.scopeOf(folder)));
  }

  private scopeOf(folder: string): Scope {
    return {
      folder,
      isFile: false,
      workingFolder: this.folders.findLast((each) => isWithin(each, folder)) ?? folder,
    };
  }

  private reviewerAt(root: string): Reviewer {
    let reviewer = this.reviewers.get(root);
    if (!reviewer) {
      const workspace = openWorkspace(root, this.cache);
      this.open.forEach(({ textToReview }, file) => workspace.setUnsaved(file, textToReview));
      this.reviewers.set(root, (reviewer = new Reviewer(workspace, true, this.cache)));
    }
    return reviewer;
  }

  /** The source files, or configuration files, of the workspace's folders. */
  workspaceFiles(kind: 'sourceFiles' | 'configFiles' = 'sourceFiles'): string[] {
    const files = this.folders.flatMap((folder) =>
      this.reviewerAt(this.roots.ofScope(this.scopeOf(folder)))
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

  saveCaches(): void {
    this.reviewers.forEach((reviewer) => reviewer.saveCache());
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
    this.roots = findRoots();
    this.links.clear();
    const folders = uris
      .map((uri) => URI.parse(uri))
      .flatMap(({ scheme, fsPath }) => (scheme === 'file' ? normalisePath(fsPath) : []))
      .filter((folder) => kindOnDisk(folder) === 'folder')
      .map((folder) => {
        const listed = this.roots.listedFolder(folder);
        if (listed !== folder) this.links.set(listed, folder);
        return listed;
      });
    // The innermost of nested folders owns a file.
    this.folders = folders.sort((first, second) => second.length - first.length);
    this.reviewers.clear();
    this.announce({});
  }

  /** `undefined` closes the document. */
  setText(uri: string, text: string | undefined): void {
    const file = this.fileOf(uri);
    if (file === undefined) return;
    const known = this.open.get(file);
    const wasSaved = this.client?.initializationOptions?.opensFromDisk === true;
    if (text === undefined) this.open.delete(file);
    else if (known?.uri === uri) known.edit(text);
    else this.open.set(file, new OpenFile(file, uri, text, wasSaved));
    this.change(({ workspace }) => workspace.setUnsaved(file, this.open.get(file)?.textToReview));
    this.changed.fire({ edited: file });
  }

  changedOnDisk(uris: string[]): void {
    this.filesChanged(uris.flatMap((uri) => this.fileOf(uri) ?? []));
  }

  filesChanged(paths: string[]): void {
    const reviewersInUse = (): Reviewer[] => this.openFiles().map((file) => this.reviewerOf(file));
    const before = reviewersInUse();
    if (paths.some(mayMoveRoots)) this.roots = findRoots();
    const touched = [...this.open].filter(([file]) => paths.some((path) => isWithin(path, file)));
    touched.forEach(([, open]) => open.lookAtDisk());
    const hasChanged = this.change(({ workspace }) => {
      touched.forEach(([file, { textToReview }]) => workspace.setUnsaved(file, textToReview));
      workspace.changedOnDisk(paths);
    });
    if (hasChanged || reviewersInUse().some((each, index) => each !== before[index])) this.announce({});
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
