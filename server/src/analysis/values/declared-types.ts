import ts from 'typescript';
import { isCataloguedModule, isCataloguedType } from '../../catalog/lookup';
import { isUnknownModule } from '../../catalog/uncatalogued';
import { callsWithin } from '../../syntax/file-index';
import { jsDocTypesIn } from '../../syntax/jsdoc-types';
import { calleeName, contains, isFunction, keyOf } from '../../syntax/nodes';
import { declarationOf, typeDeclarationOf } from '../../syntax/scopes';
import type { Project } from '../project';
import { query, recursiveQuery } from '../query';
import { anyInstanceOf } from './classes';
import { descendantsOf } from './descendants';
import { evaluate } from './evaluate';
import { moduleFrame, openFrame, openPoint, type Frame } from './frames';
import { injectedInto } from './injected';
import { replay, resultOf } from './invoke';
import { isNamed, member, memberAt, MISSING, slots, type Slot } from './members';
import { importModule } from './modules';
import {
  constant,
  extend,
  GLOBALS,
  ofKind,
  UNKNOWN,
  madeBy,
  union,
  unionOver,
  WHEN_CUT,
  type External,
  type Value,
  type Values,
} from './value';
import { valueOfDeclaration } from './variables';
import { typeOfParameter } from './expected-types';

type ShapeNode = ts.InterfaceDeclaration | ts.TypeLiteralNode;

const SAME_MEMBERS =
  /^(Promise|PromiseLike|Awaited|Readonly|Partial|Required|NonNullable|Pick|Omit|InstanceType)$/;
const COLLECTIONS = /^(Array|ReadonlyArray|Set|Map|ReadonlyMap|WeakMap|Record)$/;

/** What a value of a declared type may be. Types that say nothing of use give no values. */
export function valuesOfType(type: ts.TypeNode, from: Frame): Values {
  // A type means the same in every run of its function.
  return valuesOfTypeIn(from.project, type);
}

const valuesOfTypeIn = recursiveQuery(WHEN_CUT, (project: Project, type: ts.TypeNode): Values => {
  const frame = moduleFrame(project, type.getSourceFile());
  if (ts.isTypeLiteralNode(type)) return [{ kind: 'shape', node: type, frame }];
  if (ts.isFunctionTypeNode(type)) return [{ kind: 'unknown', signature: type }];
  if (ts.isTypeReferenceNode(type)) return referencedType(type.typeName, type, frame);
  if (ts.isExpressionWithTypeArguments(type)) return referencedType(type.expression, type, frame);
  if (ts.isImportTypeNode(type)) return importedType(type, frame);
  if (ts.isTypeQueryNode(type)) return entityValues(type.exprName, frame, false);
  if (ts.isParenthesizedTypeNode(type) || ts.isTypeOperatorNode(type)) return valuesOfType(type.type, frame);
  if (ts.isArrayTypeNode(type)) return collectionOf(type.elementType, frame);
  if (ts.isUnionTypeNode(type)) return unionOver(type.types, (each) => valuesOfType(each, frame));
  if (ts.isIntersectionTypeNode(type))
    return intersect(
      type.types.map((each) => valuesOfType(each, frame)),
      frame,
    );
  if (ts.isLiteralTypeNode(type) && ts.isStringLiteral(type.literal)) return constant(type.literal.text);
  if (!ts.isIndexedAccessTypeNode(type)) return [];
  return memberAt(valuesOfType(type.objectType, frame), valuesOfType(type.indexType, frame));
});

function intersect(parts: Values[], frame: Frame): Values {
  const externals = ofKind(parts.flat(), 'external');
  if (externals.length > 0) return externals;
  return [{ kind: 'merged', layers: parts.map((part) => (part.length > 0 ? part : UNKNOWN)), frame }];
}

function collectionOf(element: ts.TypeNode | undefined, frame: Frame): Values {
  const of = element ? valuesOfType(element, frame) : [];
  return of.some(isFollowed) ? [{ kind: 'collection', of }] : [];
}

function referencedType(name: ts.Node, type: ts.NodeWithTypeArguments, frame: Frame): Values {
  if (ts.isIdentifier(name) && !typeNamed(name) && !declarationOf(name)) {
    const [first] = type.typeArguments ?? [];
    if (COLLECTIONS.test(name.text)) return collectionOf(type.typeArguments?.at(-1), frame);
    const inner = first ? valuesOfType(first, frame) : [];
    if (SAME_MEMBERS.test(name.text)) return instancesOf(inner, type, frame);
    if (name.text !== 'ReturnType') return [];
    return unionOver(inner, (value) => {
      if (value.kind === 'function') return resultOf(openFrame(value.node, value.closure));
      return value.kind === 'external' ? extend(value, { kind: 'typed', point: { node: type, frame } }) : [];
    });
  }
  return instancesOf(entityValues(name, frame, true), type, frame);
}

