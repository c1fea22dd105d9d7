import ts from 'typescript';
import type { Span } from '../../analysis/inventory';
import { countLeading } from '../../collections';
import { identifiersNamed } from '../../syntax/file-index';
import { isCall, type CallNode } from '../../syntax/nodes';
import type { Workspace } from '../../workspace/workspace';
import { withhold, Withheld, type Changes, type Fix, type TextEdit } from '../fix';
import { byPlace, DraftItems } from './draft-items';
import { importEdits, type ImportRequest } from './imports';
import { restyle, styleOf, type Style } from './style';

export const OVERLAPS = 'it overlaps another fix';

/** The edits of one or more fixes against one state of the workspace. Each fix goes in whole or not at all. */
export class Draft {
  private readonly items = new DraftItems();
  /** Whether a timeout may go to a shared client or wrapper, and whether one did. */
  prefersRoot = true;
  usedRoot = false;

  constructor(
    readonly workspace: Workspace,
    readonly isQuick = false,
  ) {}

  /** Gives the reason where the fix is withheld. */
  add(fix: Pick<Fix, 'write'>): string | undefined {
    const reason = this.attempt(() => fix.write(this));
    this.items.acceptPending();
    return reason;
  }

  /** Runs a part of a fix, and takes it back if it is withheld. */
  attempt(write: () => void): string | undefined {
    const count = this.items.all.length;
    try {
      write();
      return undefined;
    } catch (error) {
      this.items.truncate(count);
      if (error instanceof Withheld) return error.message;
      throw error;
    }
  }

  /** Writes the first of several ways that is not withheld. */
  firstOf(ways: (() => void)[], noWay: string): void {
    const reasons: string[] = [];
    for (const way of ways) {
      const reason = this.attempt(way);
      if (reason === undefined) return;
      if (reason === OVERLAPS) withhold(reason);
      reasons.push(reason);
    }
    withhold(reasons[0] ?? noWay);
  }

  source(file: string): ts.SourceFile {
    const source = this.workspace.syntax(file) ?? withhold('its file cannot be read');
    return hasSyntaxError(source) ? withhold('its file has a syntax error') : source;
  }

  /** The innermost node with exactly this span. */
  nodeAt({ file, start, end }: Span): ts.Node {
    const within = (node: ts.Node): ts.Node | undefined =>
      node.pos <= start && end <= node.end
        ? (ts.forEachChild(node, within, withinList) ??
          (node.getStart() === start && node.end === end ? node : undefined))
        : undefined;
    const withinList = (nodes: readonly ts.Node[]): ts.Node | undefined => {
      const candidate = nodes[countLeading(nodes, (node) => node.end < end)];
      return candidate && within(candidate);
    };
    return within(this.source(file)) ?? withhold('the code has changed');
  }

  callAt(span: Span): CallNode {
    const node = this.nodeAt(span);
    return isCall(node) ? node : withhold('it is not a plain call');
  }

  edit(file: string, start: number, end: number, text: string): void {
    const edit = { start, end, text };
    const touched = this.items.acceptedEditsTouching(file, edit);
    if (touched.some((other) => byPlace(other, edit) === 0 && other.text === text)) return;
    const others = [...this.items.pendingEditsIn(file), ...this.revisionOf(file)];
    if (touched.length > 0 || others.some((other) => overlap(edit, other))) withhold(OVERLAPS);
    this.items.push({ kind: 'edit', file, start, end, text });
  }

  replace(node: ts.Node, text: string): void {
    this.edit(node.getSourceFile().fileName, node.getStart(), node.end, text);
  }

  insertBefore(node: ts.Node, text: string): void {
    this.edit(node.getSourceFile().fileName, node.getStart(), node.getStart(), text);
  }

  insertAfter(node: ts.Node, text: string): void {
    this.edit(node.getSourceFile().fileName, node.end, node.end, text);
  }

  /** Adds top-level code, already in the file's style, after a blank line at its end. */
  append(file: string, text: string): void {
    this.items.push({ kind: 'append', file, text });
  }

  /** A later text for the same file takes the place of this one. */
  create(file: string, text: string): void {
    this.items.push({ kind: 'create', file, text });
  }

