import ts from 'typescript';
import { isEverydayCall } from '../../syntax/call-shapes';
import { writtenTypeOf } from '../../syntax/jsdoc-types';
import { keyOf, isFunction, callTaking } from '../../syntax/nodes';
import { valuesOfType } from './declared-types';
import { evaluate } from './evaluate';
import type { Frame } from './frames';
import { member } from './members';
import { parametersOf, positionOf } from './parameters';
import { type Parameter, ofKind, type Values, unionOver } from './value';

/** As it is written or, for a function that is given where a type is expected, as that type has it. */
export function typeOfParameter({ node, frame }: Parameter): ts.TypeNode | undefined {
  const written = writtenTypeOf(node);
  if (written || node.dotDotDotToken || !frame.closure) return written;
  const signatures = ofKind(expectedOf(node.parent, frame.closure), 'unknown').flatMap(
    ({ signature }) => signature ?? [],
  );
  return signatures.map((each) => parametersOf(each)[positionOf(node)]?.type).find(Boolean);
}

/** What the code around a function or an object literal declares it to be. */
function expectedOf(node: ts.Node, frame: Frame): Values {
  const { parent } = node;
  const declared = (type: ts.TypeNode | undefined): Values => (type ? valuesOfType(type, frame) : []);
  if (ts.isMethodDeclaration(node) || ts.isPropertyAssignment(node)) {
    const name = keyOf(node.name);
    return name && ts.isObjectLiteralExpression(parent) ? member(expectedOf(parent, frame), name) : [];
  }
  if (!ts.isExpression(node)) return [];
  if (ts.isPropertyAssignment(parent) || ts.isParenthesizedExpression(parent))
    return expectedOf(parent, frame);
  if (ts.isSatisfiesExpression(parent) || ts.isAsExpression(parent)) return declared(parent.type);
  if (ts.isVariableDeclaration(parent) || ts.isPropertyDeclaration(parent)) return declared(parent.type);
  if (ts.isReturnStatement(parent) || ts.isArrowFunction(parent))
    return isFunction(frame.owner) ? declared(frame.owner.type) : [];
  const taking = callTaking(node);
  if (!taking || isEverydayCall(taking.call)) return [];
  return unionOver(ofKind(evaluate(taking.call.expression, frame), 'function'), (callee) =>
    declared(parametersOf(callee.node)[taking.index]?.type),
  );
}