/** As in `import('pkg').Client`. */
function importedType(type: ts.ImportTypeNode, frame: Frame): Values {
  const module = importModule(
    ts.isLiteralTypeNode(type.argument) ? keyOf(type.argument.literal) : undefined,
    frame,
  );
  const within = (name: ts.EntityName): Values =>
    ts.isIdentifier(name) ? member(module, name.text) : member(within(name.left), name.right.text);
  const values = type.qualifier ? within(type.qualifier) : module;
  return type.isTypeOf ? values : instancesOf(values, type, frame);
}

export function instancesOf(values: Values, node: ts.Node, frame: Frame): Values {
  return unionOver(values, (value) => {
    if (value.kind === 'class') return [anyInstanceOf(value)];
    if (value.kind !== 'external') return value.kind === 'unknown' && !value.signature ? [] : [value];
    const isTypeName = !/[!(]/.test(value.path) && value.module !== GLOBALS;
    return isTypeName ? extend(value, { kind: 'typed', point: { node, frame } }) : [value];
  });
}

function entityValues(name: ts.Node, frame: Frame, isType: boolean): Values {
  if (ts.isQualifiedName(name)) return member(entityValues(name.left, frame, isType), name.right.text);
  if (ts.isPropertyAccessExpression(name))
    return member(entityValues(name.expression, frame, isType), name.name.text);
  if (!ts.isIdentifier(name)) return [];
  const declaration = isType ? typeNamed(name) : undefined;
  return declaration ? declaredTypeOf(declaration, frame) : evaluate(name, frame);
}

function typeNamed(name: ts.Identifier): ts.Declaration | undefined {
  return typeDeclarationOf(name) ?? jsDocTypesIn(name.getSourceFile()).names.get(name.text);
}

export function declaredTypeOf(declaration: ts.Declaration, frame: Frame): Values {
  if (ts.isTypeAliasDeclaration(declaration)) return valuesOfType(declaration.type, frame);
  if (ts.isTypeParameterDeclaration(declaration)) {
    return declaration.constraint ? valuesOfType(declaration.constraint, frame) : [];
  }
  if (!ts.isInterfaceDeclaration(declaration)) return valueOfDeclaration(declaration, frame);
  return shapeOf(frame.project, declaration);
}

const shapeOf = query((project: Project, node: ts.InterfaceDeclaration): Values => [
  { kind: 'shape', ...openPoint(project, node) },
]);

/** A method that an interface adds to a library's type is that library's, as in a generated gRPC client. */
export function shapeMember(node: ShapeNode, name: string, frame: Frame): Slot[] {
  const declared = node.members.find((each) => isNamed(each, name) || ts.isIndexSignatureDeclaration(each));
  if (!declared) {
    const found = inheritedSlots(frame.project, node, name);
    return found.length > 0 ? found : MISSING;
  }
  const { type } = declared as { type?: ts.TypeNode };
  const signature = ts.isMethodSignature(declared) ? declared : type && ts.isFunctionTypeNode(type) && type;
  if (!signature) {
    const functions = ofKind(type ? valuesOfType(type, frame) : [], 'unknown').filter(
      (each) => each.signature,
    );
    return [{ values: union(withDeclaredType(UNKNOWN, type, frame), functions) }];
  }
  const implementations = ts.isInterfaceDeclaration(node)
    ? descendantsOf(node, frame).map(anyInstanceOf)
    : [];
  const values = member([...ofKind(basesOf(node, frame).flat(), 'external'), ...implementations], name);
  return [{ values: values.length > 0 ? values : [{ kind: 'unknown', signature }] }];
}

function basesOf(node: ShapeNode, frame: Frame): Values[] {
  const clauses = (ts.isInterfaceDeclaration(node) && node.heritageClauses) || [];
  return clauses.flatMap(({ types }) => types).map((base) => valuesOfType(base, frame));
}

const inheritedSlots = recursiveQuery(
  { byCycle: [], byLimit: [{ values: UNKNOWN }] },
  (project: Project, node: ShapeNode, name: string): Slot[] => {
    const bases = basesOf(node, openPoint(project, node).frame);
    return slots(
      bases.flatMap((base) => (base.length > 0 ? base : UNKNOWN)),
      name,
    ).filter((slot) => !slot.isMissing);
  },
);

function isFollowed(value: Value): boolean {
  return value.kind === 'external'
    ? isCataloguedType(value.module, value.path)
    : !['constant', 'unknown'].includes(value.kind);
}

function isOpaque(value: Value): boolean {
  return value.kind === 'unknown' || (value.kind === 'external' && !isCataloguedModule(value.module));
}

/** Falls back on the declared type where the value itself cannot be followed. */
export function withDeclaredType(values: Values, type: ts.TypeNode | undefined, frame: Frame): Values {
  const isSeen = ({ kind }: Value): boolean =>
    !['unknown', 'external', 'parameter', 'nothing'].includes(kind);
  if (!type || values.some(isSeen)) return values;
  const kept = values.filter((value) => !isOpaque(value));
  const isTraced = kept.some(({ kind }) => kind !== 'nothing');
  const declared = valuesOfType(type, frame);
  const typed = declared.filter(
    (value) =>
      (isFollowed(value) || isDeclaredClient(value, type, frame)) &&
      (!isTraced || value.kind === 'external' || value.kind === 'instance'),
  );
  if (isTraced && typed.every((each) => areAllBuiltFrom(each, values))) return values;
  if (typed.length > 0) return union(kept, typed);
  return kept.some(({ kind }) => kind === 'external') ? values : withUnknownType(values, declared);
}

function isOfUnknownModule(value: Value): value is External {
  return value.kind === 'external' && value.module !== GLOBALS && isUnknownModule(value.module);
}

function isDeclaredClient(value: Value, at: ts.Node, { project }: Frame): boolean {
  if (!isOfUnknownModule(value)) return false;
  const { clients } = project.workspace.configFor(at.getSourceFile().fileName).config;
  return clients.some(({ module }) => module === value.module);
}

/** The value stays as unknown as it was. The type is kept only to tell whose blind spot a call on it is. */
function withUnknownType(values: Values, declared: Values): Values {
  const declaredAs = declared.filter(isOfUnknownModule);
  if (
    declaredAs.length === 0 ||
    values.every(({ kind }) => kind === 'nothing') ||
    values.some(isOfUnknownModule)
  )
    return values;
  const [unknown] = ofKind(values, 'unknown');
  return [...values.filter((value) => value !== unknown), { ...unknown, kind: 'unknown', declaredAs }];
}

/** Where each value is seen to be built with `new` from the type's own package, the type stands for no other. */
function areAllBuiltFrom(typed: Value, values: Values): boolean {
  return values.every((value) => {
    if (value.kind !== 'external' || typed.kind !== 'external') return value.kind === 'nothing';
    return value.module === typed.module && madeBy(value)?.node.kind === ts.SyntaxKind.NewExpression;
  });
}

/** Reads each parameter as its declared type, without looking for callers. */
export function asDeclared(values: Values): Values {
  return unionOver(values, (value) => {
    if (value.kind !== 'parameter') return [value];
    const type = typeOfParameter(value);
    const declared = union(
      type ? valuesOfType(type, value.frame) : [],
      injectedInto(value.node, value.frame.project),
    );
    return declared.length > 0 ? replay(declared, value) : [value];
  });
}

/** Compiled decorators keep the constructor's types in `__metadata("design:paramtypes", […])`. */
export function compiledParameterType(assignment: ts.Node, frame: Frame): Values {
  const { owner } = frame;
  const source = owner.getSourceFile();
  if (!ts.isBinaryExpression(assignment) || !isFunction(owner) || !source.text.includes('design:paramtypes'))
    return [];
  const index = owner.parameters.findIndex(({ name }) => keyOf(name) === keyOf(assignment.right));
  const className = ts.isClassLike(owner.parent) ? owner.parent.name?.text : undefined;
  const decoration = callsWithin(source).find(
    (call) =>
      calleeName(call) === '__decorate' &&
      className !== undefined &&
      keyOf(call.arguments?.[1]) === className,
  );
  const metadata = callsWithin(source).find(
    (call) => decoration && contains(decoration, call) && keyOf(call.arguments?.[0]) === 'design:paramtypes',
  );
  const types = metadata?.arguments?.[1];
  if (!types || index < 0) return [];
  const declared = instancesOf(member(evaluate(types, frame), String(index)), owner.parent, frame);
  return declared.some(isOfUnknownModule) ? withUnknownType(UNKNOWN, declared) : declared.filter(isFollowed);
}
