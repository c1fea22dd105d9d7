import intersects from 'semver/ranges/intersects';
import type { Bound, Decoy } from '../../catalog/client-entry';
import { packageNameOf } from '../../catalog/lookup';
import { isWithin } from '../../catalog/signatures';
import { describeOutside, type OutsideVersion } from '../../catalog/versions';
import type { ValueReader } from '../graph/value-reader';
import { madeBy, ofKind } from '../values/value';
import { choiceFor, DECLARED_CLIENT } from './client-entries';
import type { LibraryCall } from './library-call';
import { optionAt } from './options';

/** Set where the catalog has no entry for the version that a call uses. */
export function outsideVersionOf({ call, client, entry }: LibraryCall): OutsideVersion | undefined {
  if (entry.id === DECLARED_CLIENT) return undefined;
  return choiceFor(client.value.module, call.frame.project, call.node.getSourceFile().fileName).outside;
}

/** Why an option that the entry says is ignored may work in the version that is really in use. */
export function doubtAbout({ option, until }: Decoy, found: LibraryCall): string | undefined {
  const outside = outsideVersionOf(found);
  if (outside) return `${option} may work, as ${describeOutside(outside)}`;
  const { call, client, entry } = found;
  const name = entry.versionedBy ?? packageNameOf(client.value.module);
  const range = until && call.frame.project.workspace.openRangeOf(name, call.node.getSourceFile().fileName);
  return range && intersects(range, `>=${until}`)
    ? `${option} works from ${name} ${until}, and no lock file says which of ${range} is in use`
    : undefined;
}

/** Whether an option is given to an object, such as a request handler, from before it needed a second option. */
export function hasEarlierHolder(
  { on, option, unneededWith }: Extract<Bound, { mechanism: 'number-option' }>,
  found: LibraryCall,
  reader: ValueReader,
): boolean {
  if (!unneededWith) return false;
  const holders = optionAt(found, on, option.replace(/\.\w+$/, ''), reader).flatMap(({ values }) => values);
  return ofKind(holders, 'external').some((holder) => {
    const name = packageNameOf(holder.module);
    const range = unneededWith[name];
    const file = madeBy(holder)?.node.getSourceFile().fileName;
    const version = range && file && found.call.frame.project.workspace.versionOf(name, file);
    return !!range && !!version && isWithin(version, range);
  });
}
