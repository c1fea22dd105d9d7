import {
  applyEdits,
  findNodeAtLocation,
  parseTree,
  stripComments,
  type JSONPath,
  type Node,
} from 'jsonc-parser';

/**
 * Adds an item, given as one line of JSON, to the end of the list at a path, which is made if its object lacks it.
 * Unlike the parser's own `modify`, it lays out no line again and leaves each comment with its item.
 */
export function withItem(text: string, path: JSONPath, item: string): string {
  const newline = text.includes('\r\n') ? '\r\n' : '\n';
  const root = parseTree(text, [], { allowTrailingComma: true });
  if (!root) return withItem(`${text.replace(/\S$/, `$&${newline}`)}{${newline}}${newline}`, path, item);
  const list = findNodeAtLocation(root, path);
  if (list) return appended(text, list, item, newline);
  const holder = findNodeAtLocation(root, path.slice(0, -1)) ?? root;
  const isOpen = item.startsWith('{') && !isOnOneLine(text, holder);
  const indent = isOpen ? newline + indentWithin(text, holder) : '';
  return withItem(appended(text, holder, `${JSON.stringify(path.at(-1))}: [${indent}]`, newline), path, item);
}

function appended(text: string, container: Node, item: string, newline: string): string {
  const last = container.children?.at(-1);
  const afterLast = last ? last.offset + last.length : container.offset + 1;
  const close = container.offset + container.length - 1;
  const insert = (offset: number, content: string): { offset: number; length: 0; content: string } => ({
    offset,
    length: 0,
    content,
  });
  const tail = text.slice(afterLast, close);
  const closingLine = /\r?\n[ \t]*$/.exec(tail);
  if (!closingLine) return applyEdits(text, [insert(afterLast, last ? `, ${item}` : item)]);
  const hasTrailingComma = stripComments(tail).includes(',');
  const line = `${newline}${indentWithin(text, container)}${item}${hasTrailingComma ? ',' : ''}`;
  const withLine = applyEdits(text, [insert(afterLast + closingLine.index, line)]);
  return last && !hasTrailingComma ? applyEdits(withLine, [insert(afterLast, ',')]) : withLine;
}

function isOnOneLine(text: string, { offset, length }: Node): boolean {
  return !text.slice(offset, offset + length).includes('\n');
}

function indentWithin(text: string, container: Node): string {
  const indentAt = (offset: number): string =>
    /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1))?.[0] ?? '';
  const last = container.children?.at(-1);
  const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  return (last && indentAt(last.offset)) || indentAt(container.offset) + step;
}
