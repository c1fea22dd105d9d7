import ts from 'typescript';
import { textsIn, useOf } from '../../analysis/connections/connection-uses';
import type { ConnectionLeak } from '../../analysis/inventory';
import {
  CHANGES_SESSION,
  CONNECTIONS,
  SENDS_STATEMENT,
  STREAMS,
  type ConnectionEntry,
} from '../../catalog/connections';
import { matches } from '../../catalog/lookup';
import { callsWithin } from '../../syntax/file-index';
import { calleeName, contains, isAwaited, nodesWithin, ownerOf, withWrappers } from '../../syntax/nodes';
import { referencesTo, scopeOf } from '../../syntax/scopes';
import type { Draft } from '../edits/draft';
import { afterTrailingComments, indentOf, lineStartOf, startsLine } from '../edits/style';
import { withhold } from '../fix';

/** Puts the work on a connection in a `try`, and its release in the `finally`. */
export function releaseInFinally(draft: Draft, { expression, form }: ConnectionLeak): void {
  const entry = CONNECTIONS[form];
  if (entry?.gives !== 'connection') withhold('whether to commit or roll back there is your decision');
  const variable = withWrappers(draft.callAt(expression)).parent;
  const taking = variable.parent.parent;
  const block = taking.parent;
  if (!ts.isVariableDeclaration(variable) || !ts.isVariableStatement(taking) || !ts.isBlock(block))
    withhold('the connection is not declared where it is taken');

  const uses = referencesTo(variable).map((each) => useOf(each, entry));
  const queries = uses.filter(({ kind }) => kind === 'query').map(({ node }) => node);
  queries.forEach((query) => requireFinished(query, taking));
  const [release, another] = uses.filter(({ kind }) => kind === 'release').map(({ node }) => node);
  const releasing = release && withWrappers(release).parent;
  if (another || (releasing && !(ts.isExpressionStatement(releasing) && releasing.parent === block)))
    withhold('it is released inside a branch, and a second release may throw');

  const rest = block.statements.filter(({ pos }) => pos >= taking.end);
  const guarded = guardedAmong(rest, releasing, block);
  if (queries.some((query) => releasing && query.pos >= releasing.end))
    withhold('it is used after its release');
  const { fileName } = block.getSourceFile();
  const code =
    releasing?.getText() ?? releaseOf(entry, variable.name.getText()) + draft.styleOf(fileName).semicolon;
  wrap(draft, taking, guarded, releasing, code);
}

function releaseOf({ releases: [method], releaseIsAsync }: ConnectionEntry, name: string): string {
  return `${releaseIsAsync ? 'await ' : ''}${name}.${method}()`;
}

/** A `finally` must not give back a connection that is still busy, or that the next borrower would find changed. */
function requireFinished(query: ts.Node, taking: ts.Node): void {
  if (!isAwaited(query) || ownerOf(query) !== ownerOf(taking))
    withhold('a query on it is not awaited in place, and may still be running');
  const calls = callsWithin(query);
  const texts = textsIn(query);
  if (
    calls.some((call) => matches(CHANGES_SESSION.methods, calleeName(call) ?? '')) ||
    texts.some((text) => CHANGES_SESSION.statements.test(text))
  )
    withhold('it may go back to the pool with a transaction open or a setting changed');
  if (calls.some((call) => matches(STREAMS, calleeName(call) ?? '')))
    withhold('a stream or cursor on it may still be open');
  const statement = calls.find((call) => matches(SENDS_STATEMENT, calleeName(call) ?? ''))?.arguments?.[0];
  if (statement && !/^\s*[a-z]+\s/i.test(textsIn(statement)[0] ?? ''))
    withhold('a statement on it cannot be read, and may begin a transaction');
}

/** Up to the release or, if later code needs their variables, to the end of the block. */
function guardedAmong(rest: ts.Statement[], releasing: ts.Node | undefined, block: ts.Block): ts.Statement[] {
  const declared = [...scopeOf(block).values.values()];
  const hides = (statements: ts.Statement[]): boolean => {
    const isInside = (node: ts.Node): boolean => statements.some((each) => contains(each, node));
    return declared.filter(isInside).some((each) => !referencesTo(each).every(isInside));
  };
  const before = rest.filter(({ pos }) => !releasing || pos < releasing.pos);
  if (before.length === 0) withhold('nothing uses the connection');
  if (!hides(before)) return before;
  const waits = (node: ts.Node): boolean =>
    ts.isAwaitExpression(node) || (ts.isForOfStatement(node) && node.awaitModifier !== undefined);
  if (
    hides(rest) ||
    rest
      .slice(before.length + 1)
      .flatMap(nodesWithin)
      .some(waits)
  )
    withhold('later code needs its results, and would hold the connection for longer inside the try');
  return rest;
}

function wrap(
  draft: Draft,
  taking: ts.Statement,
  guarded: ts.Statement[],
  releasing: ts.Node | undefined,
  release: string,
): void {
  const { fileName, text } = taking.getSourceFile();
  const last = guarded.at(-1) ?? taking;
  if (![taking, ...guarded, releasing ?? taking].every(startsLine)) withhold('its statements share a line');
  const { newline, indent } = draft.styleOf(fileName);
  const line = newline + indentOf(taking);
  const endOf = (node: ts.Node): number => afterTrailingComments(text, node.end);
  const [start, end] = [endOf(taking), endOf(last)];
  draft.edit(fileName, start, start, `${line}try {`);

  // The release moves with the comment on its line.
  const moved = releasing && {
    start: lineStartOf(text, releasing.getStart()) - newline.length,
    end: endOf(releasing),
    comment: text.slice(releasing.end, endOf(releasing)),
  };
  const literals = guarded
    .flatMap(nodesWithin)
    .filter((node) => ts.isStringLiteralLike(node) || ts.isTemplateLiteralToken(node));
  for (const { index } of text.slice(start, end).matchAll(/\n(?=[ \t]*\S)/g)) {
    const offset = start + index + 1;
    const isText = literals.some((node) => node.getStart() < offset && offset < node.end);
    const isMoved = moved && moved.start < offset && offset <= moved.end;
    if (!isText && !isMoved) draft.edit(fileName, offset, offset, indent);
  }
  const closing = `${line}} finally {${line}${indent}${release}${moved?.comment ?? ''}${line}}`;
  if (moved && moved.start >= end) return draft.edit(fileName, moved.start, moved.end, closing);
  if (moved) draft.edit(fileName, moved.start, moved.end, '');
  draft.edit(fileName, end, end, closing);
}
