import ts from 'typescript';
import type { FalseBound, Limiter, SizeEntry, WaitEntry } from '../../catalog/store-entry';
import { spanOf, unwrap } from '../../syntax/nodes';
import type { Pool, StoreClient, Wait } from '../store-client';
import { openFrame } from '../values/frames';
import { resultOf } from '../values/invoke';
import { constant, isGlobal, numberIn, stringsIn, UNKNOWN, type Value, type Values } from '../values/value';
import type { Choice } from './choose-entry';
import { UNREAD_OPTIONS } from './given-options';

interface Setting {
  name: string;
  node: ts.Node;
  values: Values;
}

export function waitOf({ limiters, defaultMs }: WaitEntry, choice: Choice): Wait {
  if (choice.doubt) return { state: 'unknown', reason: choice.doubt };
  for (const limiter of limiters) {
    const [wait] = settingsOf(limiter, choice).flatMap((setting) => waitSetBy(setting, limiter) ?? []);
    if (wait) return wait;
  }
  if (mayBeHidden(limiters, choice)) return { state: 'unknown', reason: UNREAD_OPTIONS };
  return defaultMs === undefined ? { state: 'none' } : { state: 'default', ms: defaultMs };
}

export function sizeOf(entry: SizeEntry, choice: Choice): Pool {
  const [setting] = entry.size.flatMap((limiter) => settingsOf(limiter, choice));
  if (setting) return { state: 'set', size: amountIn(setting.values), at: spanOf(setting.node) };
  return choice.doubt || mayBeHidden(entry.size, choice)
    ? { state: 'unknown' }
    : { state: 'default', size: entry.default };
}

export function falseBoundsOf(all: readonly FalseBound[], choice: Choice): StoreClient['falseBounds'] {
  return all.flatMap((bound) =>
    settingsOf(bound, choice)
      .slice(0, 1)
      .map(({ name, node }) => ({ name, because: bound.because, at: spanOf(node) })),
  );
}

/** Whether a URL that cannot be read to its end could hold one of them. */
export function mayBeInUrl({ limiters }: WaitEntry, { entry, given }: Choice): boolean {
  return (
    limiters.some(({ urlParameter }) => urlParameter) &&
    given.addresses(entry.addressOptions).some(({ text, isUrl }) => isUrl && /^\*|[?&]\*/.test(text))
  );
}

function mayBeHidden(limiters: readonly Limiter[], { given }: Choice): boolean {
  return limiters.some(({ option }) => option && given.mayHide(option));
}

function settingsOf({ option, urlParameter }: Limiter, { entry, given }: Choice): Setting[] {
  if (option)
    return given
      .written(option)
      .filter(({ values }) => values.some(({ kind }) => kind !== 'nothing'))
      .map((slot) => ({ ...slot, name: option }));
  const parameter = new RegExp(`[?&]${urlParameter}=([^&#]*)`);
  return given.addresses(entry.addressOptions).flatMap(({ text, node }) => {
    const value = parameter.exec(text)?.[1];
    if (value === undefined) return [];
    return {
      name: `${urlParameter} in the URL`,
      node,
      values: /^\d+$/.test(value) ? constant(value) : UNKNOWN,
    };
  });
}

function waitSetBy(setting: Setting, { unit, isNumberOnly }: Limiter): Wait | undefined {
  const { name: option, values } = setting;
  const at = spanOf(setting.node);
  if (typeof unit === 'object')
    return values.some((value) => maySwitch(value, unit.switchedTo))
      ? { state: 'capped', option, at }
      : undefined;
  if (isNumberOnly && isString(setting)) return undefined;
  const found = amountIn(values);
  // To most clients zero is no limit. Beside a value from outside, it is only the default.
  const isOff = found === Infinity || (found === 0 && !isNumberOnly);
  if (isOff && values.every((value) => value.kind === 'constant' || isGlobal(value, 'Infinity')))
    return undefined;
  const amount = isOff ? undefined : found;
  if (unit === 'count') return { state: 'capped', count: amount, option, at };
  return { state: 'set', ms: amount && amount * (unit === 'seconds' ? 1000 : 1), option, at };
}

/** A function switches it by returning that value, or an error. */
function maySwitch(value: Value, to: boolean): boolean {
  if (value.kind === 'constant') return value.value === to;
  if (value.kind !== 'function') return value.kind !== 'nothing';
  return resultOf(openFrame(value.node, value.closure)).some(
    (result) => (result.kind === 'constant' && result.value === to) || isGlobal(result, 'Error()'),
  );
}

/** The evaluator sees through `Number(…)`, so only the syntax tells a variable that was never converted. */
function isString({ node, values }: Setting): boolean {
  if (stringsIn(values).length === values.length) return true;
  return ts.isPropertyAssignment(node) && /^process\.env\.\w+$/.test(unwrap(node.initializer).getText());
}

function amountIn(values: Values): number | undefined {
  const digits = stringsIn(values).find((text) => /^\d+$/.test(text));
  return numberIn(values) ?? (digits === undefined ? undefined : Number(digits));
}
