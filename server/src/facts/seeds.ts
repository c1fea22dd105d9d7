import { clientsOf, policiesOf } from '../catalog/lookup';
import { isUnknownModule } from '../catalog/uncatalogued';
import type { Workspace } from '../workspace/workspace';
import { CLIENT, UNKNOWN_MODULE, type Marks, type Seeds } from './reach';

/** Where "may reach a client" starts. */
export function seedsOf(workspace: Workspace): Seeds {
  return {
    ofImport({ targets }, specifier) {
      const target = targets.get(specifier);
      if (target?.kind === 'asset') return 0;
      return target?.kind === 'package'
        ? marksOfPackage(target.subpath ? `${target.name}/${target.subpath}` : target.name)
        : UNKNOWN_MODULE | (marksOfPackage(specifier) & CLIENT);
    },
    ofFile({ file, facts }) {
      // A policy module's marker or seawall.json can make a client or a policy of any code.
      const { clients, protections } = workspace.configFor(file).config;
      return facts.namesSeawall || clients.length + protections.length > 0 ? CLIENT | UNKNOWN_MODULE : 0;
    },
  };
}

function marksOfPackage(module: string): Marks {
  if (clientsOf(module).length + policiesOf(module).length > 0) return CLIENT;
  return isUnknownModule(module) ? UNKNOWN_MODULE : 0;
}
