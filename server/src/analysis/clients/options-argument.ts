import ts from 'typescript';
import type { Signatures } from '../../catalog/client-entry';
import { fillerFor, isWithin, NO_OPTIONS, requiredIn, signaturesOf } from '../../catalog/signatures';
import { ValueReader } from '../graph/value-reader';
import { resolve } from '../graph/resolve';
import type { OptionsArgument } from '../inventory';
import { keyOf } from '../../syntax/nodes';
import { query } from '../query';
import { argumentOf } from '../values/evaluate';
import type { Invocation, Value, Values } from '../values/value';
import { isObject, type LibraryCall } from './library-call';

/** Which argument holds the options, for a client whose methods differ in that. */
export function optionsArgumentOf(found: LibraryCall): OptionsArgument | undefined {
  const { signatures, metadataClass } = found.form;
  if (!signatures) return metadataClass ? argumentByMetadata(found, metadataClass) : undefined;
  return argumentBySignature(found.call, found, signatures);
}

const argumentBySignature = query(
  (_: Invocation, found: LibraryCall, signatures: Signatures): OptionsArgument =>
    argumentIn(found, signatures),
);

/** The options follow the metadata, or else they are an object after the request. Absent where neither is seen. */
function argumentByMetadata({ call, form }: LibraryCall, metadataClass: string): OptionsArgument | undefined {
  const names = new RegExp(`\\b${metadataClass}\\b`);
  const isMetadata = (value: Value): boolean =>
    value.kind === 'mutated'
      ? value.base.some(isMetadata)
      : names.test(value.kind === 'external' ? value.path : declaredTypeOf(value));
  const isOptions = (value: Value): boolean =>
    isObject(value) || /\bCallOptions\b/.test(declaredTypeOf(value));
  const args = call.args
    .map((_, index) => argumentOf(call, index))
    .map((given) => [...given, ...resolve(given)]);
  const metadata = args.findLastIndex((values) => values.some(isMetadata));
  const index = metadata >= 0 ? metadata + 1 : args.findLastIndex((values) => values.some(isOptions));
  return index >= (form.options ?? 1) ? { indexes: [index] } : undefined;
}

function argumentIn({ call, entry, path }: LibraryCall, signatures: Signatures): OptionsArgument {
  const { workspace } = call.frame.project;
  const version = workspace.versionOf(signatures.package, call.node.getSourceFile().fileName);
  const listed = signaturesOf(signatures, path, version);
  const fitting = listed.length > 1 ? listed.filter((each) => fits(call, each)) : listed;
  const possible = fitting.length > 0 ? fitting : listed;
  const [signature] = possible;
  if (signature === undefined) {
    return {
      indexes: [...call.args.keys(), call.args.length],
      uncertainty: `Seawall does not know where ${entry.label}'s ${path} takes its options`,
    };
  }
  if (possible.includes(NO_OPTIONS)) return { indexes: [] };
  const indexes = [...new Set(possible.map(({ length }) => length))];
  if (indexes.length > 1)
    return {
      indexes,
      uncertainty: `where ${path} takes its options differs between versions or overloads of ${entry.label}`,
    };
  if (call.args.length < requiredIn(signature) && !call.args.some(ts.isSpreadElement))
    return { indexes, uncertainty: `${path} lacks an argument that comes before its options` };

  const place = { indexes, filler: fillerFor(possible.join('')) };
  const { earlyOptions } = signatures;
  const early = signature.length - 1;
  const mayBeEarly = possible.some((each) => each.endsWith('~')) && call.args.length === signature.length;
  if (!earlyOptions || !mayBeEarly || (version && !isWithin(version, earlyOptions.versions))) return place;
  const kind = kindOf(argumentOf(call, early), earlyOptions.keys);
  if (kind === 'parameters') return place;
  if (kind === 'options' && version) return { indexes: [early] };
  return {
    indexes,
    uncertainty: `${entry.label} may take the last argument of ${path} as its parameters or as its options`,
  };
}

/** Whether the arguments that can be seen suit a signature. */
function fits(call: Invocation, signature: string): boolean {
  if (signature === NO_OPTIONS || call.args.some(ts.isSpreadElement)) return true;
  if (call.args.length < requiredIn(signature) || call.args.length > signature.length + 1) return false;
  return call.args.every((_, index) => {
    const values = resolve(argumentOf(call, index));
    const letter = signature[index] ?? '?';
    if (letter === 's' || letter === 'u') return !values.some(isObject);
    return letter === 'x' || !values.some(isPrimitive);
  });
}

function isPrimitive(value: Value): boolean {
  return (
    value.kind === 'constant' || value.kind === 'text' || /^(string|number)$/.test(declaredTypeOf(value))
  );
}

/** What an argument is, where it may be the parameters or the options. */
function kindOf(given: Values, optionKeys: string[]): 'parameters' | 'options' | undefined {
  const reader = new ValueReader('all-callers');
  const kinds = given.flatMap((value) => {
    const type = declaredTypeOf(value);
    if (/RequestOptions\b/.test(type)) return 'options';
    if (/Params\b/.test(type)) return 'parameters';
    return resolve([value]).map((each) => {
      if (keysOf(each).some((key) => !optionKeys.includes(key))) return 'parameters';
      const slots = optionKeys.flatMap((key) => reader.option([each], key));
      if (slots.some(({ node }) => node)) return 'options';
      return slots.every(({ isMissing }) => isMissing) ? 'parameters' : undefined;
    });
  });
  return new Set(kinds).size === 1 ? kinds[0] : undefined;
}

function keysOf(value: Value): string[] {
  if (value.kind === 'mutated') return value.base.flatMap(keysOf);
  if (value.kind !== 'object' || !ts.isObjectLiteralExpression(value.node)) return [];
  return value.node.properties.flatMap(({ name }) => keyOf(name) ?? []);
}

function declaredTypeOf(value: Value): string {
  return (value.kind === 'parameter' && value.path === '' && value.node.type?.getText()) || '';
}
