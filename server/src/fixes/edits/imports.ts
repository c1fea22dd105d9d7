import { posix } from 'node:path';
import ts from 'typescript';
import { perNode } from '../../syntax/per-node';
import type { Workspace } from '../../workspace/workspace';
import type { TextEdit } from '../fix';
import type { Draft } from './draft';
import { compareNames, firstAfter, anchorAmong, type ImportAnchor } from './import-order';
import { pathTo } from './import-path';
import { afterTrailingComments, indentOf, lineStartOf, quoted, startsLine, styleOf } from './style';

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
  const body = source.statements.find((each) => !isInHead(each));
  const head = source.statements.filter(({ pos }) => !body || pos < body.pos);
  const imports = head.flatMap((statement) => {
    const specifier = specifierOf(statement);
    return specifier === undefined ? [] : { statement, specifier };
  });
  const modules = [...new Set(requests.map(({ from }) => from))].map((from) => {
    const isOwn = posix.isAbsolute(from) || from.includes(':/');
    return { from, isOwn, specifier: isOwn ? pathTo(from, source, workspace) : from };
  });

  const edits: TextEdit[] = [];
  const firstLines: string[] = [];
  for (const { from, isOwn, specifier } of modules.sort((one, other) =>
    compareNames(one.specifier, other.specifier),
  )) {
    const names = requests
      .filter((request) => request.from === from)
      .map(({ name, local }) => (name === local ? name : `${name}${usesRequire ? ':' : ' as'} ${local}`))
      .sort(compareNames);
    const bindings = bindingsFrom(source, from, workspace);
    const [list, path] = [`{ ${names.join(', ')} }`, quoted(specifier, quote)];
    const line =
      (usesRequire ? `const ${list} = require(${path})` : `import ${list} from ${path}`) + semicolon;
    const place = anchorAmong(imports, specifier, isOwn, workspace);
    if (bindings.length > 0) edits.push(...names.flatMap((name) => nameAmong(bindings, name)));
    else if (place) edits.push(lineAt(place, line));
    else firstLines.push(line);
  }
  if (firstLines.length === 0) return edits;
  const directive = head.at(-1);
  const place: ImportAnchor = directive
    ? { side: 'after', statement: directive, isApart: true }
    : { side: 'before', statement: source.statements[0] ?? source, isApart: true };
  return [...edits, lineAt(place, firstLines.join(newline))];
}

/** A directive such as `'use strict'`, or an import. */
export function isInHead(statement: ts.Node): boolean {
  const isDirective = ts.isExpressionStatement(statement) && ts.isStringLiteral(statement.expression);
  return isDirective || specifierOf(statement) !== undefined;
}

function nameAmong(bindings: ts.Node[], name: string): TextEdit[] {
  const list = bindings.filter(({ parent }) => parent === bindings.at(-1)?.parent);
  const next = firstAfter(name, list, (each) => each.getText());
  return (next ? [next] : list.slice(-1)).map((beside) => {
    const gap = startsLine(beside) ? `,${styleOf(beside.getSourceFile()).newline}${indentOf(beside)}` : ', ';
    return next ? insertion(next.getStart(), name + gap) : insertion(beside.end, gap + name);
  });
}

function lineAt({ side, statement, isApart }: ImportAnchor, line: string): TextEdit {
  const source = statement.getSourceFile();
  const gap = styleOf(source).newline.repeat(isApart ? 2 : 1);
  if (side === 'after') return insertion(afterTrailingComments(source.text, statement.end), gap + line);
  // A comment that opens a file is about the file, unless it is a directive for the next line.
  const isBelowHeader =
    statement.pos === 0 &&
    isInHead(statement) &&
    !/@ts-(ignore|expect)|-next-line|-ignore\b/.test(statement.getFullText());
  return insertion(isBelowHeader ? statement.getStart() : startWithComments(statement), line + gap);
}

function insertion(offset: number, text: string): TextEdit {
  return { start: offset, end: offset, text };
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

const importsIn = perNode(({ statements }: ts.SourceFile) =>
  statements.filter((statement) => specifierOf(statement) !== undefined),
);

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
  return importsIn(source)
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
