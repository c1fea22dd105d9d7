import type { Bound, ClientEntry } from '../../catalog/client-entry';
import { clientsOf, packageNameOf } from '../../catalog/lookup';
import { chooseByVersion, type Choice } from '../../catalog/versions';
import type { DeclaredClient } from '../../workspace/config/schema';
import type { Project } from '../project';
import { query } from '../query';
import { findDeclared } from '../values/declared-externals';
import type { External, Invocation } from '../values/value';

/** The id of the entries that are made from `clients` in seawall.json. */
export const DECLARED_CLIENT = 'declared';

/** The entries that may describe a callee: the user's own, or the catalog's for the version in use. */
export function entriesFor(callee: External, { node, frame: { project } }: Invocation): ClientEntry[] {
  const file = node.getSourceFile().fileName;
  const declared = findDeclared(project.workspace.configFor(file).config.clients, callee, project, file);
  if (declared) return [declaredEntry(project, declared)];

  return choiceFor(callee.module, project, file).entries;
}

export function choiceFor(module: string, { workspace }: Project, file: string): Choice {
  return chooseByVersion(clientsOf(module), packageNameOf(module), (name) => workspace.versionOf(name, file));
}

const declaredEntry = query((_: Project, declared: DeclaredClient): ClientEntry => entryFrom(declared));

export function entryFrom(declared: DeclaredClient): ClientEntry {
  const { module, dependency, urlArgument, optionsArgument, timeoutOption, signalOption, defaultTimeoutMs } =
    declared;
  const bounds: (Bound | false)[] = [
    timeoutOption !== undefined && {
      mechanism: 'number-option',
      on: 'call',
      option: timeoutOption,
      covers: 'total',
    },
    signalOption !== undefined && { mechanism: 'signal-option', on: 'call', option: signalOption },
  ];
  return {
    id: DECLARED_CLIENT,
    label: module,
    packages: [module],
    evidence: 'read',
    service: dependency ?? (urlArgument === undefined ? module : undefined),
    clients: [{ path: /(?:)/ }],
    calls: [{ path: /.*/, url: urlArgument, options: optionsArgument, effect: 'unknown' }],
    bounds: bounds.filter((bound) => bound !== false),
    defaultTimeout: defaultTimeoutMs === undefined ? undefined : { ms: defaultTimeoutMs, covers: 'total' },
    failure: { shows: 'throws', status: [] },
  };
}
