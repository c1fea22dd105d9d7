import ts from 'typescript';
import { getOrCreate } from '../../collections';
import { LIMITS, type Limit } from '../../limits';
import { firedThrough } from '../values/policy-values';
import { callsOf } from '../../syntax/file-index';
import { isExportsObject } from '../../syntax/module-exports';
import {
  accessOn,
  calleeName,
  callOf,
  callTaking,
  isAccess,
  isAssignment,
  isAwaited,
  isCall,
  isFunction,
  keyOf,
  ownerOf,
  withWrappers,
  type CallNode,
} from '../../syntax/nodes';
import { declarationOf, referencesTo } from '../../syntax/scopes';
import { classValueOf, constructorOf } from '../values/classes';
import { evaluate } from '../values/evaluate';
import { enter, invocationOf, pointOf, type Frame } from '../values/frames';
import { parametersOf } from '../values/parameters';
import {
  GLOBALS,
  ofKind,
  type ClassValue,
  type Invocation,
  type ProgramPoint,
  type Values,
} from '../values/value';
import { referencesByName, type Resolver } from './references';

/** Where a function ends up. */
export type Use =
  | { kind: 'called'; call: Invocation }
  /** Given to code that cannot be seen into, as an argument or inside one. */
  | { kind: 'handed'; call: Invocation; isOption?: true }
  | { kind: 'exported'; name: string; node: ts.Node };

/** A property of an object literal that holds a function. Some frameworks find their handlers so. */
export interface Holder extends ProgramPoint<ts.ObjectLiteralElementLike> {
  object: ts.ObjectLiteralExpression;
}

/** Follows one function through the variables, properties, arguments and results that hold it. */
export class FunctionFlow {
  /** Those that the function was found in on its way. */
  readonly holders: Holder[] = [];
  /** Where it is put into an array, a map or an object from which nothing reads it by name. */
  readonly stores: ProgramPoint[] = [];
  /** What is being followed is an array that holds the function. */
  private isInArray = false;
  private readonly seen = new Map<ts.Node, Set<Frame>>();
  /** The runs of each helper, by the call that first handed the function over. */
  private readonly runs = new Map<Invocation, Map<ts.Node, Set<Frame>>>();
  private cuts = 0;
  private steps = 0;
  private depth = 0;

  constructor(private readonly resolver: Resolver) {}

  usesOf({ owner, closure }: Frame): Use[] {
    if (!closure || !isFunction(owner)) return [];
    const point = { node: owner, frame: closure };
    const values: Values = [{ kind: 'function', node: owner, closure }];
    if (ts.isConstructorDeclaration(owner)) return this.usesOfClass(classValueOf(owner.parent, closure));
    if (ts.isFunctionDeclaration(owner)) return this.followDeclaration(owner, closure, values);
    if (ts.isFunctionExpression(owner) || ts.isArrowFunction(owner)) return this.follow(point);
    return this.followProperty(point, keyOf(owner.name), values);
  }

  usesOfClass(value: ClassValue): Use[] {
    const { node, closure: frame } = value;
    return ts.isClassExpression(node)
      ? this.follow({ node, frame })
      : this.followDeclaration(node, frame, [value]);
  }

  private follow(point: ProgramPoint): Use[] {
    const frames = getOrCreate(this.seen, point.node, () => new Set());
    if (frames.has(point.frame)) return [];
    const isTooDeep = this.depth >= LIMITS.nesting.value;
    if (isTooDeep || ++this.steps > LIMITS.functionUses.value) {
      this.cut(point.frame, isTooDeep ? 'nesting' : 'functionUses');
      return [];
    }
    frames.add(point.frame);
    this.depth++;
    const uses = this.followOnce(point);
    this.depth--;
    return uses;
  }

  private cut({ project }: Frame, limit: Limit): void {
    this.cuts++;
    project.memo.cut(limit);
  }

