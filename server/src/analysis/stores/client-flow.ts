import ts from 'typescript';
import { matches, packageNameOf } from '../../catalog/lookup';
import type { ClientTaker, StoreMethods } from '../../catalog/store-entry';
import { CLIENT_TAKERS } from '../../catalog/stores/takers';
import { getOrCreate } from '../../collections';
import { LIMITS } from '../../limits';
import { accessesNamed } from '../../syntax/file-index';
import { isExportsObject } from '../../syntax/module-exports';
import {
  accessOn,
  assignmentTo,
  callOf,
  callTaking,
  contains,
  hasModifier,
  isAssignment,
  isFunction,
  keyOf,
  nodesWithin,
  ownerOf,
  withWrappers,
  type CallNode,
} from '../../syntax/nodes';
import { declarationOf, referencesTo } from '../../syntax/scopes';
import { originOf, referencesByName } from '../graph/references';
import { calleesOf, usesOf } from '../graph/resolve';
import type { Project } from '../project';
import { constructorOf } from '../values/classes';
import { asDeclared } from '../values/declared-types';
import { evaluate } from '../values/evaluate';
import { frameOf, invocationOf, openPoint } from '../values/frames';
import { parametersOf } from '../values/parameters';
import { GLOBALS, type Value, type Values } from '../values/value';
import type { Creation } from './creations';

/** One thing that the project does with a client. */
export type ClientEvent = { node: ts.Node; isOnCopy: boolean } & (
  | { kind: 'member'; name: string; call?: CallNode }
  | { kind: 'taken'; does: ClientTaker['does'] }
  | { kind: 'escapes' }
);

/** An expression that is the client or, through these keys, holds it. */
interface Place {
  node: ts.Node;
  keys: readonly string[];
  isOnCopy: boolean;
}

const KEEPS_VALUE = new Set([
  ts.SyntaxKind.BarBarToken,
  ts.SyntaxKind.QuestionQuestionToken,
  ts.SyntaxKind.AmpersandAmpersandToken,
]);
/** An object that is put into itself would otherwise give ever longer keys. Deeper than this, the client escapes. */
const MOST_KEYS = 3;

/** Follows a client forwards through variables, fields, arguments and results, for as long as events are asked for. */
export class ClientFlow {
  private readonly project: Project;
  private readonly pending: Place[] = [];
  private readonly found: ClientEvent[] = [];
  private readonly seen = new Map<ts.Node, Set<string>>();

  constructor(
    private readonly creation: Creation,
    private readonly methods: StoreMethods,
  ) {
    this.project = creation.frame.project;
  }

  *events(): Generator<ClientEvent> {
    const { node, subclass } = this.creation;
    const start: Place = { node, keys: [], isOnCopy: false };
    if (subclass) {
      // A container may hand its instances to any code.
      this.escape(start);
      const selves = nodesWithin(subclass).filter(({ kind }) => kind === ts.SyntaxKind.ThisKeyword);
      this.add(selves, start);
    } else this.add([node], start);
    yield* this.found.splice(0);
    for (const [index, place] of this.pending.entries()) {
      if (index > LIMITS.functionUses.value) return this.project.memo.cut('functionUses');
      this.follow(place);
      yield* this.found.splice(0);
    }
  }

  private add(nodes: readonly ts.Node[], from: Place): void {
    if (from.keys.length > MOST_KEYS) return this.escape(from);
    const signature = `${from.isOnCopy} ${from.keys.join('.')}`;
    for (const node of nodes) {
      const signatures = getOrCreate(this.seen, node, () => new Set());
      if (!signatures.has(signature)) this.pending.push({ ...from, node });
      signatures.add(signature);
    }
  }

  private escape({ node, isOnCopy }: Place): void {
    this.found.push({ kind: 'escapes', node, isOnCopy });
  }

