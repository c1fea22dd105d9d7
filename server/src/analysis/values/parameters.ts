import ts from 'typescript';
import { writtenTypeOf } from '../../syntax/jsdoc-types';
import { keyOf } from '../../syntax/nodes';
import { withDeclaredType } from './declared-types';
import { argumentOf, evaluate } from './evaluate';
import type { Frame } from './frames';
import { withDefault } from './operators';
import type { Invocation, Values } from './value';

export function valueOfParameter(node: ts.ParameterDeclaration, frame: Frame): Values {
  const given: Values = frame.call
    ? givenBy(frame.call, node, frame)
    : [{ kind: 'parameter', node, frame, path: '', next: new Map() }];
  const { initializer } = node;
  return initializer ? withDefault(given, () => evaluate(initializer, frame)) : given;
}

/** An argument that is left out is not "something of the declared type". */
function givenBy(call: Invocation, node: ts.ParameterDeclaration, frame: Frame): Values {
  const values = argumentFor(node, call);
  return values.every(({ kind }) => kind === 'nothing')
    ? values
    : withDeclaredType(values, writtenTypeOf(node), frame);
}

export function argumentFor(parameter: ts.ParameterDeclaration, call: Invocation): Values {
  const index = positionOf(parameter);
  return parameter.dotDotDotToken
    ? [{ kind: 'array', items: call.args.slice(index), frame: call.frame }]
    : argumentOf(call, index);
}

/** A declared `this` is not one of the arguments. */
export function parametersOf(node: ts.SignatureDeclaration): ts.ParameterDeclaration[] {
  return node.parameters.filter(({ name }) => keyOf(name) !== 'this');
}

export function positionOf(parameter: ts.ParameterDeclaration): number {
  return parametersOf(parameter.parent).indexOf(parameter);
}
