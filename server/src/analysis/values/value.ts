import type ts from 'typescript';
import { getOrCreate } from '../../collections';
import type { CallNode, FunctionNode } from '../../syntax/nodes';
import type { Mutation } from '../../syntax/writes';
import { reachableFrom } from '../search';
import type { Frame } from './frames';

/** What an expression may be: one value for each branch. Promises stand for what they resolve to. */
export type Values = readonly Value[];

export type Value =
  | { kind: 'nothing' }
  | Unknown
  | { kind: 'constant'; value: string | number | boolean }
  | { kind: 'text'; parts: Values[] }
  | { kind: 'object'; node: ts.ObjectLiteralExpression | ts.EnumDeclaration; frame: Frame }
  /** Later layers win, as in `Object.assign`. A `...rest` is without the keys before it. */
  | { kind: 'merged'; layers: Values[]; without?: string[]; frame: Frame }
  | Mutated
  | ArrayValue
  /** A declared array, Map or Record. */
  | { kind: 'collection'; of: Values }
  | FunctionValue
  | ClassValue
  | Instance
  /** Something known only by an interface or a type literal. */
  | { kind: 'shape'; node: ts.InterfaceDeclaration | ts.TypeLiteralNode; frame: Frame }
  | { kind: 'module'; node: ts.SourceFile | ts.ModuleBlock; frame: Frame }
  | External
  | Parameter;

/** A node, in the run of its function that is being looked at. */
export interface ProgramPoint<Node extends ts.Node = ts.Node> {
  node: Node;
  frame: Frame;
}

/** `args` differ from the node's own for `f.call(self, …)`. */
export interface Invocation extends ProgramPoint<CallNode> {
  args: readonly ts.Expression[];
}

export interface Unknown {
  kind: 'unknown';
  /** The expression that stands for it best, for naming it. */
  origin?: ts.Node;
  /** Declared to be a function, so that its callers may show which one. */
  signature?: ts.SignatureDeclaration;
  /** Its declared type, where that is of a package which the catalog does not know. */
  declaredAs?: Values;
}

/** An object with the later changes that can come before `readAt`. */
export interface Mutated {
  kind: 'mutated';
  base: Values;
  mutations: Mutation[];
  frame: Frame;
  readAt?: ts.Node;
}

export interface ArrayValue {
  kind: 'array';
  items: readonly ts.Expression[];
  frame: Frame;
}

export interface FunctionValue {
  kind: 'function';
  node: FunctionNode;
  closure: Frame;
  self?: Value;
}

export interface ClassValue {
  kind: 'class';
  node: ts.ClassLikeDeclaration;
  closure: Frame;
}

export interface Instance {
  kind: 'instance';
  of: ClassValue;
  /** Absent for `this` and for declared types, which stand for any instance of the class or a subclass. */
  made?: Invocation;
  /** Set for `super`, whose members are looked for above this class. */
  superOf?: { self: Instance; node: ts.ClassLikeDeclaration };
}

export type AccessStep =
  | { kind: 'member'; name: string }
  | { kind: 'call'; invocation: Invocation }
  /** An argument that the call before it gives to a callback. */
  | { kind: 'callback'; index: number }
  /** A value that is declared to be of the type before it. */
  | { kind: 'typed'; point: ProgramPoint };

interface AccessPath<Self> {
  /** Members joined by dots, `()` for a call, `<n>` for a callback's argument, `!` after a type. */
  path: string;
  parent?: Self;
  step?: AccessStep;
  /** Equal trails are the same object. */
  next: Map<unknown, Self>;
}

/** Something from outside the project, known by the steps that lead to it from an import or a global. */
export interface External extends AccessPath<External> {
  kind: 'external';
  module: string;
}

/** Something that depends on the callers of a function that is looked at on its own. */
export interface Parameter extends AccessPath<Parameter> {
  kind: 'parameter';
  node: ts.ParameterDeclaration;
  frame: Frame;
  /** A default stands beside it, so a caller that leaves it out adds no value. */
  hasDefault?: boolean;
}

