import ts from 'typescript';
import { append } from '../../collections';
import type { Project } from '../project';
import { identifiersNamed } from '../../syntax/file-index';
import { keyOf } from '../../syntax/nodes';
import { recursiveQuery } from '../query';
import { classValueOf } from './classes';
import { valuesOfType } from './declared-types';
import { moduleFrame, type Frame } from './frames';
import type { ClassValue } from './value';

const NO_CLASSES = { byCycle: [] as ClassValue[], byLimit: [] as ClassValue[] };

/** The classes that extend or implement a class or interface, directly or not. */
export function descendantsOf(
  node: ts.ClassLikeDeclaration | ts.InterfaceDeclaration,
  from: Frame,
): ClassValue[] {
  return descendantsIn(from.project, node);
}

const descendantsIn = recursiveQuery(
  NO_CLASSES,
  (project: Project, node: ts.ClassLikeDeclaration | ts.InterfaceDeclaration): ClassValue[] => {
    const name = keyOf(node.name);
    if (!name) return [];
    const children = heirsByName(project, name).get(node) ?? [];
    const found = children.flatMap(({ child, frame }) => [
      ...(ts.isClassLike(child) ? [classValueOf(child, frame)] : []),
      ...(ts.isClassLike(child) || ts.isInterfaceDeclaration(child) ? descendantsOf(child, frame) : []),
    ]);
    return [...new Set(found)];
  },
);

interface Heir {
  child: ts.Node;
  frame: Frame;
}

const NO_HEIRS = { byCycle: new Map<ts.Node, Heir[]>(), byLimit: new Map<ts.Node, Heir[]>() };

/** The direct heirs of every class and interface of one name, which many may share. */
const heirsByName = recursiveQuery(NO_HEIRS, (project: Project, name: string): Map<ts.Node, Heir[]> => {
  const heirs = new Map<ts.Node, Heir[]>();
  for (const source of project.sourcesInheritingFrom(name)) {
    const frame = moduleFrame(project, source);
    for (const identifier of identifiersNamed(source, name)) {
      const type = ts.findAncestor(identifier, (each) =>
        ts.isStatement(each) ? 'quit' : ts.isHeritageClause(each.parent),
      );
      if (!type || !ts.isExpressionWithTypeArguments(type)) continue;
      for (const value of valuesOfType(type, frame)) {
        const base = value.kind === 'instance' ? value.of.node : value.kind === 'shape' && value.node;
        if (base) append(heirs, base, { child: type.parent.parent, frame });
      }
    }
  }
  return heirs;
});
