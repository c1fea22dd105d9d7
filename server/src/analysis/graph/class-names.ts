import type ts from 'typescript';
import { keyOf } from '../../syntax/nodes';
import { anyInstanceOf, classValueOf, lineageOf } from '../values/classes';
import { pointOf, type Frame } from '../values/frames';

/** What a class extends and implements. */
export function basesOf({ heritageClauses }: ts.ClassLikeDeclaration): ts.ExpressionWithTypeArguments[] {
  return heritageClauses?.flatMap(({ types }) => types) ?? [];
}

/** The names of a class, of the classes above it and of their interfaces. */
export function namesOfClass(node: ts.ClassLikeDeclaration, from: Frame): string[] {
  const { layers } = lineageOf(anyInstanceOf(classValueOf(node, pointOf(node, from).frame)));
  const names = layers.flatMap(({ of }) => [
    of.node.name,
    ...basesOf(of.node).map(({ expression }) => expression),
  ]);
  return names.flatMap((name) => keyOf(name) ?? []);
}
