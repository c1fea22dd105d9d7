import type ts from 'typescript';
import { Project } from '../../analysis/project';
import type { StoreClient } from '../../analysis/store-client';
import type { StoreEntry } from '../../catalog/store-entry';
import type { Draft } from '../edits/draft';
import { bare, isNothing, objectOf, setArgument, slotAt } from '../edits/options';
import { withhold } from '../fix';
import { extendOptions, type Setting } from './extend-options';
import { providedOptions } from './provided-options';

/** Writes options at a client's creation. An object that is made elsewhere is copied, as others may share it. */
export function setClientOptions(
  draft: Draft,
  client: StoreClient,
  entry: StoreEntry,
  given: Setting[],
): void {
  const { argument, holds } = client.options ?? withhold('its options are not written where it is made');
  const form = entry.creations[client.form];
  const creation = draft.callAt(client.expression);
  const slot = slotAt(creation, argument, 'undefined', holds === 'callback' ? argument : undefined);
  const settings = given.map(({ name, value }) => ({
    name: form?.under ? `${form.under}.${name}` : name,
    value,
  }));
  if (!slot.given || isNothing(slot.given)) return setArgument(draft, slot, objectOf(settings));
  if (holds === 'nothing') withhold(`${slot.given.getText()} stands where its options would go`);
  if (holds === 'address') return replaceAddress(draft, slot.given, entry, settings);

  const project = new Project(draft.workspace);
  const targets = form?.provider
    ? providedOptions(draft, project, bare(slot.given), form.provider, client.options?.literal)
    : [slot.given];
  for (const target of targets) extendOptions(draft, project, target, settings);
}

function replaceAddress(draft: Draft, url: ts.Expression, entry: StoreEntry, settings: Setting[]): void {
  const name = entry.pileUp?.fix.urlOption;
  if (!name || settings.some((each) => each.name.includes('.')))
    withhold('it is given only a URL, which may be read differently among options');
  draft.replace(url, objectOf([{ name, value: url.getText() }, ...settings]));
}
