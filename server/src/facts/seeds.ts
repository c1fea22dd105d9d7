import { clientsOf, policiesOf, storesOf } from '../catalog/lookup';
import { GENERATED_CLASSES } from '../catalog/stores';
import { isUnknownModule } from '../catalog/uncatalogued';
import type { Workspace } from '../workspace/workspace';
import { CLIENT, STORE, UNKNOWN_MODULE, type Marks, type Seeds } from './reach';

/** Where "may reach a client" starts. */
export function seedsOf(workspace: Workspace): Seeds {
  return {
    ofImport({ targets }, specifier) {
      const target = targets.get(specifier);
      if (target?.kind === 'asset') return 0;
      return target?.kind === 'package'
        ? marksOfPackage(target.subpath ? `${target.name}/${target.subpath}` : target.name)
        : UNKNOWN_MODULE | marksOfPackage(specifier);
    },
    ofFile({ file, facts }) {
      // A policy module's marker or seawall.json can make a client or a policy of any code.
      const { clients, protections } = workspace.configFor(file).config;
      const isDeclaring = facts.namesSeawall || clients.length + protections.length > 0;
      const namesStore = GENERATED_CLASSES.some((name) => facts.names.includes(name));
      return (isDeclaring ? CLIENT | UNKNOWN_MODULE : 0) | (namesStore ? STORE : 0);
    },
  };
}

function marksOfPackage(module: string): Marks {
  if (clientsOf(module).length + policiesOf(module).length > 0) return CLIENT;
  if (storesOf(module).length > 0) return STORE;
  return isUnknownModule(module) ? UNKNOWN_MODULE : 0;
}
