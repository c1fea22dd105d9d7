import ts from 'typescript';
import { accessesNamed } from '../../syntax/file-index';
import { writtenTypeOf } from '../../syntax/jsdoc-types';
import { contains, hasModifier, isFunction, keyOf, ownerOf } from '../../syntax/nodes';
import { writesThrough } from '../../syntax/writes';
import type { Project } from '../project';
import { recursiveQuery } from '../query';
import { anyInstanceOf, baseOf, lineageOf, type Layer } from './classes';
import { descendantsOf } from './descendants';
import { compiledParameterType, withDeclaredType } from './declared-types';
import { evaluate } from './evaluate';
import { openFrame, type Frame } from './frames';
import { injectedInto } from './injected';
import { resultOf } from './invoke';
import { member } from './members';
import {
  NOTHING,
  UNKNOWN,
  union,
  unionOver,
  WHEN_CUT,
  type ClassValue,
  type Instance,
  type Values,
} from './value';
import { valueOfDeclaration, withMutations } from './variables';

export function instanceMember(instance: Instance, name: string): Values {
  return memberOfInstance(instance.of.closure.project, instance, name);
}

const memberOfInstance = recursiveQuery(WHEN_CUT, (_: Project, instance: Instance, name: string): Values => {
  const { superOf } = instance;
  const self = superOf?.self ?? instance;
  const { layers, external } = lineageOf(self);
  const skipped = layers.findIndex(({ of }) => of.node === superOf?.node) + 1;
  const inherited = firstDefined(layers.slice(skipped), name, self) ?? member(external, name);
  // Where the exact class is not known, a subclass may supply or override the member.
  const overrides = self.made || superOf ? [] : descendantsOf(self.of.node, self.of.closure);
  const values = union(
    inherited,
    unionOver(overrides, (of) => {
      const descendant = anyInstanceOf(of);
      return firstDefined(lineageOf(descendant).layers.slice(0, 1), name, descendant) ?? [];
    }),
  );
  const type = layers.map(({ of }) => fieldType(of.node, name)).find(Boolean);
  return withDeclaredType(values.length > 0 ? values : UNKNOWN, type, self.of.closure);
});

export function staticMember(of: ClassValue, name: string): Values {
  return memberOfClass(of.closure.project, of, name);
}

const memberOfClass = recursiveQuery(WHEN_CUT, (_: Project, of: ClassValue, name: string): Values => {
  const values = firstDefined([{ of }], name, of) ?? member(baseOf(of), name);
  return withDeclaredType(values.length > 0 ? values : UNKNOWN, fieldType(of.node, name), of.closure);
});

function fieldType(node: ts.ClassLikeDeclaration, name: string): ts.TypeNode | undefined {
  const field = node.members.filter(ts.isPropertyDeclaration).find((each) => keyOf(each.name) === name);
  return field && writtenTypeOf(field);
}

function firstDefined(layers: Layer[], name: string, self: Instance | ClassValue): Values | undefined {
  for (const layer of layers) {
    const values = definedIn(layer, name, self);
    if (values) return values;
  }
  return undefined;
}

function definedIn(
  { of, construction }: Layer,
  name: string,
  self: Instance | ClassValue,
): Values | undefined {
  const isStatic = self.kind === 'class';
  const frameIn = (element: ts.Node): Frame => {
    const owner = ts.findAncestor(element, ({ parent }) => parent === of.node) as Frame['owner'];
    return owner === construction?.owner ? construction : openFrame(owner, of.closure, self);
  };
  const declared = of.node.members.findLast(
    (each) =>
      keyOf(each.name) === name &&
      !ts.isSetAccessor(each) &&
      hasModifier(each, ts.SyntaxKind.StaticKeyword) === isStatic,
  );
  if (declared && ts.isGetAccessor(declared)) return declared.body && resultOf(frameIn(declared));
  if (declared && isFunction(declared))
    return [{ kind: 'function', node: declared, closure: of.closure, self }];

  const parameter = construction && parameterProperty(construction, name);
  const { assignments, mutations } = writesThrough(fieldReferences(of.node, name, isStatic));
  const initializer = declared && ts.isPropertyDeclaration(declared) ? declared.initializer : undefined;
  if (!parameter && !initializer && assignments.length === 0) {
    const injected =
      declared && ts.isPropertyDeclaration(declared) ? injectedInto(declared, of.closure.project) : [];
    return injected.length > 0 ? injected : undefined;
  }

  const assigned = assignments.map((node) => {
    const given = ts.isBinaryExpression(node) ? evaluate(node.right, frameIn(node)) : UNKNOWN;
    const values = withDeclaredType(given, writtenTypeOf(node), of.closure);
    const isInConstructor = ownerOf(node) === construction?.owner;
    return isInConstructor ? union(values, compiledParameterType(node, construction)) : values;
  });
  const startsEmpty =
    !parameter && !initializer && assignments.every((node) => ownerOf(node) !== construction?.owner);
  const values = union(
    parameter ? valueOfDeclaration(parameter, construction) : [],
    initializer ? evaluate(initializer, frameIn(initializer)) : [],
    startsEmpty ? NOTHING : [],
    ...assigned,
  );
  return withMutations(
    values,
    mutations.filter(({ kind }) => kind !== 'handed'),
    construction ?? of.closure,
  );
}

function parameterProperty({ owner }: Frame, name: string): ts.ParameterDeclaration | undefined {
  if (!ts.isConstructorDeclaration(owner)) return undefined;
  return owner.parameters.find(
    (each) => keyOf(each.name) === name && ts.isParameterPropertyDeclaration(each, owner),
  );
}

function fieldReferences(node: ts.ClassLikeDeclaration, name: string, isStatic: boolean): ts.Expression[] {
  return accessesNamed(node.getSourceFile(), name).filter((access) => {
    if (!contains(node, access) || ts.findAncestor(access, ts.isClassLike) !== node) return false;
    const { expression } = access;
    return (
      expression.kind === ts.SyntaxKind.ThisKeyword || (isStatic && keyOf(expression) === keyOf(node.name))
    );
  });
}