  private followOnce(point: ProgramPoint): Use[] {
    const { frame } = point;
    const node = withWrappers(point.node);
    const { parent } = node;
    const values = (): Values => evaluate(point.node as ts.Expression, frame);
    const call = callOf(node);
    if (call) return [{ kind: 'called', call: invocationOf({ node: call, frame }) }];
    const taking = callTaking(node);
    if (isStored(node)) this.noteStore({ node, frame });
    if (taking) return this.followArgument(invocationOf({ node: taking.call, frame }), taking.index);
    const access = accessOn(node);
    if (access) return this.followAccess(access, frame, values);

    if (ts.isVariableDeclaration(parent) || ts.isParameter(parent))
      return this.followDeclaration(parent, frame, values());
    if (
      ts.isPropertyAssignment(parent) ||
      ts.isShorthandPropertyAssignment(parent) ||
      ts.isPropertyDeclaration(parent)
    ) {
      return this.followProperty({ node: parent, frame }, keyOf(parent.name), values());
    }
    if (isAssignment(parent))
      return parent.right === node ? this.followAssignment(parent, frame, values()) : [];
    if (ts.isExportAssignment(parent)) return this.followExport('default', parent, frame, values());
    if (ts.isExportSpecifier(parent)) return this.followExport(parent.name.text, parent, frame, values());
    if (ts.isReturnStatement(parent) || ts.isArrowFunction(parent)) return this.followResult(frame);
    if (ts.isExpressionWithTypeArguments(parent) && ts.isClassLike(parent.parent.parent)) {
      return this.followSubclass(parent.parent.parent, frame);
    }
    if (ts.isArrayLiteralExpression(parent)) return this.followArray({ node: parent, frame });
    return passesOn(node) ? this.follow({ node: parent, frame }) : [];
  }

  private followArray(point: ProgramPoint): Use[] {
    const { isInArray } = this;
    this.isInArray = true;
    const uses = this.follow(point);
    this.isInArray = isInArray;
    return uses;
  }

  private noteStore(point: ProgramPoint): void {
    if (!this.isInArray) this.stores.push(point);
  }

  private followAll(nodes: readonly ts.Node[], from: Frame): Use[] {
    return nodes.flatMap((node) => this.follow(pointOf(node, from)));
  }

  private followNamed(name: string | undefined, from: Frame, values: Values): Use[] {
    return name === undefined
      ? []
      : this.followAll(referencesByName(from.project, name, values, this.resolver), from);
  }

  private followAccess(access: ts.PropertyAccessExpression, frame: Frame, values: () => Values): Use[] {
    const node = callOf(access);
    const name = access.name.text;
    if (!node) return [];
    if (name === 'bind') return this.follow({ node, frame });
    if (name === 'call' || name === 'apply')
      return [{ kind: 'called', call: invocationOf({ node, frame }, 1) }];
    const fires = ofKind(this.resolver(values()), 'external').some((policy) => firedThrough(policy) === name);
    return fires ? [{ kind: 'called', call: invocationOf({ node, frame }) }] : [];
  }

  private followArgument(call: Invocation, index: number): Use[] {
    const callees = this.resolver(evaluate(call.node.expression, call.frame));
    const { cuts } = this;
    const inside = ofKind(callees, 'function').flatMap((callee) => {
      const parameter = parametersOf(callee.node)[index];
      const frame = parameter && enter(callee, call);
      return frame && this.admits(frame, call) ? this.followAll(referencesTo(parameter), frame) : [];
    });
    // A helper that was not followed to its end is not code that cannot be seen into.
    if (this.cuts > cuts || inside.some(({ kind }) => kind !== 'exported')) return inside;
    const onward = mayReturnWrapper(call.node, callees) ? this.follow(call) : [];
    return onward.some(({ kind }) => kind !== 'exported') ? onward : [...onward, { kind: 'handed', call }];
  }

  /** Helpers that each hand a function on twice double the ways to the last of them. */
  private admits(run: Frame, call: Invocation): boolean {
    let first = call;
    while (first.frame.call) first = first.frame.call;
    const runs = getOrCreate(
      getOrCreate(this.runs, first, () => new Map()),
      run.owner,
      () => new Set(),
    );
    if (runs.add(run).size <= LIMITS.helperPaths.value) return true;
    this.cut(run, 'helperPaths');
    return false;
  }

  private followDeclaration(declaration: ts.NamedDeclaration, frame: Frame, values: Values): Use[] {
    const flags = ts.getCombinedModifierFlags(declaration);
    const name = flags & ts.ModifierFlags.Default ? 'default' : keyOf(declaration.name);
    const local = this.followAll(referencesTo(declaration), frame);
    const isExported = name !== undefined && flags & ts.ModifierFlags.Export;
    return isExported ? [...local, ...this.followExport(name, declaration, frame, values)] : local;
  }

