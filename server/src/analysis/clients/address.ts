import ts from 'typescript';
import { getOrCreate } from '../../collections';
import { LIMITS, TOLD_APART } from '../../limits';
import type { Project } from '../project';
import { recursion } from '../search';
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

/** A host and a path are far shorter. */
const LONGEST_TEXT = 2_000;
const SCHEME_ONLY = /^([a-z*]+:\/\/)?$/i;

export function addressesOf(values: Values, reader: ValueReader, project: Project): Address[] {
  const ofAll = (each: Values): Address[] =>
    distinct(
      reader.readSettings(each).flatMap((value) => ofOne(value)),
      project,
    );
  const opaque = (hole: Value): Address[] => [{ text: '*', hole }];
  const ofOne = recursion(project, opaque, (value: Value): Address[] => {
    if (value.kind === 'nothing') return [];
    if (value.kind === 'constant') return [{ text: String(value.value) }];
    if (value.kind === 'mutated') return ofAll(value.base);
    if (value.kind === 'text') return join(flattened(value.parts), ofAll, project);
    const request = requestMadeBy(value);
    return request ? ofAll(argumentOf(request, 0)) : opaque(value);
  });
  return ofAll(values);
}

/** Unrolls `url += …`, which nests to the left as often as it is written. */
function flattened(parts: Values[]): Values[] {
  const tails: Values[][] = [];
  let inner = parts;
  for (let [first] = inner; first?.length === 1 && first[0]?.kind === 'text'; [first] = inner) {
    tails.push(inner.slice(1));
    inner = first[0].parts;
  }
  return [...inner, ...tails.reverse().flat()];
}

function distinct(addresses: Address[], project: Project): Address[] {
  if (addresses.length <= TOLD_APART.readingsPerHost) return addresses;
  const texts = new Map<unknown, Set<string>>();
  return addresses.filter((address) => {
    const host = hostOf(address);
    if (!texts.has(host) && texts.size >= LIMITS.hosts.value) {
      project.memo.cut('hosts');
      return false;
    }
    const known = getOrCreate(texts, host, () => new Set());
    return known.size < TOLD_APART.readingsPerHost && !known.has(address.text) && known.add(address.text);
  });
}

/** Tells apart the readings that may name different dependencies. */
function hostOf(address: Address): unknown {
  const { hole } = address;
  return (hole && environmentNameOf(hole)) ?? hostIn(address) ?? hole?.kind;
}

/** The `new Request(url, init)` that a value is. */
export function requestMadeBy(value: Value): Invocation | undefined {
  return value.kind === 'external' && value.path === 'Request()' ? madeBy(value) : undefined;
}

function join(parts: Values[], read: (part: Values) => Address[], project: Project): Address[] {
  let readings: Address[] = [{ text: '' }];
  for (const part of parts) {
    // Past the host, callers no longer matter, so a part is taken only if it is written out.
    // With many hosts so far, what follows is taken for a path, or each would be joined to every caller's path.
    const isPastHost =
      readings.every(({ text, hole }) => hole !== undefined || /^\/|[^/:]\//.test(text)) ||
      new Set(readings.flatMap((each) => hostIn(each) ?? [])).size > TOLD_APART.readingsPerHost;
    const [written, other] = part;
    const isWritten = !other && (written?.kind === 'constant' || written?.kind === 'text');
    const next = isPastHost && !isWritten ? [] : read(part);
    const joined = readings.flatMap((first) =>
      (next.length > 0 ? next : [{ text: '*' }]).map((second): Address => ({
        text: (first.text + second.text).slice(0, LONGEST_TEXT),
        hole: SCHEME_ONLY.test(first.text) ? (second.hole ?? first.hole) : first.hole,
      })),
    );
    readings = distinct(joined, project);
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
