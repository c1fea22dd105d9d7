import ts from 'typescript';
import { isOptionHolder } from '../../catalog/clients/option-holders';
import { LIMITS } from '../../limits';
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
import { growsByRecursion, isCallbackParameter, resolve, type Trail } from './resolve';

/** An object that may hold an option, and the parameters that it was reached through. */
interface Container {
  value: Value;
  trail: Trail | undefined;
}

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
      found.flatMap((slot) => (slot.isMissing ? [slot] : this.slots(slot.values, name)));
    return path
      .split(/(?<!\\)\./)
      .map((name) => name.replace('\\.', '.'))
      .reduce(inside, [{ values }]);
  }

  /** Each object is looked into once, however many ways lead to it. */
  private slots(values: Values, name: string): Slot[] {
    const found: Slot[] = [];
    const seen = new Set<Value>();
    const pending: (Container | Slot)[] = values.map((value) => ({ value, trail: undefined })).reverse();
    for (let next = pending.pop(); next; next = pending.pop()) {
      if ('values' in next) found.push(next);
      else if (next.trail && seen.size > LIMITS.tracedArguments.value) {
        next.trail.parameter.frame.project.memo.cut('tracedArguments');
        return [...found, { values: UNKNOWN }];
      } else if (!seen.has(next.value)) {
        seen.add(next.value);
        for (const each of this.lookInto(next, name).toReversed()) pending.push(each);
      }
    }
    // Only objects that are made of each other give nothing at all.
    return found.length > 0 || values.length === 0 ? found : [{ values: UNKNOWN }];
  }

  private lookInto({ value: container, trail }: Container, name: string): (Container | Slot)[] {
    const made = madeBy(container);
    if (made && (ts.isNewExpression(made.node) || keepsOptions(container))) {
      if (/^\d$/.test(name)) return [{ node: made.node, values: this.read(argumentOf(made, Number(name))) }];
      return argumentOf(made, 0).map((value) => ({ value, trail }));
    }
    if (container.kind === 'array' && name === ANY_KEY)
      return [{ values: this.read(elementsOf([container])) }];
    if (['constant', 'text', 'function', 'array'].includes(container.kind) || variableNameOf(container))
      return MISSING;
    return slots([container], name).flatMap((slot) => {
      if (slot.node) return [{ ...slot, values: this.read(slot.values) }];
      return slot.isMissing ? [slot] : slot.values.flatMap((value) => this.unseen(value, name, trail));
    });
  }

  /** A property of something opaque. If that is a parameter, its callers or its type may tell more. */
  private unseen(value: Value, name: string, before: Trail | undefined): (Container | Slot)[] {
    const parameter = value.kind === 'parameter' ? value.parent : undefined;
    if (!parameter || growsByRecursion(parameter, before)) return [{ values: [value] }];
    if (slots(asDeclared([parameter]), name).every((slot) => slot.isMissing)) return MISSING;
    return this.read([parameter]).map((given) =>
      given === parameter ? { values: [value] } : { value: given, trail: { parameter, before } },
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
