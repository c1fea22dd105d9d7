import ts from 'typescript';
import { getOrCreate } from '../../collections';
import { LIMITS, TOLD_APART } from '../../limits';
import { accessesNamed } from '../../syntax/file-index';
import { isExportsObject } from '../../syntax/module-exports';
import {
  accessOn,
  calleeName,
  callOf,
  callTaking,
  contains,
  isAssignment,
  isFunction,
  keyOf,
  receiverOf,
  unwrap,
  withWrappers,
} from '../../syntax/nodes';
import { declarationOf, referencesTo } from '../../syntax/scopes';
import { constructorOf, thisIn } from '../values/classes';
import { evaluate } from '../values/evaluate';
import { enter, invocationOf, openFrame, pointOf, type Frame } from '../values/frames';
import { parametersOf } from '../values/parameters';
import { GLOBALS, ofKind, type FunctionValue, type Invocation, type ProgramPoint } from '../values/value';
import {
  afterGlobal,
  afterMethod,
  itemOf,
  LIST,
  visitedParameter,
  type Layer,
  type Layers,
} from './container-layers';
import { passesOn, STORES } from './function-flow';
import { importsOfValue } from './references';
import { calleesOf, usesOf } from './resolve';
import { both, isInstanceMadeBy, isOneOf, keysIn, throughCall, type Condition } from './run-conditions';

/** Where a function that was put into a container ends up. */
export interface StoredUse {
  kind: 'called' | 'handed';
  call: Invocation;
  /** For one that is handed over: what it is still inside of. */
  layers: Layers;
  condition?: Condition;
}

type Held = Pick<StoredUse, 'layers' | 'condition'>;

/** Follows a function through the arrays, maps and objects of a registry or a pipeline, to the calls of it. */
export class ContainerFlow {
  private readonly uses: StoredUse[] = [];
  private readonly pending: { point: ProgramPoint; held: Held }[] = [];
  private readonly seen = new Map<ts.Node, Set<Frame>>();

  /** Each start is an expression or a property whose value is the function, inside these layers. */
  usesFrom(starts: readonly (ProgramPoint & { layers: Layers })[]): StoredUse[] {
    for (const { node, frame, layers } of starts) this.follow(node, frame, { layers });
    for (const [steps, { point, held }] of this.pending.entries()) {
      if (steps < LIMITS.functionUses.value) this.step(point, held);
      else point.frame.project.memo.cut('functionUses');
    }
    return this.uses;
  }

  private follow(node: ts.Node, from: Frame, held: Held, layers: Layers | undefined = held.layers): void {
    const point = pointOf(node, from);
    const frames = getOrCreate(this.seen, node, () => new Set());
    if (frames.has(point.frame)) return;
    frames.add(point.frame);
    this.pending.push({ point, held: { ...held, layers } });
  }

  private step({ node: inner, frame }: ProgramPoint, held: Held): void {
    if (ts.isObjectLiteralElementLike(inner) && ts.isObjectLiteralExpression(inner.parent)) {
      const layers = inner.name ? [keyed('object', inner.name, frame), ...held.layers] : held.layers;
      return this.follow(inner.parent, frame, held, layers);
    }
    const node = withWrappers(inner);
    const { parent } = node;
    const [outer, ...rest] = held.layers;
    const call = callOf(node);
    const taking = callTaking(node);
    const access = accessOn(node);
    if (call && outer?.kind === 'class') this.follow(call, frame, held, rest);
    else if (call && !outer)
      this.uses.push({ kind: 'called', call: invocationOf({ node: call, frame }), ...held });
    else if (taking) this.intoCall(invocationOf({ node: taking.call, frame }), taking.index, held);
    else if (access) this.throughAccess(access, frame, held);
    else if (ts.isElementAccessExpression(parent) && parent.expression === node)
      this.lookUp(parent, parent.argumentExpression, frame, held);
    else if (ts.isForOfStatement(parent) || ts.isSpreadElement(parent)) this.iterate(parent, frame, held);
    else if (ts.isVariableDeclaration(parent) || ts.isParameter(parent)) this.bind(parent, frame, held);
    else if (ts.isPropertyDeclaration(parent)) this.intoField(parent, keyOf(parent.name), frame, held);
    else if (ts.isObjectLiteralElementLike(parent)) this.follow(parent, frame, held);
    else if (ts.isArrayLiteralExpression(parent))
      this.follow(parent, frame, held, [placeIn(parent, node, frame), ...held.layers]);
    else if (isAssignment(parent) && parent.right === node) this.into(parent.left, frame, held);
    else if (ts.isExportAssignment(parent)) this.exported('default', parent.expression, frame, held);
    else if (ts.isExportSpecifier(parent))
      this.exported(parent.name.text, node as ts.Expression, frame, held);
    else if (ts.isReturnStatement(parent) || ts.isArrowFunction(parent)) this.returned(frame, held);
    else if (passesOn(node)) this.follow(parent, frame, held);
  }