  private followExport(name: string, node: ts.Node, frame: Frame, values: Values): Use[] {
    const names = name === 'default' ? frame.project.defaultNamesOf(node.getSourceFile().fileName) : [name];
    return [
      { kind: 'exported', name, node },
      ...names.flatMap((each) => this.followNamed(each, frame, values)),
    ];
  }

  private followProperty({ node, frame }: ProgramPoint, name: string | undefined, values: Values): Use[] {
    const named = this.followNamed(name, frame, values);
    if (ts.isObjectLiteralElementLike(node) && ts.isObjectLiteralExpression(node.parent)) {
      this.holders.push({ node, frame, object: node.parent });
      if (named.length === 0) this.noteStore({ node, frame });
    }
    const taking = ts.isObjectLiteralExpression(node.parent) ? callTaking(node.parent) : undefined;
    if (named.length > 0 || !taking) return named;
    return [{ kind: 'handed', call: invocationOf(pointOf(taking.call, frame)), isOption: true }];
  }

  private followAssignment({ left }: ts.BinaryExpression, frame: Frame, values: Values): Use[] {
    if (isExportsObject(left)) return this.followExport('default', left, frame, values);
    if (ts.isPropertyAccessExpression(left)) {
      const name = left.name.text;
      return isExportsObject(left.expression)
        ? this.followExport(name, left, frame, values)
        : this.followNamed(name, frame, values);
    }
    const declaration = ts.isIdentifier(left) ? declarationOf(left) : undefined;
    return declaration ? this.followDeclaration(declaration, frame, values) : [];
  }

  private followResult(frame: Frame): Use[] {
    if (frame.call) return this.follow(frame.call);
    // What holds a factory does not hold the function that it returns.
    const [holders, stores] = [this.holders.length, this.stores.length];
    const uses = this.usesOf(frame);
    this.holders.length = holders;
    this.stores.length = stores;
    return uses.flatMap((use) => (use.kind === 'called' ? this.follow(use.call) : []));
  }

  private followSubclass(node: ts.ClassLikeDeclaration, frame: Frame): Use[] {
    const constructor = constructorOf(node);
    if (!constructor) return this.usesOfClass(classValueOf(node, frame));
    return callsOf(constructor)
      .filter(({ expression }) => expression.kind === ts.SyntaxKind.SuperKeyword)
      .map((call) => ({ kind: 'called', call: invocationOf(pointOf(call, frame)) }));
  }
}

const CHOICES = new Set([ts.SyntaxKind.BarBarToken, ts.SyntaxKind.QuestionQuestionToken]);

/** As a branch of `?:`, `||` or `??` does. */
export function passesOn(node: ts.Node): boolean {
  const { parent } = node;
  if (ts.isConditionalExpression(parent)) return parent.condition !== node;
  return ts.isBinaryExpression(parent) && CHOICES.has(parent.operatorToken.kind);
}

/** The methods that put something into an array, a Set or a Map. */
export const STORES = /^(push|unshift|add|set)$/;

function isStored(node: ts.Node): boolean {
  const { parent } = node;
  if (isCall(parent)) return STORES.test(calleeName(parent) ?? '');
  if (isAssignment(parent))
    return parent.right === node && isAccess(parent.left) && !isOwnOrExport(parent.left);
  return ts.isArrayLiteralExpression(parent);
}

function isOwnOrExport(target: ts.AccessExpression): boolean {
  const { expression } = target;
  return (
    expression.kind === ts.SyntaxKind.ThisKeyword || isExportsObject(expression) || isExportsObject(target)
  );
}

/** Whether a library call that takes a function may give one back, as middleware and memoizers do. */
function mayReturnWrapper(call: CallNode, callees: Values): boolean {
  const libraries = ofKind(callees, 'external').filter(({ module }) => module !== GLOBALS);
  if (libraries.length === 0 || isAwaited(call)) return false;
  const isBuiltOnce = !isFunction(ownerOf(call)) || ts.isConstructorDeclaration(ownerOf(call));
  const isPlainFunction = libraries.some(({ path }) => !/[(!]/.test(path) || path.endsWith('.wrap'));
  return isPlainFunction && (isBuiltOnce || ts.isNewExpression(call));
}
