import type { Workspace } from '../workspace/workspace';
import { FactStore } from './fact-store';
import { LinkedIndex } from './linked-index';
import { defaultNamesIn, keysOf, linked, type ProjectIndex } from './project-index';
import { readFacts } from './read-facts';

const stores = new WeakMap<Workspace, FactStore>();
const indexes = new WeakMap<Workspace, { index: ProjectIndex; revision: number }>();

export function factStoreOf(workspace: Workspace): FactStore {
  if (!stores.has(workspace)) stores.set(workspace, new FactStore(workspace));
  return stores.get(workspace) as FactStore;
}

/** The index of a workspace as it is now. Ask again after a change. */
export function indexOf(workspace: Workspace): ProjectIndex {
  const { revision, overlays } = workspace;
  const known = indexes.get(workspace);
  if (known?.revision === revision) return known.index;
  // An update that fails must not leave half an index behind.
  indexes.delete(workspace);
  const edited = known && workspace.editedSince(known.revision);
  let index = known?.index;
  if (index instanceof LinkedIndex && edited) index.update(edited);
  else index = overlays ? overlaid(workspace, overlays) : new LinkedIndex(workspace, factStoreOf(workspace));
  indexes.set(workspace, { index, revision });
  return index;
}

/** An overlay is asked about few files, so it marks nothing and all of their code is evaluated. */
function overlaid(workspace: Workspace, { base, files }: NonNullable<Workspace['overlays']>): ProjectIndex {
  const original = indexOf(base);
  const own = new Map(
    files.flatMap((file) => {
      const source = workspace.syntax(file);
      return source ? [[file, linked(workspace, file, readFacts(source))] as const] : [];
    }),
  );
  const served = [...own.values()].filter(({ file }) => workspace.role(file) === 'server');
  return {
    factsOf: (file) => own.get(file)?.facts ?? original.factsOf(file),
    filesWith: (posting, key) =>
      [
        ...original.filesWith(posting, key).filter((file) => !own.has(file)),
        ...served.flatMap((each) => (keysOf(each, posting).includes(key) ? each.file : [])),
      ].sort(),
    defaultNamesOf: (file) =>
      [
        ...new Set([
          ...original.defaultNamesOf(file),
          ...served.flatMap((each) => defaultNamesIn(each, file)),
        ]),
      ].sort(),
    groupOf: (file) => original.groupOf(file),
    reachOf: () => undefined,
    isImportedOnlyByBrowser: (file) => original.isImportedOnlyByBrowser(file),
  };
}
