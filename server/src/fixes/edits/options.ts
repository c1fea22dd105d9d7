import ts from 'typescript';
import { keyOf, type CallNode } from '../../syntax/nodes';
import { withhold } from '../fix';
import type { Draft } from './draft';
import { addArguments, addProperties, removeProperty } from './lists';

/** Where a call's options are, or would go. */
export interface OptionsSlot {
  call: CallNode;
  index: number;
  /** Absent where the call has no options yet. */
  given: ts.Expression | undefined;
  /** What stands for each missing argument before them. */
  filler: string;
  /** How many arguments come before the callback, or in all. */
  count: number;
}

export interface Option {
  /** A dotted path. */
  name: string;
  /** The code for its value, or a function that makes it from the value that is written now. */
  value: string | ((written: ts.Expression | undefined) => string);
  /** By default a new option goes before any spread, so that what callers hand in still wins. */
  overridesSpread?: boolean;
  /** A property to drop. The new one takes its place where they are in the same object. */
  replaces?: ts.ObjectLiteralElementLike;
}

export function slotAt(
  call: CallNode,
  index: number,
  filler = 'undefined',
  count = call.arguments?.length ?? 0,
): OptionsSlot {
  if (call.arguments?.slice(0, index + 1).some(ts.isSpreadElement)) withhold('its arguments are spread');
  return { call, index, given: index < count ? call.arguments?.[index] : undefined, filler, count };
}

/** The expression inside parentheses and casts. */
export function bare(node: ts.Expression): ts.Expression {
  const isWrapper =
    ts.isParenthesizedExpression(node) || ts.isAssertionExpression(node) || ts.isSatisfiesExpression(node);
  return isWrapper ? bare(node.expression) : node;
}

export function isNothing(node: ts.Expression): boolean {
  return /^(undefined|null|void 0)$/.test(bare(node).getText());
}

/** An expression's code, safe to put beside any operator. */
export function operand(node: ts.Expression): string {
  return ts.isLeftHandSideExpression(node) ? node.getText() : `(${node.getText()})`;
}

export function propertyNamed(
  object: ts.ObjectLiteralExpression,
  key: string,
): ts.ObjectLiteralElementLike | undefined {
  return object.properties.findLast(({ name }) => keyOf(name) === key);
}

export function valueOf(property: ts.Node): ts.Expression {
  if (ts.isShorthandPropertyAssignment(property)) return property.name;
  return ts.isPropertyAssignment(property)
    ? property.initializer
    : withhold('its option is not a plain value');
}

/** The value that is written out at a dotted path, looking through constructors. */
export function writtenAt(options: ts.Expression | undefined, name: string): ts.Expression | undefined {
  return name.split('.').reduce((outer: ts.Expression | undefined, key) => {
    const inner = outer && bare(outer);
    const object = inner && ts.isNewExpression(inner) ? inner.arguments?.[0] : inner;
    const property = object && ts.isObjectLiteralExpression(object) && propertyNamed(object, key);
    return property ? valueOf(property) : undefined;
  }, options);
}

export function setOptions(draft: Draft, slot: OptionsSlot, options: Option[]): void {
  if (options.length === 0) return;
  for (const { name, replaces } of options) {
    const parent = name.includes('.') ? writtenAt(slot.given, name.replace(/\.\w+$/, '')) : slot.given;
    const isInPlace = parent && bare(parent) === replaces?.parent && !writtenAt(slot.given, name);
    if (replaces && !isInPlace) removeProperty(draft, replaces);
  }
  if (slot.given) setIn(draft, slot.given, options);
  else setArgument(draft, slot, objectOf(options));
}

export function setArgument(
  draft: Draft,
  { call, index, given, filler, count }: OptionsSlot,
  code: string,
): void {
  if (given) draft.replace(given, code);
  else addArguments(draft, call, count, [...Array<string>(index - count).fill(filler), code]);
}

