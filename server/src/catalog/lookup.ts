import type { ClientEntry } from './client-entry';
import { CLIENTS } from './clients';
import { DATABASES } from './databases';
import type { FrameworkEntry } from './framework-entry';
import { FRAMEWORKS } from './frameworks';
import { POLICIES } from './policies';
import type { PolicyEntry } from './policy-entry';
import { STORES } from './stores';

interface Entry {
  packages: readonly (string | RegExp)[];
}

const anchored = new WeakMap<RegExp, RegExp>();

/** Catalog patterns must match the whole text. */
export function matchWhole(pattern: RegExp, text: string): RegExpExecArray | null {
  const whole = anchored.get(pattern) ?? new RegExp(`^(?:${pattern.source})$`, pattern.flags);
  anchored.set(pattern, whole);
  return whole.exec(text);
}

export function matches(pattern: RegExp | undefined, text: string): boolean {
  return pattern !== undefined && matchWhole(pattern, text) !== null;
}

/** `@scope/name` for `@scope/name/lib/core`. */
export function packageNameOf(module: string): string {
  return module.split('/', module.startsWith('@') ? 2 : 1).join('/');
}

function byModule<Found extends Entry>(entries: readonly Found[]): (module: string) => Found[] {
  const known = new Map<string, Found[]>();
  return (module) => {
    const isImported = (name: string | RegExp): boolean =>
      [module, packageNameOf(module)].some((each) =>
        typeof name === 'string' ? name === each : matches(name, each),
      );
    const found = known.get(module) ?? entries.filter(({ packages }) => packages.some(isImported));
    known.set(module, found);
    return found;
  };
}

export const clientsOf = byModule(CLIENTS);
export const policiesOf = byModule(POLICIES);
export const frameworksOf = byModule(FRAMEWORKS);
export const storesOf = byModule(STORES);
export const databasesOf = byModule(DATABASES);

export function clientById(id: string): ClientEntry | undefined {
  return CLIENTS.find((entry) => entry.id === id);
}

/** The inventory names a guard's library and an entry point's framework by id. What the user wrote has no entry. */
export function policyById(id: string): PolicyEntry | undefined {
  return POLICIES.find((entry) => entry.id === id);
}

export function frameworkById(id: string): FrameworkEntry | undefined {
  return FRAMEWORKS.find((entry) => entry.id === id);
}

/** Whether a guard comes from the policy module that fixes write. */
export function isGenerated({ library }: { library: string }): boolean {
  return policyById(library)?.isGenerated === true;
}

/** Each pattern of a global client, such as `fetch`, in one. Every identifier of a project is tried on it. */
const CLIENT_GLOBAL = new RegExp(
  `^(?:${clientsOf('globalThis')
    .flatMap(({ clients }) => clients.map(({ path }) => path.source))
    .join('|')})$`,
);

export function isClientGlobal(name: string): boolean {
  return CLIENT_GLOBAL.test(name);
}

function isSupportModule(module: string): boolean {
  const frameworks = frameworksOf(module).filter(({ callsOut }) => !callsOut);
  return policiesOf(module).length + frameworks.length + databasesOf(module).length > 0;
}

export function isCataloguedModule(module: string): boolean {
  return clientsOf(module).length + storesOf(module).length > 0 || isSupportModule(module);
}

/** A class that makes a client is also its type. */
export function isClientType({ types, clients }: ClientEntry, typePath: string): boolean {
  return matches(types, typePath) || clients.some(({ path }) => matches(path, `${typePath}()`));
}

/** Whether values of a declared type, whose path ends in `!`, can lead to anything that the catalog knows. */
export function isCataloguedType(module: string, path: string): boolean {
  const [typePath = ''] = path.split('!');
  return (
    isSupportModule(module) ||
    clientsOf(module).some((entry) => !path.includes('!') || isClientType(entry, typePath))
  );
}
