import ts from 'typescript';
import type { Project } from '../project';
import { exportsOf } from '../../syntax/module-exports';
import { keyOf } from '../../syntax/nodes';
import { declarationOf, scopeOf, typeDeclarationOf } from '../../syntax/scopes';
import { query, recursiveQuery } from '../query';
import { declaredTypeOf } from './declared-types';
import { evaluate } from './evaluate';
import { moduleFrame, type Frame } from './frames';
import { member } from './members';
import { UNKNOWN, union, unionOver, WHEN_CUT, type Values } from './value';
import { valueOfDeclaration } from './variables';

/** The root of everything that comes from a package, or from an import that leads nowhere. */
export const externalModule = query((project: Project, module: string): Values => [
  { kind: 'external', module, path: '', next: new Map() },
]);

export const moduleValue = query((project: Project, source: ts.SourceFile): Values => [
  { kind: 'module', node: source, frame: moduleFrame(project, source) },
]);

/** What `import * as` or `require` gives. */
export function importModule(specifier: string | undefined, { project, owner }: Frame): Values {
  if (specifier === undefined) return UNKNOWN;
  const resolution = project.workspace.resolve(specifier, owner.getSourceFile().fileName);
  if (resolution.kind === 'asset') return UNKNOWN;
  if (resolution.kind === 'missing') return externalModule(project, specifier);
  if (resolution.kind === 'package') {
    return externalModule(project, [resolution.name, resolution.subpath].filter(Boolean).join('/'));
  }
  const source = project.workspace.syntax(resolution.file);
  return source ? moduleValue(project, source) : externalModule(project, specifier);
}

export function requireModule(specifier: string | undefined, frame: Frame): Values {
  return unionOver(importModule(specifier, frame), (value) => {
    if (value.kind !== 'module' || !ts.isSourceFile(value.node)) return [value];
    const { whole, named } = exportsOf(value.node);
    const replaced = unionOver(whole, (expression) => evaluate(expression, value.frame));
    return whole.length === 0 || named.size > 0 ? [...replaced, value] : replaced;
  });
}

export function valueOfImport(declaration: ts.Node, frame: Frame): Values {
  if (ts.isImportEqualsDeclaration(declaration)) {
    const reference = declaration.moduleReference;
    return ts.isExternalModuleReference(reference)
      ? requireModule(keyOf(reference.expression), frame)
      : UNKNOWN;
  }
  const statement = ts.findAncestor(
    declaration,
    (node) => ts.isImportDeclaration(node) || ts.isExportDeclaration(node) || ts.isJSDocImportTag(node),
  );
  const module = importModule(keyOf(statement?.moduleSpecifier), frame);
  if (ts.isImportClause(declaration)) return member(module, 'default');
  const isNamed = ts.isImportSpecifier(declaration) || ts.isExportSpecifier(declaration);
  return isNamed ? member(module, (declaration.propertyName ?? declaration.name).text) : module;
}

/** An exported interface or type alias gives a value of that type, as there is nothing else it could mean. */
export function exportNamed(module: ts.SourceFile | ts.ModuleBlock, name: string, frame: Frame): Values {
  if (ts.isModuleBlock(module)) {
    const { values, types } = scopeOf(module);
    const declaration = values.get(name) ?? types.get(name);
    return declaration ? valueOfExport(declaration, frame) : UNKNOWN;
  }
  const values = findExport(frame.project, module, name);
  if (values.length > 0) return values;
  if (name === 'default') return moduleValue(frame.project, module);
  const reexported = exportsOf(module).stars.flatMap((specifier) => importModule(specifier, frame));
  const packages = reexported.filter((value) => value.kind === 'external');
  return packages.length > 0 ? member(packages, name) : UNKNOWN;
}

const findExport = recursiveQuery(
  WHEN_CUT,
  (project: Project, source: ts.SourceFile, name: string): Values => {
    const frame = moduleFrame(project, source);
    const { named, whole, stars } = exportsOf(source);
    const nodes = named.get(name);
    if (nodes) return unionOver(nodes, (node) => valueOfExport(node, frame));
    const replaced = unionOver(whole, (expression) => evaluate(expression, frame));
    if (replaced.length > 0) return name === 'default' ? replaced : member(replaced, name);
    return name === 'default' ? [] : findInStars(stars, name, frame);
  },
);

function findInStars(stars: string[], name: string, { project, owner }: Frame): Values {
  for (const specifier of stars) {
    const resolution = project.workspace.resolve(specifier, owner.getSourceFile().fileName);
    if (resolution.kind !== 'file') continue;
    // An index file can lead to hundreds of others; most need no parsing to be ruled out.
    if (!project.mayExport(resolution.file, name)) continue;
    const source = project.workspace.syntax(resolution.file);
    const values = source ? findExport(project, source, name) : [];
    if (values.length > 0) return values;
  }
  return [];
}

function valueOfExport(node: ts.Node, frame: Frame): Values {
  if (ts.isNamespaceExport(node)) return valueOfImport(node, frame);
  if (ts.isExportSpecifier(node)) {
    const local = node.propertyName ?? node.name;
    if (node.parent.parent.moduleSpecifier || !ts.isIdentifier(local)) return valueOfImport(node, frame);
    const declarations = new Set([declarationOf(local), typeDeclarationOf(local)]);
    return union(...[...declarations].map((each) => (each ? valueOfExport(each, frame) : [])));
  }
  if (ts.isInterfaceDeclaration(node) || ts.isTypeAliasDeclaration(node)) return declaredTypeOf(node, frame);
  return ts.isExpression(node) ? evaluate(node, frame) : valueOfDeclaration(node as ts.Declaration, frame);
}
