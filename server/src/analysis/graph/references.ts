import ts from 'typescript';
import { append } from '../../collections';
import type { Project } from '../project';
import { accessesNamed, identifiersNamed } from '../../syntax/file-index';
import { isUsedAsData } from '../../syntax/call-shapes';
import { assignmentTo } from '../../syntax/nodes';
import { referencesTo } from '../../syntax/scopes';
import { query } from '../query';
import { asDeclared } from '../values/declared-types';
import { evaluate } from '../values/evaluate';
import { moduleFrame, openPoint } from '../values/frames';
import { exportNamed } from '../values/modules';
import { madeBy, unmutated, type ProgramPoint, type Value, type Values } from '../values/value';

/** How far to go in working out what a parameter holds. */
export type Resolver = (values: Values) => Values;

/** The node that makes a value, which is the same in every frame. */
export function originOf(value: Value): ts.Node | undefined {
  if (value.kind === 'function' || value.kind === 'class' || value.kind === 'object') return value.node;
  return value.kind === 'instance' ? value.made?.node : madeBy(value)?.node;
}

/** Every `something.name` in the project, for finding what is done to a value wherever it goes. */
export function accessesInProject(
  project: Project,
  name: string,
  pattern?: RegExp,
): ProgramPoint<ts.PropertyAccessExpression>[] {
  return project
    .sourcesUsing(name, pattern)
    .flatMap((source) => accessesNamed(source, name).map((node) => openPoint(project, node)));
}

/** Every `something.name` in the project, by the calls that made the something or any of its parts. */
export const accessesByMaker = query(
  (
    project: Project,
    name: string,
    makersOf: (access: ProgramPoint<ts.PropertyAccessExpression>) => ts.Node[],
  ): Map<ts.Node, ProgramPoint<ts.PropertyAccessExpression>[]> => {
    const accesses = new Map<ts.Node, ProgramPoint<ts.PropertyAccessExpression>[]>();
    for (const access of accessesInProject(project, name, new RegExp(`\\.${name}\\b`)))
      new Set(makersOf(access)).forEach((maker) => append(accesses, maker, access));
    return accesses;
  },
);

/** The expressions in the project that go by a name, or an alias of it, and stand for one of the values. */
export function referencesByName(
  project: Project,
  name: string,
  values: Values,
  resolver: Resolver,
): ts.Expression[] {
  const names = new Set([name]);
  const origins = values.map(originOf);
  const found = new Set<ts.Expression>();
  for (const each of names) {
    const { byOrigin, aliases } = mentionsOf(project, each, resolver);
    origins.forEach((origin) => origin && byOrigin.get(origin)?.forEach((node) => found.add(node)));
    // Following every alias of an alias by its name alone would reach most of the project.
    for (const alias of aliases)
      if (
        each === name ||
        valueOfAlias(project, alias)
          .map(originOf)
          .some((origin) => origin && origins.includes(origin))
      )
        names.add(alias.name.text);
  }
  return [...found];
}

/** The mentions of a name that lead to nothing of the project's own. */
export function untracedMentionsOf(project: Project, name: string, resolver: Resolver): ts.Expression[] {
  return mentionsOf(project, name, resolver).untraced;
}

/** Where files read an exported container. An array has no origin, so the values themselves are compared. */
export function importsOfValue(name: string, { node, frame }: ProgramPoint<ts.Expression>): ts.Expression[] {
  const { project } = frame;
  const source = node.getSourceFile();
  const names = name === 'default' ? project.defaultNamesOf(source.fileName) : [name];
  const values = unmutated(evaluate(node, frame)).filter(({ kind }) => kind !== 'nothing');
  return names
    .flatMap((each) => project.sourcesUsing(each).flatMap((other) => identifiersNamed(other, each)))
    .flatMap((identifier) =>
      isExportedVariable(identifier) ? referencesTo(identifier.parent) : expressionsNamedBy(identifier),
    )
    .filter((mention) =>
      unmutated(evaluate(mention, openPoint(project, mention).frame)).some((value) => values.includes(value)),
    );
}

function isExportedVariable(name: ts.MemberName): name is ts.Identifier & { parent: ts.VariableDeclaration } {
  const { parent } = name;
  return (
    ts.isVariableDeclaration(parent) && (ts.getCombinedModifierFlags(parent) & ts.ModifierFlags.Export) !== 0
  );
}

function valueOfAlias(project: Project, alias: ts.ExportSpecifier): Values {
  const source = alias.getSourceFile();
  return exportNamed(source, alias.name.text, moduleFrame(project, source));
}

interface Mentions {
  byOrigin: Map<ts.Node, ts.Expression[]>;
  untraced: ts.Expression[];
  /** Where it is exported under another name. */
  aliases: ts.ExportSpecifier[];
}

const mentionsOf = query((project: Project, name: string, resolver: Resolver): Mentions => {
  const mentions: Mentions = { byOrigin: new Map(), untraced: [], aliases: [] };
  for (const source of project.sourcesUsing(name)) {
    const { origins, untraced, aliases } = mentionsIn(project, resolver, name, source);
    origins.forEach(({ origin, node }) => append(mentions.byOrigin, origin, node));
    mentions.untraced.push(...untraced);
    mentions.aliases.push(...aliases);
  }
  return mentions;
});

const mentionsIn = query((project: Project, resolver: Resolver, name: string, source: ts.SourceFile) => {
  const origins: { origin: ts.Node; node: ts.Expression }[] = [];
  const untraced: ts.Expression[] = [];
  const aliases: ts.ExportSpecifier[] = [];
  for (const identifier of identifiersNamed(source, name)) {
    const { parent } = identifier;
    if (ts.isExportSpecifier(parent) && parent.propertyName === identifier) aliases.push(parent);
    for (const node of expressionsNamedBy(identifier)) {
      const values = evaluate(node, openPoint(project, node).frame);
      // Data comes from all over a project, and tracing it would find nothing that is called.
      const isData = isUsedAsData(node);
      const traced = isData ? asDeclared(values) : resolver(values);
      for (const origin of new Set(traced.map(originOf))) if (origin) origins.push({ origin, node });
      if (!isData && traced.every(({ kind }) => kind !== 'function')) untraced.push(node);
    }
  }
  return { origins, untraced, aliases };
});

function expressionsNamedBy(identifier: ts.MemberName): readonly ts.Expression[] {
  const { parent } = identifier;
  if (ts.isPropertyAccessExpression(parent) && parent.name === identifier)
    return assignmentTo(parent) ? [] : [parent];
  if (ts.isImportSpecifier(parent) || ts.isBindingElement(parent))
    return (parent.propertyName ?? parent.name) === identifier ? referencesTo(parent) : [];
  // Any other variable of this name gets its value from an expression that is followed anyway.
  const isImported =
    ts.isImportClause(parent) ||
    ts.isImportEqualsDeclaration(parent) ||
    (ts.isVariableDeclaration(parent) &&
      parent.name === identifier &&
      IMPORTS.test(parent.initializer?.getText().slice(0, 40) ?? ''));
  return isImported ? referencesTo(parent) : [];
}

const IMPORTS = /\b(require|import)\(/;