  private follow(place: Place): void {
    const node = withWrappers(place.node);
    const { parent } = node;
    if (assignmentTo(node)) return this.add(isPlainAssignment(parent) ? [] : [parent], place);
    const access = accessOn(node);
    if (access) return this.followAccess(access, place);
    const call = callOf(node);
    if (call || ts.isTaggedTemplateExpression(parent))
      return void this.found.push({ kind: 'member', name: '', call, node: parent, isOnCopy: place.isOnCopy });
    const taking = callTaking(node);
    if (taking) return this.followArgument(taking.call, taking.index, place);
    if (ts.isVariableDeclaration(parent) || ts.isParameter(parent)) return this.followBinding(parent, place);
    if (ts.isPropertyDeclaration(parent)) return this.followField(parent, keyOf(parent.name), place);
    if (ts.isPropertyAssignment(parent) || ts.isShorthandPropertyAssignment(parent))
      return this.add([parent.parent], { ...place, keys: [keyOf(parent.name) ?? '*', ...place.keys] });
    if (ts.isSpreadAssignment(parent) && place.keys.length > 0) return this.add([parent.parent], place);
    if (isAssignment(parent)) return this.followAssignment(parent, place);
    if (ts.isExportAssignment(parent)) return this.followExport('default', place);
    if (ts.isExportSpecifier(parent)) return this.followExport(parent.name.text, place);
    if (ts.isReturnStatement(parent) || ts.isArrowFunction(parent)) return this.followResult(place);
    if (passesOn(parent, node)) return this.add([parent], place);
    if (!onlyLooks(parent)) this.escape(place);
  }

  private followAccess(access: ts.PropertyAccessExpression, place: Place): void {
    const name = access.name.text;
    const call = callOf(access);
    const [key, ...rest] = place.keys;
    if (call && /^(then|catch|finally)$/.test(name)) {
      const [callback] = call.arguments ?? [];
      if (name !== 'then' || !callback) return this.add([call], place);
      if (!isFunction(callback)) return this.escape(place);
      return parametersOf(callback)
        .slice(0, 1)
        .forEach((parameter) => this.followBinding(parameter, place));
    }
    if (key === '*') return this.escape(place);
    if (key !== undefined) return this.add(key === name ? [access] : [], { ...place, keys: rest });
    this.found.push({ kind: 'member', name, call, node: access, isOnCopy: place.isOnCopy });
    if (matches(this.methods.chaining, name)) this.add([call ?? access], place);
    if (call && matches(this.methods.copying, name)) this.add([call], { ...place, isOnCopy: true });
  }

  private followArgument(node: CallNode, index: number, place: Place): void {
    const callees = calleesOf(invocationOf(openPoint(this.project, node)));
    if (callees.length === 0) this.escape(place);
    for (const callee of callees) {
      const code =
        callee.kind === 'class' ? constructorOf(callee.node) : callee.kind === 'function' && callee.node;
      const parameter = code && code.body ? parametersOf(code)[index] : undefined;
      const does = takerOf(callee, index)?.does;
      if (parameter && !parameter.dotDotDotToken) this.followBinding(parameter, place);
      else if (does === 'wraps') this.add([node], { ...place, keys: [] });
      else if (does) this.found.push({ kind: 'taken', does, node, isOnCopy: place.isOnCopy });
      else if (!isConsole(callee)) this.escape(place);
    }
  }

  private followBinding(
    node: ts.VariableDeclaration | ts.ParameterDeclaration | ts.BindingElement,
    place: Place,
  ): void {
    const { name } = node;
    if (ts.isIdentifier(name)) {
      this.add(referencesTo(node), place);
      if (ts.isParameterPropertyDeclaration(node, node.parent)) this.followField(node, name.text, place);
      else if (ts.getCombinedModifierFlags(node) & ts.ModifierFlags.Export)
        this.followExport(name.text, place);
      return;
    }
    const [key, ...rest] = place.keys;
    if (key === undefined || key === '*' || !ts.isObjectBindingPattern(name)) return this.escape(place);
    for (const element of name.elements) {
      if (element.dotDotDotToken) this.followBinding(element, place);
      else if (keyOf(element.propertyName ?? element.name) === key)
        this.followBinding(element, { ...place, keys: rest });
    }
  }

