import ts from 'typescript';
import { hasModifier, keyOf } from '../../syntax/nodes';
import { query } from '../query';
import { classValueOf } from '../values/classes';
import type { Frame } from '../values/frames';
import type { ClassValue, ProgramPoint } from '../values/value';
import { ContainerFlow, type StoredUse } from './container-flow';
import type { Layer, Layers } from './container-layers';
import { FunctionFlow } from './function-flow';
import { flowOf, resolveCallees } from './resolve';

/** Where a function goes by way of a registry or a pipeline, alone or, if nothing names it, with its object. */
export function storedUsesOf(frame: Frame): StoredUse[] {
  const { uses, stores } = flowOf(frame);
  const starts = stores.map((point): ProgramPoint & { layers: Layers } => ({ ...point, layers: [] }));
  const { owner, closure } = frame;
  const name = ts.isMethodDeclaration(owner) ? keyOf(owner.name) : undefined;
  if (name !== undefined && uses.length === 0 && closure && ts.isClassLike(owner.parent)) {
    const method: Layer = { kind: 'object', keys: [name] };
    const { made, stored } = placesOf(closure, classValueOf(owner.parent, closure));
    const isStatic = hasModifier(owner, ts.SyntaxKind.StaticKeyword);
    const inClass: Layers = isStatic ? [method] : [{ kind: 'class' }, method];
    starts.push(...stored.map((point) => ({ ...point, layers: inClass })));
    if (!isStatic) starts.push(...made.map((point) => ({ ...point, layers: [method] })));
  }
  return starts.length > 0 ? new ContainerFlow().usesFrom(starts) : [];
}

/** Where a class is constructed, and where it is put into a container. */
const placesOf = query((_: Frame, of: ClassValue): { made: ProgramPoint[]; stored: ProgramPoint[] } => {
  const flow = new FunctionFlow(resolveCallees);
  const calls = flow.usesOfClass(of).flatMap((use) => (use.kind === 'called' ? [use.call] : []));
  return { made: calls.filter(({ node }) => ts.isNewExpression(node)), stored: flow.stores };
});
