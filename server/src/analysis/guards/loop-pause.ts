import ts from 'typescript';
import { calleeName, nodesWithin, unwrap } from '../../syntax/nodes';
import { declarationOf } from '../../syntax/scopes';
import { numberFrom } from '../graph/value-reader';
import { evaluate } from '../values/evaluate';
import type { Frame } from '../values/frames';

const SLEEPS = /^(setTimeout|sleep|delay|wait|pause)$/;

/** The time that a loop sleeps in each round, where it has one sleep and that never changes. */
export function steadyPauseIn(loop: ts.IterationStatement, frame: Frame): number | undefined {
  const [sleep, another] = nodesWithin(loop.statement)
    .filter(ts.isCallExpression)
    .filter(
      (call) =>
        SLEEPS.test(calleeName(call) ?? '') &&
        ts.findAncestor(call, (each) => (each === loop ? 'quit' : ts.isAwaitExpression(each))),
    );
  const delay = another ? undefined : sleep?.arguments.at(-1);
  return delay && isFixed(unwrap(delay)) ? numberFrom(evaluate(delay, frame)) : undefined;
}

function isFixed(node: ts.Expression): boolean {
  const declaration = ts.isIdentifier(node) && declarationOf(node);
  if (!declaration) return ts.isNumericLiteral(node);
  const isConstant = ts.isVariableDeclaration(declaration) && declaration.parent.flags & ts.NodeFlags.Const;
  return !!isConstant && !!declaration.initializer && ts.isNumericLiteral(declaration.initializer);
}
