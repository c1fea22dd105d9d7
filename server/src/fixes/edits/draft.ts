import ts from 'typescript';
import type { Span } from '../../analysis/inventory';
import { identifiersNamed } from '../../syntax/file-index';
import { isCall, type CallNode } from '../../syntax/nodes';
import type { Workspace } from '../../workspace/workspace';
import { withhold, Withheld, type Changes, type Fix, type TextEdit } from '../fix';
import { importEdits, type ImportRequest } from './imports';
import { restyle, styleOf, type Style } from './style';

type DraftItem =
  | ({ kind: 'edit'; file: string } & TextEdit)
  | ({ kind: 'import'; file: string } & ImportRequest)
  | { kind: 'append'; file: string; text: string }
  | { kind: 'create'; file: string; text: string }
  | { kind: 'revise'; file: string; edits: TextEdit[] }
  | { kind: 'name'; file: string; name: string }
  | { kind: 'shared'; key: string; value: unknown }
  | { kind: 'note'; text: string };

export const OVERLAPS = 'it overlaps another fix';

/** The edits of one or more fixes against one state of the workspace. Each fix goes in whole or not at all. */
export class Draft {
  private readonly items: DraftItem[] = [];
  /** How many items belong to fixes that are already in. */
  private accepted = 0;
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
    this.accepted = this.items.length;
    return reason;
  }

  /** Runs a part of a fix, and takes it back if it is withheld. */
  attempt(write: () => void): string | undefined {
    const count = this.items.length;
    try {
      write();
      return undefined;
    } catch (error) {
      this.items.length = count;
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
        ? (ts.forEachChild(node, within) ??
          (node.getStart() === start && node.end === end ? node : undefined))
        : undefined;
    return within(this.source(file)) ?? withhold('the code has changed');
  }

  callAt(span: Span): CallNode {
    const node = this.nodeAt(span);
    return isCall(node) ? node : withhold('it is not a plain call');
  }

  edit(file: string, start: number, end: number, text: string): void {
    for (const [index, other] of this.items.entries()) {
      if (other.kind !== 'edit' || other.file !== file) continue;
      const isEarlierFix = index < this.accepted;
      if (isEarlierFix && other.start === start && other.end === end && other.text === text) return;
      const touches = other.start <= end && start <= other.end;
      if (isEarlierFix ? touches : other.start < end && start < other.end) withhold(OVERLAPS);
    }
    if (this.revisionOf(file).some((other) => overlap({ start, end, text }, other))) withhold(OVERLAPS);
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
    if (edits.some((edit) => this.itemsIn(file, 'edit').some((other) => overlap(edit, other))))
      withhold(OVERLAPS);
    this.items.push({ kind: 'revise', file, edits });
  }

  private revisionOf(file: string): TextEdit[] {
    return this.itemsIn(file, 'revise').at(-1)?.edits ?? [];
  }

  addImport(file: string, request: ImportRequest): void {
    this.items.push({ kind: 'import', file, ...request });
  }

  note(text: string): void {
    this.items.push({ kind: 'note', text });
  }

  /** Makes something once for all the fixes in the draft. */
  once<Value>(key: string, make: () => Value): Value {
    const known = this.items.find((item) => item.kind === 'shared' && item.key === key);
    if (known?.kind === 'shared') return known.value as Value;
    const value = make();
    this.items.push({ kind: 'shared', key, value });
    return value;
  }

  /** Whether `once` has made something under this key. */
  hasMade(key: string): boolean {
    return this.items.some((item) => item.kind === 'shared' && item.key === key);
  }

  /** Takes a name that nothing in the file uses. */
  freshName(file: string, wanted: string): string {
    const source = this.workspace.syntax(file);
    const isTaken = (name: string): boolean =>
      this.items.some((item) => item.kind === 'name' && item.file === file && item.name === name) ||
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
    return [...new Set(this.items.slice(this.accepted).flatMap((item) => ('file' in item ? item.file : [])))];
  }

  changes(): Changes {
    const files = [...new Set(this.items.flatMap((item) => ('file' in item ? item.file : [])))];
    const changes = files.map((file) => ({
      file,
      before: this.itemsIn(file, 'create').length > 0 ? undefined : this.workspace.text(file),
      edits: this.editsOf(file),
    }));
    return {
      files: changes
        .filter(({ edits }) => edits.length > 0)
        .sort((first, second) => Number(first.before !== undefined) - Number(second.before !== undefined)),
      notes: [...new Set(this.items.flatMap((item) => (item.kind === 'note' ? item.text : [])))],
    };
  }

  private itemsIn<Kind extends DraftItem['kind']>(
    file: string,
    kind: Kind,
  ): Extract<DraftItem, { kind: Kind }>[] {
    return this.items.filter(
      (item): item is Extract<DraftItem, { kind: Kind }> =>
        item.kind === kind && 'file' in item && item.file === file,
    );
  }

  private editsOf(file: string): TextEdit[] {
    const created = this.itemsIn(file, 'create').at(-1);
    const before = created?.text ?? this.workspace.text(file) ?? '';
    const newline = before.includes('\r\n') ? '\r\n' : '\n';
    const appended = this.itemsIn(file, 'append')
      .map(({ text }) => newline + text + newline)
      .join('');
    if (created) return [{ start: 0, end: 0, text: created.text + appended }];

    const imports = this.itemsIn(file, 'import');
    const tail = before.endsWith('\n') ? appended : newline + appended.trimEnd();
    const edits = [
      ...(imports.length > 0 ? importEdits(this.source(file), imports, this.workspace) : []),
      ...this.itemsIn(file, 'edit').map(({ start, end, text }) => ({ start, end, text })),
      ...this.revisionOf(file),
      ...(appended ? [{ start: before.length, end: before.length, text: tail }] : []),
    ];
    return edits.sort((first, second) => first.start - second.start || first.end - second.end);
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
