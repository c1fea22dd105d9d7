import ts from 'typescript';
import { hasModifier } from '../syntax/nodes';
import { classValueOf } from '../values/classes';
import type { Frame } from '../values/frames';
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
  const uses = new FunctionFlow(resolveCallees).usesOfClass(classValueOf(owner.parent, closure));
  return uses.every((use) => use.kind !== 'called' || !use.call.frame.closure);
}