export const GLOBALS = 'globalThis';
/** The name of a member whose key is computed at run time. */
export const ANY_KEY = '*';
export const NOTHING: Values = [{ kind: 'nothing' }];
export const UNKNOWN: Values = [{ kind: 'unknown' }];
export const WHEN_CUT = { byCycle: [] as Values, byLimit: UNKNOWN };

export function constant(value: string | number | boolean): Values {
  return [{ kind: 'constant', value }];
}

export function union(...branches: Values[]): Values {
  if (branches.length === 1 && branches[0]) return branches[0];
  return unionOver(branches, (values) => values);
}

export function unionOver<Item>(items: readonly Item[], valuesOf: (item: Item) => Values): Values {
  if (items.length === 1) return valuesOf(items[0] as Item);
  const values: Value[] = [];
  let seen: Set<Value> | undefined;
  for (const item of items) {
    for (const value of valuesOf(item)) {
      // This is the hottest path, and most of its lists are too short for a Set to pay.
      if (values.length > 16) seen ??= new Set(values);
      if (seen ? seen.has(value) : values.includes(value)) continue;
      values.push(value);
      seen?.add(value);
    }
  }
  return values;
}

export function extend(value: External | Parameter, step: AccessStep): Values {
  const [key, text] = describeStep(step, value.path === '');
  const next: Map<unknown, Value> = value.next;
  const create = (): Value =>
    ({ ...value, path: value.path + text, parent: value, step, next: new Map(), hasDefault: false }) as Value;
  return [getOrCreate(next, key, create)];
}

function describeStep(step: AccessStep, isFirst: boolean): [key: unknown, text: string] {
  switch (step.kind) {
    case 'member':
      return [step.name, isFirst ? step.name : `.${step.name}`];
    case 'call':
      return [step.invocation, '()'];
    case 'callback':
      return [step.index, `<${step.index}>`];
    case 'typed':
      return [step.point.node, '!'];
  }
}

/** From the import or parameter itself to the value. */
export function prefixesOf<Self extends External | Parameter>(value: Self): Self[] {
  const prefixes = [value];
  for (let each = value.parent; each; each = each.parent) prefixes.push(each as Self);
  return prefixes.reverse();
}

/** The call or `new` that gave this value, if that was its last step. */
export function madeBy(value: Value | undefined): Invocation | undefined {
  return value?.kind === 'external' && value.step?.kind === 'call' ? value.step.invocation : undefined;
}

export function isGlobal(value: Value, path: string): value is External {
  return value.kind === 'external' && value.module === GLOBALS && value.path === path;
}

/** `NAME` for `process.env.NAME`. */
export function variableNameOf(value: Value): string | undefined {
  const isGlobals = value.kind === 'external' && value.module === GLOBALS;
  return isGlobals ? /^process\.env\.(\w+)$/.exec(value.path)?.[1] : undefined;
}

export function ofKind<Kind extends Value['kind']>(
  values: Values,
  kind: Kind,
): Extract<Value, { kind: Kind }>[] {
  return values.filter((value): value is Extract<Value, { kind: Kind }> => value.kind === kind);
}

/** The objects themselves, without what is later done to them. */
export function unmutated(values: Values): Values {
  const all = reachableFrom(values, (value) => (value.kind === 'mutated' ? value.base : []));
  return [...all].filter(({ kind }) => kind !== 'mutated');
}

export function stringsIn(values: Values): string[] {
  return ofKind(values, 'constant').flatMap(({ value }) => (typeof value === 'string' ? [value] : []));
}

/** The largest number that is written out, a default beside an environment variable included. */
export function numberIn(values: Values): number | undefined {
  const numbers = values.flatMap((value) => {
    if (isGlobal(value, 'Infinity') || isGlobal(value, 'Number.POSITIVE_INFINITY')) return [Infinity];
    return value.kind === 'constant' && typeof value.value === 'number' ? [value.value] : [];
  });
  return numbers.length > 0 ? Math.max(...numbers) : undefined;
}
