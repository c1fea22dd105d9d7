import ts from 'typescript';
import type { CallNode } from '../../syntax/nodes';
import type { Draft } from './draft';
import { afterTrailingComments, indentOf, startsLine } from './style';

/** Adds items to the end of a comma-separated list that has some, laid out like the last of them. */
function appendItems(draft: Draft, list: ts.NodeArray<ts.Node>, last: ts.Node, items: string[]): void {
  if (!startsLine(last)) return draft.insertAfter(last, `, ${items.join(', ')}`);
  const { fileName, text } = last.getSourceFile();
  const lineBreak = draft.styleOf(fileName).newline + indentOf(last);
  if (!list.hasTrailingComma) draft.insertAfter(last, ',');
  const offset = afterTrailingComments(text, list.end);
  const lines = items.map((item) => lineBreak + item).join(',');
  draft.edit(fileName, offset, offset, list.hasTrailingComma ? `${lines},` : lines);
}

function insertItemsBefore(draft: Draft, next: ts.Node, items: string[]): void {
  const { fileName, text } = next.getSourceFile();
  const gap = startsLine(next) ? draft.styleOf(fileName).newline + indentOf(next) : ' ';
  // A comment above an item stays with it.
  const comment = startsLine(next) ? ts.getLeadingCommentRanges(text, next.pos)?.[0] : undefined;
  const offset = comment?.pos ?? next.getStart();
  draft.edit(fileName, offset, offset, items.map((item) => `${item},${gap}`).join(''));
}

export function addProperties(
  draft: Draft,
  object: ts.ObjectLiteralExpression,
  properties: string[],
  before?: ts.Node,
): void {
  if (properties.length === 0) return;
  if (before) return insertItemsBefore(draft, before, properties);
  const last = object.properties.at(-1);
  if (last) return appendItems(draft, object.properties, last, properties);
  const inside = object.getStart() + 1;
  const padding = object.end === inside + 1 ? ' ' : '';
  draft.edit(object.getSourceFile().fileName, inside, inside, ` ${properties.join(', ')}${padding}`);
}

/** Adds arguments at an index, which is at most the number that the call has. */
export function addArguments(draft: Draft, call: CallNode, index: number, added: string[]): void {
  const list = call.arguments;
  if (!list) return draft.insertAfter(call, `(${added.join(', ')})`);
  const [next, last] = [list[index], list.at(-1)];
  if (next) insertItemsBefore(draft, next, added);
  else if (last) appendItems(draft, list, last, added);
  else draft.edit(call.getSourceFile().fileName, list.pos, list.pos, added.join(', '));
}

/** Removes a property with its comma, and with its line if it has that to itself. Comments stay. */
export function removeProperty(draft: Draft, property: ts.ObjectLiteralElementLike): void {
  const { fileName, text } = property.getSourceFile();
  const start = property.getStart();
  if (/^{\s*,?\s*}$/.test(property.parent.getText().replace(property.getText(), ''))) {
    return draft.replace(property.parent, '{}');
  }
  const end = property.end + (/^\s*,[ \t]*/.exec(text.slice(property.end))?.[0].length ?? 0);
  const lineEnd = startsLine(property) ? /^\r?\n/.exec(text.slice(end))?.[0] : undefined;
  if (lineEnd) return draft.edit(fileName, start - indentOf(property).length, end + lineEnd.length, '');
  const isLastInLine = end === property.end && text.slice(start - 2, start) === ', ';
  draft.edit(fileName, isLastInLine ? start - 2 : start, end, '');
}
