import ts from 'typescript';
import { hasModifier } from '../../syntax/nodes';
import { classValueOf } from '../values/classes';
import type { Frame } from '../values/frames';
import type { Invocation } from '../values/value';
import { FunctionFlow } from './function-flow';
import { resolveCallees } from './resolve';

/** Whether code in this frame runs once: as a module loads, or as an object that lives as long is built. */
export function runsOnce(frame: Frame): boolean {
  const { owner, closure, call, self } = frame;
  if (call) return runsOnce(call.frame);
  if (!closure || hasModifier(owner, ts.SyntaxKind.StaticKeyword))
    return !closure || ts.isPropertyDeclaration(owner);
  if (!ts.isConstructorDeclaration(owner) && !ts.isPropertyDeclaration(owner)) return false;
  if (self?.kind === 'instance' && self.made) return runsOnce(self.made.frame);
  // A class that nothing constructs is left to a container, which keeps one instance.
  return constructionsOf(owner.parent, closure).every(({ frame }) => !frame.closure);
}

/** Whether all callers meet the same run of this frame, and not each one of their own. */
export function isOnlyRun(frame: Frame): boolean {
  const { owner, closure, call, self } = frame;
  if (!runsOnce(frame)) return false;
  if (call || !closure || (self?.kind === 'instance' && self.made) || !ts.isClassLike(owner.parent))
    return true;
  return constructionsOf(owner.parent, closure).length <= 1;
}

export function constructionsOf(node: ts.ClassLikeDeclaration, closure: Frame): Invocation[] {
  const uses = new FunctionFlow(resolveCallees).usesOfClass(classValueOf(node, closure));
  return uses.flatMap((use) => (use.kind === 'called' ? [use.call] : []));
}
