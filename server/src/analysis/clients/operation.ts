import type { Effect, OperationKind } from '../../catalog/client-entry';
import { httpMethodOf } from '../entry-points/entry-point';
import { ValueReader } from '../graph/value-reader';
import { argumentOf } from '../values/evaluate';
import { ofKind, stringsIn } from '../values/value';
import type { LibraryCall } from './library-call';
import { optionAt } from './options';

const READS = /^(GET|HEAD|OPTIONS)$/;

const MODEL_PATH =
  /\/(completions|v1\/(messages|responses)|generations|predictions|api\/(chat|generate))$|generateContent|\/audio\//i;

export function isModelPath(path: string): boolean {
  return MODEL_PATH.test(path);
}

/** Absent where it is not HTTP or cannot be read. */
export function methodOf(found: LibraryCall): string | undefined {
  if (found.form.effect !== 'by-method') return undefined;
  const named = httpMethodOf(found.member.replace(/Form$/, ''));
  const route = httpMethodOf(stringsIn(argumentOf(found.call, 0))[0]?.split(' ')[0]);
  if (named ?? route) return named ?? route;
  const slots = optionAt(found, 'call', 'method', new ValueReader('all-callers'));
  const methods = slots.flatMap(({ values }) =>
    values.map((value) => (value.kind === 'nothing' ? 'GET' : httpMethodOf(stringsIn([value])[0]))),
  );
  if (found.member === '*' || methods.includes(undefined))
    return methods.find((method) => method && !READS.test(method));
  return methods.find((method) => method && !READS.test(method)) ?? methods[0];
}

export function effectOf({ form }: LibraryCall, method: string | undefined): Effect {
  if (form.effect !== 'by-method') return form.effect;
  if (method === undefined) return 'unknown';
  return READS.test(method) ? 'read' : 'write';
}

export function operationOf(found: LibraryCall): OperationKind {
  const reader = new ValueReader('all-callers');
  const has = (on: 'call' | number, option: string, wanted: string | boolean): boolean =>
    optionAt(found, on, option, reader).some(({ values }) =>
      ofKind(values, 'constant').some(({ value }) => value === wanted),
    );
  const streams =
    has(0, 'stream', true) || has('call', 'stream', true) || has('call', 'responseType', 'stream');
  return streams ? 'stream' : (found.form.operation ?? 'request');
}
