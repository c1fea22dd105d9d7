import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import ts from 'typescript';
import { getOrCreate } from '../../../server/src/collections';
import type { CallForm } from '../../../server/src/catalog/client-entry';
import { CLIENTS } from '../../../server/src/catalog/clients';
import { matches } from '../../../server/src/catalog/lookup';
import { NO_OPTIONS } from '../../../server/src/catalog/signatures';
import type { Sdk } from './sdks';

export const MODULES = fileURLToPath(new URL('../node_modules', import.meta.url));

export interface Method {
  owner: string;
  path: string;
  form: CallForm;
  /** One for each overload, in the catalog's letters. */
  signatures: string[];
}

/** Members that every resource inherits from its SDK's plumbing. */
const PLUMBING =
  /^([_#].*|path|basePath|initialize|requestDataProcessor|addFetchRelated\w+|transport|apiClient|config|middlewareStack|credential)$/;

const known = new Map<string, Method[]>();

export function versionOf(release: string): string {
  return JSON.parse(readFileSync(`${MODULES}/${release}/package.json`, 'utf8')).version;
}

/** Every method in a release's types that the catalog takes for an outbound call. */
export function declaredMethods(sdk: Sdk, release: string): Method[] {
  return getOrCreate(known, release, () => readMethods(sdk, release));
}

function readMethods(sdk: Sdk, release: string): Method[] {
  const entry = CLIENTS.find(({ id }) => id === sdk.id)!;
  const { program, clients } = programFor(sdk, release);
  const checker = program.getTypeChecker();
  const walk = (owner: string, prefix: string, types: ts.Type[]): Method[] =>
    types
      .at(-1)!
      .getProperties()
      .flatMap((member) => {
        const declaration = member.valueDeclaration;
        if (!declaration || PLUMBING.test(member.name)) return [];
        if (ts.getCombinedModifierFlags(declaration) & ts.ModifierFlags.NonPublicAccessibilityModifier)
          return [];
        const path = prefix + member.name;
        const type = checker.getTypeOfSymbol(member);
        const overloads = type.getCallSignatures();
        if (overloads.length === 0) {
          const isResource =
            type.flags & ts.TypeFlags.Object && !types.includes(type) && !isBuiltIn(program, type);
          return isResource ? walk(owner, `${path}.`, [...types, type]) : [];
        }
        const form = entry.calls.find((each) => !each.firstArgument && matches(each.path, path));
        if (!form || matches(entry.localCalls, path)) return [];
        return [
          { owner, path, form, signatures: merged(overloads.map((each) => lettersOf(checker, each, sdk))) },
        ];
      });
  return clients.flatMap((client, index) =>
    walk(sdk.classes[index]!, '', [checker.getTypeAtLocation(client)]),
  );
}

function isBuiltIn(program: ts.Program, type: ts.Type): boolean {
  return (
    type.symbol?.declarations?.some((each) => program.isSourceFileDefaultLibrary(each.getSourceFile())) ??
    false
  );
}

function programFor(sdk: Sdk, release: string) {
  // Stripe's older types declare the module by its name, whatever folder they are in.
  const ambient = `${MODULES}/${release}/types/index.d.ts`;
  const isAmbient = sdk.id === 'stripe' && existsSync(ambient);
  const imports = sdk.classes.map((name, index) => `${name} as Client${index}`);
  const text = `import { ${imports.join(', ')} } from '${isAmbient ? sdk.package : release}';
${sdk.classes.map((_, index) => `declare const client${index}: Client${index};`).join('\n')}`;
  const file = path.resolve(MODULES, '../clients.ts').replaceAll('\\', '/');
  const source = ts.createSourceFile(file, text, ts.ScriptTarget.ES2022, true);
  const options: ts.CompilerOptions = { module: ts.ModuleKind.Preserve, strict: true, types: [] };
  const host = ts.createCompilerHost(options);
  const read = host.getSourceFile;
  host.getSourceFile = (name, ...rest) => (name === file ? source : read(name, ...rest));
  return {
    program: ts.createProgram(isAmbient ? [file, ambient] : [file], options, host),
    clients: source.statements
      .filter(ts.isVariableStatement)
      .map((each) => each.declarationList.declarations[0]!),
  };
}

function lettersOf(checker: ts.TypeChecker, overload: ts.Signature, { optionKeys }: Sdk): string {
  const types = overload.parameters.map((each) => {
    const type = checker.getNonNullableType(checker.getTypeOfSymbol(each));
    return checker.getNonNullableType(checker.getBaseConstraintOfType(type) ?? type);
  });
  const index = types.findLastIndex((type) =>
    optionKeys.every((key) => checker.getPropertyOfType(type, key)),
  );
  if (index < 0) return NO_OPTIONS;
  const letters = types.slice(0, index).map((type, position) => {
    const isPrimitive = type.flags & (ts.TypeFlags.StringLike | ts.TypeFlags.NumberLike);
    const isOptional = checker.isOptionalParameter(
      overload.parameters[position]!.valueDeclaration as ts.ParameterDeclaration,
    );
    if (!isOptional) return isPrimitive ? 's' : 'x';
    const takesEmpty =
      type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection | ts.TypeFlags.Union) &&
      !checker.isArrayType(type) &&
      checker.getPropertiesOfType(type).every(({ flags }) => flags & ts.SymbolFlags.Optional);
    return takesEmpty ? '?' : 'u';
  });
  return letters.join('');
}

/** `get(id, query?, options?)` beside `get(id, options?)` is one signature, whose options may come early. */
function merged(overloads: string[]): string[] {
  const taking = [...new Set(overloads)].filter((each) => each !== NO_OPTIONS);
  const kept = taking
    .filter(
      (each) =>
        !taking.includes(`${each}?`) && !(each.endsWith('x') && taking.includes(each.replace(/x$/, '?'))),
    )
    .map((each) =>
      each.endsWith('?') && taking.includes(each.slice(0, -1)) ? each.replace(/\?$/, '~') : each,
    );
  return kept.length > 0 ? kept : [NO_OPTIONS];
}
