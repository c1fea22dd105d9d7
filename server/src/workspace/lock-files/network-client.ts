import { isNetworkClient, passesOnNoCalls } from '../../catalog/uncatalogued';
import type { Locked } from './lock-files';

/** The network client that is nearest among a package's dependencies, at any depth. */
export function networkClientBehind({ digest: { packages }, id }: Locked): string | undefined {
  // A Set is walked in the order of insertion, what is added on the way included.
  const reached = new Set(packages.get(id)?.needs);
  for (const each of reached) {
    const found = packages.get(each);
    if (!found) continue;
    if (isNetworkClient(found.name)) return found.name;
    if (!passesOnNoCalls(found.name)) found.needs.forEach((need) => reached.add(need));
  }
  return undefined;
}
