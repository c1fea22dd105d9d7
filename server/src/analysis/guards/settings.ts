import ts from 'typescript';
import type { Setting } from '../../catalog/policy-entry';
import { ValueReader } from '../graph/value-reader';
import { calleeName } from '../../syntax/nodes';
import { truthOfValue } from '../values/conditions';
import { argumentOf } from '../values/evaluate';
import { madeBy, numberIn, type Invocation, type Values } from '../values/value';

/** `off` is missing or `false`, with no default. `unread` is there, with a value that cannot be worked out. */
export type Reading = number | 'off' | 'unread';

export function readSetting(made: Invocation, setting: Setting): Reading {
  const { argument, otherwise, times = 1, plus = 0 } = setting;
  if (argument === undefined) return otherwise ?? 'off';
  if (setting.madeBy && !isMadeBy(optionOf(made, argument, setting.madeBy[0]), setting.madeBy[1]))
    return 'off';
  const values = setting.madeBy && !setting.option ? [] : valuesOf(made, argument, setting.option);
  const number = numberIn(values) ?? (values.every(({ kind }) => kind === 'nothing') ? otherwise : undefined);
  if (number !== undefined) return number * times + plus;
  return values.every((value) => truthOfValue(value) === false) ? 'off' : 'unread';
}

/** Many functions take either a number or an object of options that holds it. */
function valuesOf(made: Invocation, argument: number, option: string | undefined): Values {
  const whole = optionOf(made, argument);
  return numberIn(whole) === undefined ? optionOf(made, argument, option) : whole;
}

export function optionOf(made: Invocation, argument: number, option?: string): Values {
  const reader = new ValueReader('all-callers');
  const values = argumentOf(made, argument);
  return option ? reader.option(values, option).flatMap((slot) => slot.values) : reader.read(values);
}

function isMadeBy(values: Values, name: RegExp | false): boolean {
  if (!name) return values.every(({ kind }) => kind === 'constant');
  return values.some((value) => {
    const node = madeBy(value)?.node;
    return node !== undefined && ts.isNewExpression(node) && name.test(calleeName(node) ?? '');
  });
}

export function numberOf(reading: Reading): number | undefined {
  return typeof reading === 'number' ? reading : undefined;
}
