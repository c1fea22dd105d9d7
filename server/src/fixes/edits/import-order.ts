import ts from 'typescript';
import type { Workspace } from '../../workspace/workspace';
import { neighboursOf } from './import-path';

/** An import or `require` at the head of a file. */
export interface HeadImport {
  statement: ts.Node;
  specifier: string;
}

/** Where a new import goes. */
export interface ImportAnchor {
  side: 'before' | 'after';
  statement: ts.Node;
  /** It starts a group of its own, behind a blank line. */
  isApart: boolean;
}

type Group = 'alias' | 'package' | 'relative';

/** As editors and import sorters compare: without case, and with relative paths last. */
export function compareNames(first: string, second: string): number {
  const [one = '', other = ''] = [first, second].map(
    (name) => Number(name.startsWith('.')) + name.toUpperCase(),
  );
  return Number(one > other) - Number(one < other);
}

/** The first item that a name sorts before. Absent where it sorts last, or where the items are in no order. */
export function firstAfter<Item>(
  name: string,
  items: Item[],
  nameOf: (item: Item) => string,
): Item | undefined {
  const names = items.map(nameOf);
  return isSorted(names) ? items[names.findIndex((each) => compareNames(name, each) < 0)] : undefined;
}

function isSorted(names: string[]): boolean {
  // Sorters differ on digits and punctuation.
  const plain = names.map((name) => name.replace(/(?<=\w)[^a-z]+/gi, ''));
  return [names, plain].some((list) =>
    list.every((name, index) => compareNames(list[index - 1] ?? name, name) <= 0),
  );
}

/** Among the imports of its own group, or else where the project puts that group. `isOwn`: it names a file. */
export function anchorAmong(
  imports: HeadImport[],
  specifier: string,
  isOwn: boolean,
  workspace: Workspace,
): ImportAnchor | undefined {
  // An import for its effect that opens the file may have to run first, so nothing goes above it.
  const start = imports.findIndex(
    ({ statement }) => !ts.isImportDeclaration(statement) || statement.importClause,
  );
  const movable = start < 0 ? [] : imports.slice(start);
  const [first, last] = [movable[0], imports.at(-1)];
  if (!first || !last) return last && { side: 'after', statement: last.statement, isApart: false };

  const file = first.statement.getSourceFile().fileName;
  const group = specifier.startsWith('.') ? 'relative' : isOwn ? 'alias' : 'package';
  const peers = movable.filter((each) => groupOf(each.specifier, file, workspace) === group);
  const habit =
    peers.length > 0 ? undefined : habitFor(group, groupOf(last.specifier, file, workspace), file, workspace);
  if (habit?.isApart) {
    return habit.isFirst
      ? { side: 'before', statement: first.statement, isApart: true }
      : { side: 'after', statement: last.statement, isApart: true };
  }
  const isOneRun =
    isSorted(movable.map((each) => each.specifier)) && !movable.slice(1).some(followsBlankLine);
  const run = isOneRun || peers.length === 0 ? movable : peers;
  const next = firstAfter(specifier, run, (each) => each.specifier);
  return next
    ? { side: 'before', statement: next.statement, isApart: false }
    : { side: 'after', statement: (run.at(-1) ?? last).statement, isApart: false };
}

function followsBlankLine({ statement }: HeadImport): boolean {
  return /\n\s*\n/.test(statement.getFullText().slice(0, statement.getLeadingTriviaWidth()));
}

function groupOf(specifier: string, file: string, workspace: Workspace): Group {
  if (specifier.startsWith('.')) return 'relative';
  return workspace.resolve(specifier, file).kind === 'package' ? 'package' : 'alias';
}

/** How the nearest file that has both groups lays them out. */
function habitFor(
  group: Group,
  other: Group,
  file: string,
  workspace: Workspace,
): { isFirst: boolean; isApart: boolean } | undefined {
  for (const neighbour of neighboursOf(file, workspace)) {
    const text = workspace.text(neighbour) ?? '';
    const { importedFiles } = ts.preProcessFile(text);
    const [own, theirs] = [group, other].map(
      (wanted) =>
        importedFiles.find(({ fileName }) => groupOf(fileName, neighbour, workspace) === wanted)?.pos,
    );
    if (own === undefined || theirs === undefined) continue;
    return { isFirst: own < theirs, isApart: /\n\s*\n/.test(text.substring(own, theirs)) };
  }
  return undefined;
}