  /** Edits that several fixes build up together. Each revision of a file takes the place of the last. */
  revise(file: string, edits: TextEdit[]): void {
    const pending = this.items.pendingEditsIn(file);
    const collides = (edit: TextEdit): boolean =>
      [...this.items.acceptedEditsTouching(file, edit), ...pending].some((other) => overlap(edit, other));
    if (edits.some(collides)) withhold(OVERLAPS);
    this.items.push({ kind: 'revise', file, edits });
  }

  private revisionOf(file: string): TextEdit[] {
    return this.items.of('revise', file).at(-1)?.edits ?? [];
  }

  addImport(file: string, request: ImportRequest): void {
    this.items.push({ kind: 'import', file, ...request });
  }

  note(text: string): void {
    this.items.push({ kind: 'note', text });
  }

  /** Makes something once for all the fixes in the draft. */
  once<Value>(key: string, make: () => Value): Value {
    const [known] = this.items.of('shared', key);
    if (known) return known.value as Value;
    const value = make();
    this.items.push({ kind: 'shared', key, value });
    return value;
  }

  /** Whether `once` has made something under this key. */
  hasMade(key: string): boolean {
    return this.items.of('shared', key).length > 0;
  }

  /** Takes a name that nothing in the file uses. */
  freshName(file: string, wanted: string): string {
    const source = this.workspace.syntax(file);
    const isTaken = (name: string): boolean =>
      this.items.of('name', file, name).length > 0 ||
      (source !== undefined && identifiersNamed(source, name).some(isVariableName));
    let name = wanted;
    for (let count = 2; isTaken(name); count++) name = `${wanted}${count}`;
    this.items.push({ kind: 'name', file, name });
    return name;
  }

  styleOf(file: string): Style {
    return styleOf(this.source(file));
  }

  /** Code that is written with single quotes, semicolons and two spaces, as the file would have it. */
  styled(file: string, code: string): string {
    return restyle(code, this.styleOf(file));
  }

  filesOfCurrentFix(): string[] {
    return [...new Set(this.items.pending.flatMap((item) => ('file' in item ? item.file : [])))];
  }

  changes(): Changes {
    const files = [...new Set(this.items.all.flatMap((item) => ('file' in item ? item.file : [])))];
    const changes = files.map((file) => ({
      file,
      before: this.items.of('create', file).length > 0 ? undefined : this.workspace.text(file),
      edits: this.editsOf(file),
    }));
    return {
      files: changes
        .filter(({ edits }) => edits.length > 0)
        .sort((first, second) => Number(first.before !== undefined) - Number(second.before !== undefined)),
      notes: [...new Set(this.items.of('note').map(({ text }) => text))],
    };
  }

  private editsOf(file: string): TextEdit[] {
    const created = this.items.of('create', file).at(-1);
    const before = created?.text ?? this.workspace.text(file) ?? '';
    const newline = before.includes('\r\n') ? '\r\n' : '\n';
    const appended = this.items
      .of('append', file)
      .map(({ text }) => newline + text + newline)
      .join('');
    if (created) return [{ start: 0, end: 0, text: created.text + appended }];

    const imports = [...this.items.of('import', file)];
    const tail = before.endsWith('\n') ? appended : newline + appended.trimEnd();
    const edits = [
      ...(imports.length > 0 ? importEdits(this.source(file), imports, this.workspace) : []),
      ...this.items.of('edit', file).map(({ start, end, text }) => ({ start, end, text })),
      ...this.revisionOf(file),
      ...(appended ? [{ start: before.length, end: before.length, text: tail }] : []),
    ];
    return edits.sort(byPlace);
  }
}

function overlap(first: TextEdit, second: TextEdit): boolean {
  return first.start < second.end && second.start < first.end;
}

export function hasSyntaxError(source: ts.SourceFile | undefined): boolean {
  return ((source as { parseDiagnostics?: unknown[] } | undefined)?.parseDiagnostics?.length ?? 0) > 0;
}

function isVariableName(name: ts.MemberName): boolean {
  const { parent } = name;
  const isMember =
    ts.isPropertyAccessExpression(parent) ||
    ts.isPropertyAssignment(parent) ||
    ts.isTypeElement(parent) ||
    ts.isClassElement(parent);
  return !(isMember && parent.name === name);
}
