import ts from 'typescript';
import { contains, isFunction } from './nodes';

/** The nodes that run when an expression does, outermost first. */
export function evaluatedIn(node: ts.Node): ts.Node[] {
  const children: ts.Node[] = [];
  const isLater = isFunction(node) || ts.isClassLike(node) || ts.isTypeNode(node);
  if (!isLater) ts.forEachChild(node, (child) => void children.push(child));
  return [node, ...children.flatMap(evaluatedIn)];
}

export function outermost(nodes: ts.Node[]): ts.Node[] {
  return [...new Set(nodes)].filter(
    (node) => !nodes.some((other) => other !== node && contains(other, node)),
  );
}
