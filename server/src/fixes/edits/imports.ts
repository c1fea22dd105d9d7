import { posix } from 'node:path';
import ts from 'typescript';
import type { Workspace } from '../../workspace/workspace';
import type { TextEdit } from '../fix';
import type { Draft } from './draft';
import { pathTo } from './import-path';
import { afterTrailingComments, lineStartOf, quoted, styleOf } from './style';

export interface ImportRequest {
  /** A package's name, or the absolute path of a file. */
  from: string;
  name: string;
  local: string;
}

type Statement = ts.ImportDeclaration | ts.VariableStatement;

/** The name under which a file can use an export, importing it if need be. */
export function imported(draft: Draft, file: string, from: string, name: string): string {
  if (from === file) return name;
  return draft.once(`import ${file} ${from} ${name}`, () => {
    const known = bindingsFrom(draft.source(file), from, draft.workspace).find(
      (binding) => (binding.propertyName ?? binding.name).getText() === name,
    );
    if (known) return known.name.getText();
    const local = draft.freshName(file, name);
    draft.addImport(file, { from, name, local });
    return local;
  });
}

export function isCommonJs(source: ts.SourceFile, workspace: Workspace): boolean {
  if (!/\.(cjs|jsx?)$/.test(source.fileName) || ts.isExternalModule(source)) return false;
  return source.fileName.endsWith('.cjs') || !workspace.packageOf(source.fileName)?.isModule;
}

export function importEdits(
  source: ts.SourceFile,
  requests: ImportRequest[],
  workspace: Workspace,
): TextEdit[] {
  const { quote, semicolon, newline } = styleOf(source);
  const usesRequire = isCommonJs(source, workspace);
  const edits: TextEdit[] = [];
  const lines: string[] = [];
  for (const from of new Set(requests.map((request) => request.from))) {
    const names = requests
      .filter((request) => request.from === from)
      .map(({ name, local }) => (name === local ? name : `${name}${usesRequire ? ':' : ' as'} ${local}`))
      .sort()
      .join(', ');
    const last = bindingsFrom(source, from, workspace).at(-1);
    const specifier = quoted(
      posix.isAbsolute(from) || from.includes(':/') ? pathTo(from, source, workspace) : from,
      quote,
    );
    if (last) edits.push({ start: last.end, end: last.end, text: `, ${names}` });
    else if (usesRequire) lines.push(`const { ${names} } = require(${specifier})${semicolon}`);
    else lines.push(`import { ${names} } from ${specifier}${semicolon}`);
  }
  return lines.length > 0 ? [...edits, placeLines(source, lines.join(newline))] : edits;
}

function placeLines(source: ts.SourceFile, lines: string): TextEdit {
  const { text, statements } = source;
  const { newline } = styleOf(source);
  const isDirective = (node: ts.Node): boolean =>
    ts.isExpressionStatement(node) && ts.isStringLiteral(node.expression);
  const bodyIndex = statements.findIndex((node) => !isDirective(node) && specifierOf(node) === undefined);
  const lastOfHead = bodyIndex < 0 ? statements.at(-1) : statements[bodyIndex - 1];
  if (lastOfHead) {
    const offset = afterTrailingComments(text, lastOfHead.end);
    return { start: offset, end: offset, text: newline.repeat(isDirective(lastOfHead) ? 2 : 1) + lines };
  }
  const offset = startWithComments(statements[0] ?? source);
  return { start: offset, end: offset, text: lines + newline + newline };
}

/** Where a statement starts, with the comments that are about it and without those about the whole file. */
export function startWithComments(statement: ts.Node): number {
  const { text } = statement.getSourceFile();
  let start = statement.getStart();
  for (const { pos, end } of ts.getLeadingCommentRanges(text, statement.pos)?.toReversed() ?? []) {
    const isAboutFile = /^\/\/\/|@ts-(no)?check|@license|@jsx|eslint-disable\s|-ignore-file/.test(
      text.slice(pos, end),
    );
    if (isAboutFile || /\n\s*\n/.test(text.slice(end, start))) break;
    start = pos;
  }
  return text.slice(lineStartOf(text, start), start).trim() === '' ? start : statement.getStart();
}

function specifierOf(statement: ts.Node): string | undefined {
  if (ts.isImportDeclaration(statement)) return (statement.moduleSpecifier as ts.StringLiteral).text;
  if (!ts.isVariableStatement(statement) && !ts.isImportEqualsDeclaration(statement)) return undefined;
  return /^[^=]+=\s*require\(['"]([^'"]+)['"]\);?$/.exec(statement.getText())?.[1];
}

function bindingsFrom(
  source: ts.SourceFile,
  from: string,
  workspace: Workspace,
): (ts.ImportSpecifier | ts.BindingElement)[] {
  const leadsThere = (statement: ts.Node): statement is Statement => {
    const specifier = ts.isImportEqualsDeclaration(statement) ? undefined : specifierOf(statement);
    const target = specifier === undefined ? undefined : workspace.resolve(specifier, source.fileName);
    return specifier === from || (target?.kind === 'file' && target.file === from);
  };
  return source.statements
    .filter(leadsThere)
    .flatMap((statement): (ts.ImportSpecifier | ts.BindingElement)[] => {
      if (ts.isVariableStatement(statement)) {
        const pattern = statement.declarationList.declarations[0]?.name;
        return pattern && ts.isObjectBindingPattern(pattern) ? [...pattern.elements] : [];
      }
      const bindings = statement.importClause?.namedBindings;
      const named = bindings && ts.isNamedImports(bindings) ? [...bindings.elements] : [];
      return named.filter((each) => !ts.isTypeOnlyImportDeclaration(each));
    });
}
