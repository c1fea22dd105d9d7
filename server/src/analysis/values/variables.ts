import ts from 'typescript';
import { writtenTypeOf } from '../../syntax/jsdoc-types';
import { isExportsObject } from '../../syntax/module-exports';
import { hasModifier, isFunction, keyOf, ownerOf } from '../../syntax/nodes';
import { declarationOf } from '../../syntax/scopes';
import { writesTo, type Mutation } from '../../syntax/writes';
import { classValueOf } from './classes';
import { declaredExternal } from './declared-externals';
import { withDeclaredType } from './declared-types';
import { evaluate } from './evaluate';
import { frameOf, type Frame } from './frames';
import { elementsOf, member, memberAt } from './members';
import { externalModule, moduleValue, valueOfImport } from './modules';
import { withDefault } from './operators';
import { laterInLoop, reachingWrites } from './ordered-writes';
import { valueOfParameter } from './parameters';
import { GLOBALS, NOTHING, UNKNOWN, union, unionOver, WHEN_CUT, type Value, type Values } from './value';

export function valueOfName(name: ts.Identifier, frame: Frame): Values {
  const declaration = declarationOf(name);
  if (declaration && !isAmbientGlobal(declaration)) return valueOfDeclaration(declaration, frame, name);
  if (name.text === 'undefined') return NOTHING;
  if (isExportsObject(name)) return moduleValue(frame.project, name.getSourceFile());
  return member(externalModule(frame.project, GLOBALS), name.text);
}

function isAmbientGlobal(declaration: ts.Declaration): boolean {
  const isAmbient = ts.getCombinedModifierFlags(declaration) & ts.ModifierFlags.Ambient;
  const name = keyOf(ts.getNameOfDeclaration(declaration));
  return Boolean(isAmbient) && (name === 'fetch' || name === 'process' || name === 'require');
}

/** What a declared name holds when it is read at `readAt`, or at any time. */
export function valueOfDeclaration(declaration: ts.Declaration, from: Frame, readAt?: ts.Node): Values {
  const frame = frameOf(ownerOf(declaration), from);
  const initial = (): Values =>
    frame.project.memo.run(frame.values, declaration, WHEN_CUT, () => initialValue(declaration, frame));
  if (!isVariable(declaration)) return initial();

  const { assignments, mutations } = writesTo(declaration);
  if (assignments.length === 0) return withMutations(initial(), mutations, frame, readAt);
  const { writes, keepsInitial } = reachingWrites(
    assignments.map((node) => ({ node })),
    frame,
    readAt,
    () => true,
  );
  const values = union(
    keepsInitial ? initial() : [],
    unionOver(writes, ({ node }) => (ts.isBinaryExpression(node) ? evaluate(node, frame) : UNKNOWN)),
    unionOver(readAt ? laterInLoop(assignments, readAt) : [], (node) =>
      isReplacement(node) ? evaluate(node.right, frame) : UNKNOWN,
    ),
  );
  const type = ts.isBindingElement(declaration) ? undefined : writtenTypeOf(declaration);
  return withMutations(withDeclaredType(values, type, frame), mutations, frame, readAt);
}

/** As against a count or a sum, which differs on every round. */
function isReplacement(node: ts.Node): node is ts.BinaryExpression {
  return (
    ts.isBinaryExpression(node) &&
    node.operatorToken.kind === ts.SyntaxKind.EqualsToken &&
    !ts.isBinaryExpression(node.right)
  );
}

function isVariable(
  node: ts.Node,
): node is ts.VariableDeclaration | ts.ParameterDeclaration | ts.BindingElement {
  return ts.isVariableDeclaration(node) || ts.isParameter(node) || ts.isBindingElement(node);
}

const MUTABLE = new Set<Value['kind']>(['object', 'merged', 'mutated', 'array']);
const OPAQUE = new Set<Value['kind']>(['parameter', 'unknown', 'shape', 'collection']);

export function withMutations(values: Values, all: Mutation[], frame: Frame, readAt?: ts.Node): Values {
  if (all.length === 0) return values;
  const isMutable = values.some((value) => MUTABLE.has(value.kind));
  const mutations = all.filter(({ kind }) => isMutable || kind === 'property' || kind === 'merge');
  const base = values.filter((value) => MUTABLE.has(value.kind) || OPAQUE.has(value.kind));
  if (mutations.length === 0 || base.length === 0) return values;
  return [
    { kind: 'mutated', base, mutations, frame, readAt },
    ...values.filter((value) => !base.includes(value)),
  ];
}

function initialValue(declaration: ts.Declaration, frame: Frame): Values {
  const external = declaredExternal(declaration, frame.project);
  if (external) return external;
  if (ts.isParameter(declaration)) return valueOfParameter(declaration, frame);
  if (ts.isBindingElement(declaration)) return valueOfBindingElement(declaration, frame);
  if (ts.isVariableDeclaration(declaration)) {
    return withDeclaredType(valueOfVariable(declaration, frame), writtenTypeOf(declaration), frame);
  }
  if (isFunction(declaration)) return [{ kind: 'function', node: declaration, closure: frame }];
  if (ts.isClassLike(declaration)) return [classValueOf(declaration, frame)];
  if (ts.isEnumDeclaration(declaration)) return [{ kind: 'object', node: declaration, frame }];
  if (ts.isModuleDeclaration(declaration)) {
    return declaration.body && ts.isModuleBlock(declaration.body)
      ? [{ kind: 'module', node: declaration.body, frame }]
      : UNKNOWN;
  }
  return valueOfImport(declaration, frame);
}

function valueOfVariable({ initializer, parent }: ts.VariableDeclaration, frame: Frame): Values {
  if (initializer) return evaluate(initializer, frame);
  if (ts.isForOfStatement(parent.parent)) return elementsOf(evaluate(parent.parent.expression, frame));
  const startsEmpty =
    ts.isVariableStatement(parent.parent) && !hasModifier(parent.parent, ts.SyntaxKind.DeclareKeyword);
  return startsEmpty ? NOTHING : UNKNOWN;
}

function valueOfBindingElement(element: ts.BindingElement, frame: Frame): Values {
  const pattern = element.parent;
  const whole = valueOfDeclaration(pattern.parent, frame);
  if (element.dotDotDotToken)
    return ts.isObjectBindingPattern(pattern) ? restOf(whole, pattern, frame) : UNKNOWN;
  const name = element.propertyName ?? element.name;
  const key = ts.isArrayBindingPattern(pattern) ? String(pattern.elements.indexOf(element)) : keyOf(name);
  const values =
    key === undefined
      ? memberAt(whole, ts.isComputedPropertyName(name) ? evaluate(name.expression, frame) : UNKNOWN)
      : member(whole, key);
  const { initializer } = element;
  const named = values.map((value): Value =>
    value.kind === 'unknown' ? { kind: 'unknown', origin: name } : value,
  );
  return initializer ? withDefault(named, () => evaluate(initializer, frame)) : named;
}

function restOf(whole: Values, pattern: ts.ObjectBindingPattern, frame: Frame): Values {
  const without = pattern.elements.flatMap((element) =>
    element.dotDotDotToken ? [] : (keyOf(element.propertyName ?? element.name) ?? []),
  );
  return [{ kind: 'merged', layers: [whole], without, frame }];
}
