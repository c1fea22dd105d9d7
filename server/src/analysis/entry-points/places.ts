import ts from 'typescript';
import type { Place } from '../../catalog/framework-entry';
import { optionOf } from '../guards/settings';
import { invocationOf, pointOf, type Frame } from '../values/frames';
import { elementsOf } from '../values/members';
import { stringsIn, type Invocation, type Values } from '../values/value';
import { httpMethodOf } from './entry-point';

export function valuesAt(call: Invocation, { argument, option }: Place): Values {
  return optionOf(call, argument < 0 ? call.args.length + argument : argument, option);
}

export function decoratorsOf(node: ts.HasDecorators, frame: Frame): Invocation[] {
  const calls = ts.getDecorators(node)?.map(({ expression }) => expression) ?? [];
  return calls.filter(ts.isCallExpression).map((call) => invocationOf(pointOf(call, frame)));
}

/** The path or name that a decorator is given, alone or among options. */
export function textOf(decorator: Invocation): string | undefined {
  return stringsIn([undefined, 'path', 'name'].flatMap((option) => optionOf(decorator, 0, option)))[0];
}

/** The first HTTP method among some values, or in a list of them. */
export function methodIn(values: Values): string | undefined {
  const lists = values.filter(({ kind }) => kind === 'array');
  return stringsIn([...values, ...elementsOf(lists)])
    .map(httpMethodOf)
    .find(Boolean);
}