  private followAssignment(assignment: ts.BinaryExpression, place: Place): void {
    const { left } = assignment;
    this.add([assignment], place);
    if (isExportsObject(left)) return this.followExport('default', place);
    if (ts.isPropertyAccessExpression(left)) {
      if (isExportsObject(left.expression)) return this.followExport(left.name.text, place);
      const owner = ts.findAncestor(left, ts.isClassLike);
      const isOwn =
        left.expression.kind === ts.SyntaxKind.ThisKeyword || keyOf(left.expression) === owner?.name?.text;
      if (!owner || !isOwn) return this.escape(place);
      const field = owner.members.find(({ name }) => keyOf(name) === left.name.text);
      return this.followField(field ?? left, left.name.text, place);
    }
    const declaration = ts.isIdentifier(left) ? declarationOf(left) : undefined;
    if (declaration && ts.isVariableDeclaration(declaration)) this.followBinding(declaration, place);
    else this.escape(place);
  }

  private followField(field: ts.Node, name: string | undefined, place: Place): void {
    const owner = ts.findAncestor(field, ts.isClassLike);
    if (!owner || name === undefined) return this.escape(place);
    const own = accessesNamed(owner.getSourceFile(), name).filter(
      (access) =>
        contains(owner, access) &&
        (access.expression.kind === ts.SyntaxKind.ThisKeyword ||
          keyOf(access.expression) === owner.name?.text),
    );
    this.add(own, place);
    const isDestructured = nodesWithin(owner).some(
      (each) => ts.isVariableDeclaration(each) && each.initializer?.kind === ts.SyntaxKind.ThisKeyword,
    );
    if (isDestructured) this.escape(place);
    if (!name.startsWith('#') && !hasModifier(field, ts.SyntaxKind.PrivateKeyword))
      this.followNamed([name], place);
  }

  private followExport(name: string, place: Place): void {
    const file = place.node.getSourceFile().fileName;
    this.followNamed(name === 'default' ? this.project.defaultNamesOf(file) : [name], place);
  }

  private followNamed(names: readonly string[], place: Place): void {
    const values = this.valuesAt(place);
    // Mentions are matched by the node that made their value, which only a client that is read forwards has.
    if (place.keys.length > 0 || !values.some(originOf)) this.escape(place);
    for (const name of names) this.add(referencesByName(this.project, name, values, asDeclared), place);
  }

  private valuesAt({ node }: Place): Values {
    return ts.isExpression(node) ? evaluate(node, openPoint(this.project, node).frame) : [];
  }

  private followResult(place: Place): void {
    const owner = ownerOf(place.node);
    if (ts.isGetAccessor(owner)) return this.followField(owner, keyOf(owner.name), place);
    const uses = usesOf(frameOf(owner, openPoint(this.project, place.node).frame));
    const calls = uses.flatMap((use) => (use.kind === 'called' ? use.call.node : []));
    if (calls.length === 0 || uses.some(({ kind }) => kind === 'handed')) this.escape(place);
    this.add(calls, place);
  }
}

function takerOf(callee: Value, index: number): ClientTaker | undefined {
  if (callee.kind !== 'external') return undefined;
  return CLIENT_TAKERS.find(
    ({ packages, path, argument = index }) =>
      packages.includes(packageNameOf(callee.module)) && matches(path, callee.path) && argument === index,
  );
}

function isConsole(callee: Value): boolean {
  return callee.kind === 'external' && callee.module === GLOBALS && callee.path.startsWith('console.');
}

function isPlainAssignment(node: ts.Node): boolean {
  return ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.EqualsToken;
}

function passesOn(parent: ts.Node, node: ts.Node): boolean {
  if (ts.isConditionalExpression(parent)) return parent.condition !== node;
  return ts.isBinaryExpression(parent) && KEEPS_VALUE.has(parent.operatorToken.kind);
}

/** A statement of its own, a test or a type. */
function onlyLooks(parent: ts.Node): boolean {
  return (
    ts.isExpressionStatement(parent) ||
    ts.isIfStatement(parent) ||
    ts.isWhileStatement(parent) ||
    ts.isConditionalExpression(parent) ||
    ts.isBinaryExpression(parent) ||
    ts.isPrefixUnaryExpression(parent) ||
    ts.isVoidExpression(parent) ||
    ts.isTypeOfExpression(parent) ||
    ts.isTypeQueryNode(parent) ||
    ts.isQualifiedName(parent)
  );
}
