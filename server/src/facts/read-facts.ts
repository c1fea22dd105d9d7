import ts from 'typescript';
import { keyOf, unwrap } from '../syntax/nodes';
import { scopeOf } from '../syntax/scopes';
import { exportSymbol, WHOLE_MODULE, type FileFacts, type Link, type Summary } from './file-facts';
import { mayCarryCode, summarise, type FileNotes } from './summarise';

export function readFacts(source: ts.SourceFile): FileFacts {
  const { values, types } = scopeOf(source);
  const notes: FileNotes = {
    isTopLevel: (name) => values.has(name) || types.has(name),
    isVariable(name) {
      const declaration = values.get(name);
      if (!declaration || !ts.isVariableDeclaration(declaration)) return false;
      const { initializer } = declaration;
      return !initializer || ts.isObjectLiteralExpression(unwrap(initializer)) || mayCarryCode(initializer);
    },
    imports: new Map(),
    names: new Set(),
    heritage: new Set(),
    defaultNames: [],
  };
  const links: Link[] = [];
  const stars: string[] = [];
  const summaries: Summary[] = [];
  source.statements.forEach((statement, id) => {
    const specifier = specifierOf(statement);
    if (specifier !== undefined) {
      notes.imports.set(specifier, notes.imports.get(specifier) !== false && isTypeOnly(statement));
      if (ts.isExportDeclaration(statement) && !statement.exportClause) stars.push(specifier);
      links.push(...linksOf(statement, specifier, notes));
    } else if (ts.isExportDeclaration(statement)) summaries.push(...localExports(statement, id, notes));
    else summaries.push(summarise(statement, id, notes));
  });
  return {
    imports: Array.from(notes.imports, ([specifier, isTypeOnly]) => ({ specifier, isTypeOnly })),
    links,
    stars,
    summaries,
    names: [...notes.names],
    heritage: [...notes.heritage],
    defaultNames: notes.defaultNames,
    isServerOnly: notes.imports.has('server-only') || source.statements.some(saysUseServer),
    namesSeawall: source.text.includes('seawall'),
  };
}

function specifierOf(statement: ts.Statement): string | undefined {
  if (ts.isImportDeclaration(statement) || ts.isExportDeclaration(statement))
    return keyOf(statement.moduleSpecifier);
  return ts.isImportEqualsDeclaration(statement) && ts.isExternalModuleReference(statement.moduleReference)
    ? keyOf(statement.moduleReference.expression)
    : undefined;
}

function isTypeOnly(statement: ts.Statement): boolean {
  const allTypes = (list: ts.Node | undefined): boolean =>
    list !== undefined &&
    (ts.isNamedImports(list) || ts.isNamedExports(list)) &&
    list.elements.length > 0 &&
    list.elements.every((element) => element.isTypeOnly);
  if (ts.isExportDeclaration(statement)) return statement.isTypeOnly || allTypes(statement.exportClause);
  const clause = ts.isImportDeclaration(statement) ? statement.importClause : undefined;
  if (!clause) return false;
  return (
    clause.phaseModifier === ts.SyntaxKind.TypeKeyword || (!clause.name && allTypes(clause.namedBindings))
  );
}

function linksOf(statement: ts.Statement, specifier: string, notes: FileNotes): Link[] {
  const clause = ts.isImportDeclaration(statement) ? statement.importClause : undefined;
  const isExport = ts.isExportDeclaration(statement);
  const link = (name: string, imported: string): Link => {
    const isDefault = imported === 'default';
    if (isDefault) notes.defaultNames.push({ specifier, name });
    notes.names.add(isDefault || imported === WHOLE_MODULE ? name : imported);
    return { symbol: isExport ? exportSymbol(name) : name, specifier, imported };
  };
  if (ts.isImportEqualsDeclaration(statement)) return [link(statement.name.text, WHOLE_MODULE)];
  const links = clause?.name ? [link(clause.name.text, 'default')] : [];
  const list = isExport ? statement.exportClause : clause?.namedBindings;
  if (!list) return links;
  if (ts.isNamespaceImport(list) || ts.isNamespaceExport(list))
    return [...links, link(list.name.text, WHOLE_MODULE)];
  return [
    ...links,
    ...list.elements.map(({ name, propertyName }) => link(name.text, (propertyName ?? name).text)),
  ];
}

/** `export { a as b }` is a statement that defines `b` by mentioning `a`. */
function localExports({ exportClause }: ts.ExportDeclaration, id: number, notes: FileNotes): Summary[] {
  if (!exportClause || !ts.isNamedExports(exportClause)) return [];
  return exportClause.elements.map(({ name, propertyName }) => {
    if (propertyName) notes.names.add(propertyName.text);
    const local = [(propertyName ?? name).text];
    return {
      id,
      defines: [exportSymbol(name.text)],
      mentions: local,
      loads: [],
      bases: local,
      handsTo: local,
      methods: [],
      usesGlobalClient: false,
      usesParameter: false,
      isInjected: false,
    };
  });
}

function saysUseServer(statement: ts.Statement): boolean {
  return (
    ts.isExpressionStatement(statement) &&
    ts.isStringLiteral(statement.expression) &&
    statement.expression.text === 'use server'
  );
}