  private throughAccess(access: ts.PropertyAccessExpression, frame: Frame, held: Held): void {
    const [outer, ...rest] = held.layers;
    const name = access.name.text;
    if (outer?.kind === 'object') {
      if (outer.keys?.includes(name) ?? true) this.follow(access, frame, held, rest);
      return;
    }
    const node = callOf(access);
    if (!node || outer?.kind === 'class') return;
    const [first] = node.arguments ?? [];
    if (!outer) {
      if (name === 'bind') this.follow(node, frame, held);
      if (name === 'call' || name === 'apply')
        this.uses.push({ kind: 'called', call: invocationOf({ node, frame }, 1), ...held });
      return;
    }
    if (name === 'get' && first) return this.lookUp(node, first, frame, held);
    const result = afterMethod(name, held.layers);
    if (result) this.follow(node, frame, held, result);
    const index = visitedParameter(name);
    if (index === undefined || !first) return;
    for (const visitor of ofKind(evaluate(first, frame), 'function')) {
      const parameter = parametersOf(visitor.node)[index];
      if (parameter)
        this.bind(parameter, openFrame(visitor.node, visitor.closure), { ...held, layers: rest });
    }
  }

  private lookUp(result: ts.Node, key: ts.Expression, frame: Frame, held: Held): void {
    const [outer, ...layers] = held.layers;
    if (!outer) return;
    const keys = outer.kind === 'list' ? outer.index?.toString().split(' ') : outer.keys;
    const condition = keys && isOneOf(key, keys);
    if (condition?.(frame) !== false)
      this.follow(result, frame, { layers, condition: both(held.condition, condition) });
  }

  private iterate(node: ts.ForOfStatement | ts.SpreadElement, frame: Frame, held: Held): void {
    const layers = itemOf(held.layers);
    if (!layers) return;
    if (ts.isForOfStatement(node)) {
      const { initializer } = node;
      const [item] = ts.isVariableDeclarationList(initializer) ? initializer.declarations : [];
      if (item) this.bind(item, frame, { ...held, layers });
    } else if (ts.isArrayLiteralExpression(node.parent))
      this.follow(node.parent, frame, held, [LIST, ...layers]);
    else this.follow(node, frame, held, layers);
  }

  private bind(
    declaration: ts.VariableDeclaration | ts.ParameterDeclaration | ts.BindingElement,
    frame: Frame,
    held: Held,
  ): void {
    const { name } = declaration;
    if (ts.isIdentifier(name)) {
      for (const reference of referencesTo(declaration)) this.follow(reference, frame, held);
      if (ts.isParameterPropertyDeclaration(declaration, declaration.parent))
        this.intoField(declaration, name.text, frame, held);
      if (ts.getCombinedModifierFlags(declaration) & ts.ModifierFlags.Export)
        this.exported(name.text, name, frame, held);
      return;
    }
    const [outer, ...layers] = held.layers;
    for (const [index, element] of name.elements.entries()) {
      if (!outer || !ts.isBindingElement(element)) continue;
      const isTaken = ts.isArrayBindingPattern(name)
        ? outer.kind === 'list' && (outer.index ?? index) === index
        : outer.kind === 'object' && outer.keys?.includes(keyOf(element.propertyName ?? element.name) ?? '');
      if (isTaken && !element.dotDotDotToken) this.bind(element, frame, { ...held, layers });
    }
  }

  private intoCall(call: Invocation, index: number, held: Held): void {
    const { node, frame, args } = call;
    const callees = calleesOf(call);
    const functions = callees.flatMap((callee): FunctionValue[] => {
      if (callee.kind !== 'class') return callee.kind === 'function' ? [callee] : [];
      const constructor = constructorOf(callee.node);
      const self = { kind: 'instance', of: callee, made: call } as const;
      return constructor ? [{ kind: 'function', node: constructor, closure: callee.closure, self }] : [];
    });
    for (const callee of functions) {
      const parameters = parametersOf(callee.node);
      const parameter = parameters[index] ?? parameters.find(({ dotDotDotToken }) => dotDotDotToken);
      const run = callsLeadingTo(frame) < TOLD_APART.containerDepth ? enter(callee, call) : undefined;
      const layers = parameter?.dotDotDotToken ? [LIST, ...held.layers] : held.layers;
      if (parameter) this.bind(parameter, run ?? openFrame(callee.node, callee.closure), { ...held, layers });
    }
    if (functions.length > 0) return;
    const receiver = receiverOf(node);
    const name = calleeName(node) ?? '';
    const path = ofKind(callees, 'external').find(({ module }) => module === GLOBALS)?.path ?? '';
    const result = afterGlobal(path, held.layers);
    if (result) return this.follow(node, frame, held, result);
    if (name === 'concat')
      return this.follow(node, frame, held, [LIST, ...(itemOf(held.layers) ?? held.layers)]);
    if (receiver && args[0] && STORES.test(name)) {
      const layer = name === 'set' ? keyed('map', args[0], frame) : LIST;
      this.into(receiver, frame, { ...held, layers: [layer, ...held.layers] });
    }
    this.uses.push({ kind: 'handed', call, ...held });
  }

