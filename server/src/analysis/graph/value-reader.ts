import ts from 'typescript';
import { isOptionHolder } from '../../catalog/clients/option-holders';
import { asDeclared } from '../values/declared-types';
import { argumentOf } from '../values/evaluate';
import { elementsOf, MISSING, slots, type Slot } from '../values/members';
import {
  ANY_KEY,
  madeBy,
  numberIn,
  ofKind,
  UNKNOWN,
  variableNameOf,
  type Parameter,
  type Value,
  type Values,
} from '../values/value';
import { isCallbackParameter, resolve } from './resolve';

const MAX_DEPTH = 8;

/** Reads values and options, either across all callers or noting which parameters the answer rests on. */
export class ValueReader {
  readonly open = new Set<Parameter>();

  constructor(private readonly callers: 'all-callers' | 'one-caller') {}

  read(values: Values): Values {
    const read = this.callers === 'all-callers' ? resolve(values) : resolve(values, isCallbackParameter);
    ofKind(read, 'parameter').forEach((parameter) => this.open.add(parameter));
    return read;
  }

  /** Like `read`, but stops at an item of a list that is passed in, whose callers only show more of the data. */
  readSettings(values: Values): Values {
    const read = resolve(values, this.callers === 'all-callers' ? isSetting : isCallbackSetting);
    ofKind(read, 'parameter')
      .filter(isSetting)
      .forEach((parameter) => this.open.add(parameter));
    return read;
  }

  /** A dotted path of options. The slots' values are read too. */
  option(values: Values, path: string): Slot[] {
    const inside = (found: Slot[], name: string): Slot[] =>
      found.flatMap((slot) =>
        slot.isMissing ? [slot] : slot.values.flatMap((value) => this.slots(value, name)),
      );
    return path
      .split(/(?<!\\)\./)
      .map((name) => name.replace('\\.', '.'))
      .reduce(inside, [{ values }]);
  }

  private slots(container: Value, name: string, depth = 0): Slot[] {
    if (depth > MAX_DEPTH) return [{ values: UNKNOWN }];
    const made = madeBy(container);
    if (made && (ts.isNewExpression(made.node) || keepsOptions(container))) {
      if (/^\d$/.test(name)) return [{ node: made.node, values: this.read(argumentOf(made, Number(name))) }];
      return argumentOf(made, 0).flatMap((options) => this.slots(options, name, depth + 1));
    }
    if (container.kind === 'array' && name === ANY_KEY)
      return [{ values: this.read(elementsOf([container])) }];
    if (['constant', 'text', 'function', 'array'].includes(container.kind) || variableNameOf(container))
      return MISSING;
    return slots([container], name).flatMap((slot) => {
      if (slot.node) return [{ ...slot, values: this.read(slot.values) }];
      return slot.isMissing ? [slot] : slot.values.flatMap((value) => this.unseen(value, name, depth));
    });
  }

  /** A property of something opaque. If that is a parameter, its callers or its type may tell more. */
  private unseen(value: Value, name: string, depth: number): Slot[] {
    if (value.kind !== 'parameter' || !value.parent || depth >= MAX_DEPTH) return [{ values: [value] }];
    const { parent } = value;
    if (slots(asDeclared([parent]), name).every((slot) => slot.isMissing)) return MISSING;
    return this.read([parent]).flatMap((given) =>
      given === parent ? [{ values: [value] }] : this.slots(given, name, depth + 1),
    );
  }
}

function isSetting({ path }: Parameter): boolean {
  return !/\.(\*|\d+)\./.test(path);
}

function isCallbackSetting(parameter: Parameter): boolean {
  return isSetting(parameter) && isCallbackParameter(parameter);
}

function keepsOptions(value: Value): boolean {
  return value.kind === 'external' && isOptionHolder(value.module, value.path);
}

/** The number in an expression's values, whoever passes it. */
export function numberFrom(values: Values): number | undefined {
  return numberIn(resolve(values));
}
