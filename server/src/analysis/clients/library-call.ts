import ts from 'typescript';
import type { CallForm, ClientEntry, ClientForm } from '../../catalog/client-entry';
import { isClientType, matches } from '../../catalog/lookup';
import { calleesOf, resolve } from '../graph/resolve';
import { ValueReader } from '../graph/value-reader';
import { query } from '../query';
import { firedBy } from '../values/policy-values';
import { calleeName } from '../../syntax/nodes';
import { argumentOf } from '../values/evaluate';
import {
  ANY_KEY,
  madeBy,
  ofKind,
  stringsIn,
  prefixesOf,
  unmutated,
  type External,
  type Invocation,
  type Value,
  type Values,
} from '../values/value';
import { entriesFor } from './client-entries';

/** A call of a catalogued client. */
export interface LibraryCall {
  call: Invocation;
  entry: ClientEntry;
  form: CallForm;
  client: Client;
  /** From the client to the callee, such as `charges.create`. */
  path: string;
  /** The callee's last member, such as `get`; empty where the client itself is called. */
  member: string;
}

export interface Client {
  value: External;
  /** The calls that made and derived it, first to last. */
  creations: Creation[];
  /** Set where it is known only by this declared type. */
  declaredAt?: ts.Node;
}

export interface Creation {
  made: Invocation;
  options?: Values;
  address?: Values;
}

/** One for each client that the callee may belong to. None for any other call. */
export const libraryCallsAt = query((call: Invocation): LibraryCall[] => {
  if (call.node.expression.kind === ts.SyntaxKind.SuperKeyword) return [];
  const callees = calleesOf(call);
  const found = ofKind([...callees, ...firedBy(callees)], 'external').flatMap((callee) =>
    entriesFor(callee, call)
      .flatMap((entry) => match(call, callee, entry) ?? [])
      .slice(0, 1),
  );
  const traced = found.filter(({ client }) => !client.declaredAt);
  return traced.length > 0 ? traced : found;
});

function match(call: Invocation, callee: External, entry: ClientEntry): LibraryCall | undefined {
  for (const client of clientsAlong(callee, entry).toReversed()) {
    const path = between(client.value, callee);
    if (matches(entry.localCalls, path)) return undefined;
    const form = formFor(call, entry, path);
    if (form) return { call, entry, form, client, path, member: path.split('.').at(-1) ?? '' };
  }
  return undefined;
}

function between(from: External, to: External): string {
  return to.path.slice(from.path.length).replace(/^\./, '');
}

/** Each point on the way to a value at which it is a client. */
export function clientsAlong(value: External, entry: ClientEntry): Client[] {
  const clients: Client[] = [];
  for (const step of prefixesOf(value)) {
    const form = entry.clients.find(({ path }) => matches(path, step.path));
    const derived = clients.toReversed().flatMap((parent) => {
      const derivation = entry.derivations?.find(({ path }) => matches(path, between(parent.value, step)));
      return derivation
        ? [{ ...parent, value: step, creations: [...parent.creations, ...creationOf(step, derivation)] }]
        : [];
    })[0];
    if (derived) clients.push(derived);
    else if (form) clients.push({ value: step, creations: creationOf(step, form) });
    else if (step.step?.kind === 'typed' && isClientType(entry, step.path.slice(0, -1))) {
      clients.push({ value: step, creations: [], declaredAt: step.step.point.node });
    }
  }
  return clients;
}

function creationOf(value: External, { options, address, mayBePositional }: ClientForm): Creation[] {
  const made = prefixesOf(value).map(madeBy).findLast(Boolean);
  const argument = (index: number | undefined): Values | undefined =>
    made && index !== undefined ? argumentOf(made, index) : undefined;
  if (made && mayBePositional && !isGivenOptions(made)) return [{ made }];
  return made ? [{ made, options: argument(options), address: argument(address) }] : [];
}

function isGivenOptions(made: Invocation): boolean {
  const [only, other] = made.args;
  return !!only && !other && (isNamedLikeOptions(only) || resolve(argumentOf(made, 0)).some(isObject));
}

function formFor(call: Invocation, { calls }: ClientEntry, path: string): CallForm | undefined {
  if (path === ANY_KEY) {
    // `client[method](url, …)` is taken to end with its options.
    const byMethod = calls.filter(({ effect, url }) => effect === 'by-method' && url === 0);
    return byMethod.find(({ options }) => options === call.args.length - 1) ?? byMethod[0];
  }
  const candidates = calls.filter(
    (form) => matches(form.path, path) && !(path === '' && ts.isNewExpression(call.node)),
  );
  return candidates.find(
    ({ firstArgument, argumentCount = call.args.length, unlessOff, options = 0 }) =>
      argumentCount === call.args.length &&
      (!firstArgument || firstArgumentFits(call, firstArgument)) &&
      (!unlessOff || isLeftOn(argumentOf(call, options), unlessOff)),
  );
}

function isLeftOn(options: Values, option: string): boolean {
  return new ValueReader('all-callers')
    .option(options, option)
    .flatMap(({ values }) => values)
    .every((value) => value.kind === 'nothing' || (value.kind === 'constant' && value.value === true));
}

function firstArgumentFits(call: Invocation, wanted: 'object' | RegExp): boolean {
  const values = resolve(argumentOf(call, 0));
  if (wanted !== 'object')
    return [...values.map(madeByName), ...stringsIn(values)].some((name) => matches(wanted, name));
  const [first] = call.args;
  if (!first || /Document$/.test(first.getText())) return false;
  if (values.some(isObject)) return true;
  if (values.some(isText)) return false;
  return isNamedLikeOptions(first) || (call.args.length === 1 && !NAMES_TARGET.test(first.getText()));
}

const NAMES_TARGET = /url|uri|endpoint|path|href|link|query|mutation/i;

/** For an argument whose value cannot be seen, in a place where options are one of two things it may be. */
export function isNamedLikeOptions(argument: ts.Expression): boolean {
  return /(opts|options?|config|params|settings)(\(.*\))?$/is.test(argument.getText());
}

export function isObject(value: Value): boolean {
  return unmutated([value]).some(({ kind }) => kind === 'object' || kind === 'merged');
}

function isText(value: Value): boolean {
  if (value.kind !== 'parameter') return value.kind === 'text' || value.kind === 'constant';
  return value.path === '' && /^(string|URL)( \| \w+)*$/.test(value.node.type?.getText() ?? '');
}

/** The class that made a value, as its package exports it. */
function madeByName(value: Values[number]): string {
  const made = madeBy(value);
  if (!made || value.kind !== 'external') return '';
  return value.parent?.step?.kind === 'member' ? value.parent.step.name : (calleeName(made.node) ?? '');
}