  /** Goes on from every other mention of what is written to. */
  private into(written: ts.Expression, frame: Frame, held: Held): void {
    const target = unwrap(written);
    const within = (container: ts.Expression, layer: Layer): void =>
      this.into(container, frame, { ...held, layers: [layer, ...held.layers] });
    if (isExportsObject(target)) this.exported('default', target, frame, held);
    else if (ts.isIdentifier(target)) {
      const declaration = declarationOf(target);
      if (declaration && ts.isVariableDeclaration(declaration)) this.bind(declaration, frame, held);
      else if (declaration && ts.isImportSpecifier(declaration))
        this.exported((declaration.propertyName ?? declaration.name).text, target, frame, held);
    } else if (ts.isPropertyAccessExpression(target)) {
      if (isExportsObject(target.expression)) this.exported(target.name.text, target, frame, held);
      else if (isOwnField(target)) this.intoField(target, target.name.text, frame, held);
      else within(target.expression, keyed('object', target.name, frame));
    } else if (ts.isElementAccessExpression(target))
      within(target.expression, { kind: 'object', keys: keysIn(evaluate(target.argumentExpression, frame)) });
    else if (ts.isBinaryExpression(target)) this.into(target.left, frame, held);
    else if (ts.isCallExpression(target) && calleeName(target) === 'get') {
      const [receiver, key] = [receiverOf(target), target.arguments[0]];
      if (receiver && key) within(receiver, keyed('map', key, frame));
    }
  }

  private intoField(within: ts.Node, name: string | undefined, frame: Frame, held: Held): void {
    const holder = ts.findAncestor(within, ts.isClassLike);
    if (!holder || name === undefined) return;
    const [made, other] = ofKind(thisIn(frame), 'instance').map((self) => self.made?.node);
    const outside = pointOf(holder, frame).frame;
    for (const access of accessesNamed(holder.getSourceFile(), name)) {
      if (!contains(holder, access) || !isOwnField(access)) continue;
      const condition = both(held.condition, made && !other ? isInstanceMadeBy(access, made) : undefined);
      this.follow(access, outside, { ...held, condition });
    }
  }

  private exported(name: string, node: ts.Expression, frame: Frame, held: Held): void {
    for (const mention of importsOfValue(name, { node, frame })) this.follow(mention, frame, held);
  }

  private returned(frame: Frame, { layers, condition }: Held): void {
    const { owner, call } = frame;
    const uses = call ? [{ kind: 'called', call } as const] : isFunction(owner) ? usesOf(frame) : [];
    for (const use of uses) {
      if (use.kind === 'exported') continue;
      const { node, frame: caller } = use.call;
      const held = { layers, condition: condition && throughCall(condition, node, owner) };
      if (held.condition?.(caller) === false) continue;
      if (use.kind === 'called' || calleeName(node) === 'then') this.follow(node, caller, held);
      else if (calleeName(node) === 'map') this.follow(node, caller, held, [LIST, ...layers]);
    }
  }
}

/** For a property's name, or an expression that gives a key. */
function keyed(kind: 'map' | 'object', key: ts.Node, frame: Frame): Layer {
  const written = kind === 'object' ? keyOf(key) : undefined;
  if (written !== undefined) return { kind, keys: [written] };
  const expression = ts.isComputedPropertyName(key) ? key.expression : (key as ts.Expression);
  return { kind, keys: keysIn(evaluate(expression, frame)) };
}

function placeIn({ elements }: ts.ArrayLiteralExpression, item: ts.Node, frame: Frame): Layer {
  if (elements.some(ts.isSpreadElement)) return LIST;
  const index = elements.indexOf(item as ts.Expression);
  return {
    kind: 'list',
    index,
    keys: index === 1 && elements[0] ? keysIn(evaluate(elements[0], frame)) : undefined,
  };
}

/** `this.name`, or `Class.name` inside that class. */
function isOwnField({ expression }: ts.PropertyAccessExpression): boolean {
  if (expression.kind === ts.SyntaxKind.ThisKeyword) return true;
  return (
    ts.isIdentifier(expression) && ts.findAncestor(expression, ts.isClassLike)?.name?.text === expression.text
  );
}

function callsLeadingTo(frame: Frame | undefined): number {
  if (!frame?.isSpecific) return 0;
  return frame.call ? 1 + callsLeadingTo(frame.call.frame) : callsLeadingTo(frame.closure);
}