/** Copying one of these would lose its methods. */
const HOLDS_INSTANCE = /handler|agent|dispatcher/i;

export function setIn(draft: Draft, target: ts.Expression, options: Option[], key = ''): void {
  const node = bare(target);
  if (ts.isObjectLiteralExpression(node)) return setInLiteral(draft, node, options);
  if (isNothing(node) || (key && ts.isNumericLiteral(node))) return draft.replace(node, objectOf(options));
  if (ts.isNewExpression(node) && key) return setOptions(draft, slotAt(node, 0), options);
  const isCopyable = !ts.isLiteralExpression(node) && !ts.isNewExpression(node) && !ts.isFunctionLike(node);
  if (!isCopyable || HOLDS_INSTANCE.test(key))
    withhold(`its ${key || 'options'} cannot be extended in place`);

  const [early, late] = splitBySpread(options).map(propertiesOf);
  const spread = `{ ${[...(early ?? []), '...'].join(', ')}`;
  const isShorthand = ts.isShorthandPropertyAssignment(target.parent);
  const [open, close] = ts.isLeftHandSideExpression(target) ? ['', ''] : ['(', ')'];
  draft.insertBefore(target, `${isShorthand ? `${key}: ` : ''}${spread}${open}`);
  draft.insertAfter(target, `${[close, ...(late ?? [])].join(', ')} }`);
}

function setInLiteral(draft: Draft, object: ts.ObjectLiteralExpression, options: Option[]): void {
  const missing: Option[] = [];
  for (const [key, group] of byFirstKey(options)) {
    const property = propertyNamed(object, key);
    const own = group.find(({ name }) => name === '');
    if (!property && own?.replaces?.parent === object)
      draft.replace(own.replaces, propertyOf(key, codeOf(own)));
    else if (!property) missing.push(...options.filter(({ name }) => name.split('.')[0] === key));
    else if (own) replaceValue(draft, property, codeOf(own, valueOf(property)));
    else setIn(draft, valueOf(property), group, key);
  }
  const spread = object.properties.find(ts.isSpreadAssignment);
  const [early, late] = spread ? splitBySpread(missing) : [[], missing];
  addProperties(draft, object, propertiesOf(early), spread);
  addProperties(draft, object, propertiesOf(late));
}

export function replaceValue(draft: Draft, property: ts.ObjectLiteralElementLike, code: string): void {
  const written = valueOf(property);
  const key = keyOf(property.name) ?? '';
  if (written.getText() === code) return;
  if (key === code || written === property.name) draft.replace(property, propertyOf(key, code));
  else draft.replace(written, code);
}

function splitBySpread(options: Option[]): [Option[], Option[]] {
  // Options that share an outer key must stay together.
  const late = options.filter(({ overridesSpread }) => overridesSpread).map(({ name }) => name.split('.')[0]);
  const isLate = ({ name }: Option): boolean => late.includes(name.split('.')[0]);
  return [options.filter((option) => !isLate(option)), options.filter(isLate)];
}

function byFirstKey(options: Option[]): Map<string, Option[]> {
  const groups = new Map<string, Option[]>();
  for (const option of options) {
    const [key = '', ...rest] = option.name.split('.');
    groups.set(key, [...(groups.get(key) ?? []), { ...option, name: rest.join('.') }]);
  }
  return groups;
}

function codeOf({ value }: Option, written?: ts.Expression): string {
  return typeof value === 'string' ? value : value(written);
}

function propertyOf(key: string, code: string): string {
  return key === code ? key : `${key}: ${code}`;
}

function propertiesOf(options: Option[]): string[] {
  return [...byFirstKey(options)].map(([key, group]) => {
    const own = group.find(({ name }) => name === '');
    return propertyOf(key, own ? codeOf(own) : objectOf(group));
  });
}

export function objectOf(options: Option[]): string {
  return `{ ${propertiesOf(options).join(', ')} }`;
}
