import ts from 'typescript';
import type { ValueReader } from '../graph/value-reader';
import { isCall, keyOf } from '../../syntax/nodes';
import { argumentOf } from '../values/evaluate';
import {
  GLOBALS,
  madeBy,
  stringsIn,
  variableNameOf,
  type External,
  type Invocation,
  type Parameter,
  type Value,
  type Values,
} from '../values/value';

/** One way that a URL may read, from its start. What is not constant is `*`. */
export interface Address {
  text: string;
  /** What stands where the host should, if that is not written out. */
  hole?: Value;
}

const MAX_READINGS = 12;
const MAX_NESTING = 8;
const SCHEME_ONLY = /^([a-z*]+:\/\/)?$/i;

export function addressesOf(values: Values, reader: ValueReader, depth = 0): Address[] {
  return reader
    .readSettings(values)
    .flatMap((value): Address[] => {
      if (value.kind === 'nothing') return [];
      if (value.kind === 'constant') return [{ text: String(value.value) }];
      if (depth > MAX_NESTING) return [{ text: '*', hole: value }];
      if (value.kind === 'mutated') return addressesOf(value.base, reader, depth + 1);
      if (value.kind === 'text') return join(value.parts, reader, depth + 1);
      const request = requestMadeBy(value);
      return request ? addressesOf(argumentOf(request, 0), reader, depth + 1) : [{ text: '*', hole: value }];
    })
    .slice(0, MAX_READINGS);
}

/** The `new Request(url, init)` that a value is. */
export function requestMadeBy(value: Value): Invocation | undefined {
  return value.kind === 'external' && value.path === 'Request()' ? madeBy(value) : undefined;
}

function join(parts: Values[], reader: ValueReader, depth: number): Address[] {
  let readings: Address[] = [{ text: '' }];
  for (const part of parts) {
    // Past the host, callers no longer matter, so a part is taken only if it is written out.
    const isPastHost = readings.every(({ text, hole }) => hole !== undefined || /^\/|[^/:]\//.test(text));
    const [written, other] = part;
    const isWritten = !other && (written?.kind === 'constant' || written?.kind === 'text');
    const next = isPastHost && !isWritten ? [] : addressesOf(part, reader, depth);
    readings = readings
      .flatMap((first) =>
        (next.length > 0 ? next : [{ text: '*' }]).map((second): Address => ({
          text: first.text + second.text,
          hole: SCHEME_ONLY.test(first.text) ? (second.hole ?? first.hole) : first.hole,
        })),
      )
      .slice(0, MAX_READINGS);
  }
  return readings;
}

/** The host and port, where enough of them is written out to name a dependency. */
export function hostIn({ text }: Address): string | undefined {
  const authority = /^[a-z*][a-z+*]*:\/\/(?:[^/@]*@)?([^/?#]+)/i.exec(text)?.[1];
  const host = authority?.replace(/(?<![:.*-])\*+$|:(\*.*|80|443)$/, '').toLowerCase();
  return host && /[a-z0-9]/.test(host.replace(/:\d+$/, '')) ? host : undefined;
}

export function pathIn({ text }: Address): string | undefined {
  const path = /^(?:[a-z*+]+:\/\/[^/?#]*|\*+)?(\/[^?#]*)/i.exec(text)?.[1];
  return path?.startsWith('//') ? undefined : path;
}

const ENVIRONMENT_NAME = /^[A-Z][A-Z0-9]*(_[A-Z0-9]+)+$/;

/** The environment variable that a value is read from, directly or through a configuration object. */
export function environmentNameOf(value: Value): string | undefined {
  if (value.kind === 'external' && value.module === GLOBALS) return variableNameOf(value);
  const name = configurationKeyOf(value) ?? lastNameOf(value);
  return name && ENVIRONMENT_NAME.test(name) ? name : undefined;
}

const READS_MESSAGE = /(header|param|query|form|cookie)\w*(\??\.get)?$/i;

/** `key` in `config.get('key')`. */
export function configurationKeyOf(value: Value): string | undefined {
  const isTraced = value.kind === 'external' || value.kind === 'parameter';
  const made = isTraced && value.step?.kind === 'call' ? value.step.invocation : undefined;
  const origin = made?.node ?? (value.kind === 'unknown' ? value.origin : undefined);
  if (!origin || !isCall(origin) || READS_MESSAGE.test(origin.expression.getText())) return undefined;
  if (made) return stringsIn(argumentOf(made, 0))[0];
  const key = origin.arguments?.[0];
  return key && ts.isStringLiteralLike(key) ? key.text : undefined;
}

function lastNameOf(value: Value): string | undefined {
  if (value.kind === 'external' || value.kind === 'parameter') return lastMemberOf(value);
  const origin = value.kind === 'unknown' ? value.origin : undefined;
  return origin && keyOf(ts.isPropertyAccessExpression(origin) ? origin.name : origin);
}

function lastMemberOf({ step }: External | Parameter): string | undefined {
  return step?.kind === 'member' ? step.name : undefined;
}
