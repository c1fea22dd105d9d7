import ts from 'typescript';
import { isOwner } from '../../syntax/nodes';
import type { Draft } from './draft';
import { isInHead, startWithComments } from './imports';
import { afterTrailingComments, indentOf, startsLine } from './style';

/** The statement of a block or file that holds a node, within the node's own function. */
export function statementAround(node: ts.Node): ts.Statement | undefined {
  for (let child = node; child.parent; child = child.parent) {
    const { parent } = child;
    if (ts.isBlock(parent) || ts.isSourceFile(parent)) return child as ts.Statement;
    if (ts.isCaseOrDefaultClause(parent) && ts.isStatement(child)) return child;
    if (isOwner(parent)) return undefined;
  }
  return undefined;
}

/** `code` has no semicolon. */
export function insertStatementAfter(draft: Draft, statement: ts.Node, code: string): void {
  const { fileName, text } = statement.getSourceFile();
  const { newline, semicolon } = draft.styleOf(fileName);
  const isClosed = text[statement.end - 1] === ';';
  const offset = afterTrailingComments(text, statement.end);
  if (startsLine(statement))
    draft.edit(fileName, offset, offset, newline + indentOf(statement) + code + semicolon);
  else draft.insertAfter(statement, `${isClosed ? '' : ';'} ${code};`);
}

/** Goes above the statement's comments, which may be directives about it. `code` has no semicolon. */
export function insertStatementBefore(draft: Draft, statement: ts.Node, code: string): void {
  const { fileName } = statement.getSourceFile();
  const { newline, semicolon } = draft.styleOf(fileName);
  if (!startsLine(statement)) return draft.insertBefore(statement, `${code}; `);
  const offset = startWithComments(statement);
  const end = /^[([`]/.test(statement.getText()) ? ';' : semicolon;
  draft.edit(fileName, offset, offset, code + end + newline + indentOf(statement));
}

/** Adds top-level code, already in the file's style, ahead of all the code that could use it. */
export function insertBelowImports(draft: Draft, file: string, code: string): void {
  const first = draft.source(file).statements.find((statement) => !isInHead(statement));
  if (!first) return draft.append(file, code);
  const { newline } = draft.styleOf(file);
  const offset = startWithComments(first);
  const isBelowCode = first.pos > 0 && !/\n\s*\n/.test(first.getSourceFile().text.slice(first.pos, offset));
  draft.edit(file, offset, offset, (isBelowCode ? newline : '') + code + newline + newline);
}
