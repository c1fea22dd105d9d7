import type ts from 'typescript';
import { withhold } from '../fix';
import { excerpt } from './known-calls';

export function lose(node: ts.Node): never {
  return withhold(`its answer cannot be followed beyond "${excerpt(node)}"`);
}

export function decides(node: ts.Node): string {
  return `its answer decides a yes or no, in "${excerpt(node)}"`;
}

export function gathers(target: ts.Node): string {
  return `${excerpt(target)} is worked out from all its items, and may be a total or a verdict`;
}

export function lasts(target: ts.Node): string {
  return `its answer is kept in ${excerpt(target)}, where other code may rely on it`;
}

export function mayAct(callee: ts.Node): string {
  return `its answer goes to ${excerpt(callee)}, which may store it or act on it`;
}
