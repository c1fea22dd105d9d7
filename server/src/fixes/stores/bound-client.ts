import type { FileInventory } from '../../analysis/inventory';
import { sameSpan } from '../../analysis/same-span';
import type { ClientUse, StoreClient } from '../../analysis/store-client';
import type { FixCondition, PileUp, StoreEntry, StoreFix, WaitName } from '../../catalog/store-entry';
import { storeById } from '../../catalog/stores';
import type { Finding } from '../../rules/finding';
import { placeIn } from '../check/check-changes';
import type { Draft } from '../edits/draft';
import { numeral } from '../edits/style';
import { withhold, type Fix } from '../fix';
import { setClientOptions } from './client-options';

/** Why a fix is withheld where one of its conditions does not hold. */
const UNMET: Record<FixCondition, (use: ClientUse, draft: Draft) => string | false> = {
  'every-use-visible': ({ isEveryUseVisible, escapesAt }, { workspace }) =>
    !isEveryUseVisible &&
    `the client is handed on${escapesAt ? ` at ${placeIn(workspace, escapesAt)}` : ''}, and a blocking read that timed out there would lose an item`,
  'connect-awaited-first': ({ isConnectAwaitedFirst }) =>
    !isConnectAwaitedFirst && 'a command may be sent before connect() has resolved, and would be rejected',
  'error-listener': ({ hasErrorListener }) =>
    !hasErrorListener && 'nothing listens for its errors, so the timeout would end the process',
  'binds-before-use': ({ bindsBeforeUse }) =>
    !bindsBeforeUse && 'after a timeout it reconnects without its login, and not every use binds first',
  // Options that are not written at the creation are always copied.
  'copy-nested-options': () => false,
};

const CONSEQUENCES: Record<WaitName, string> = {
  pool: 'a caller past the new limit now fails, in a healthy burst too, so raise it for batch work',
  command: 'a command that times out may still be carried out',
  offline: 'commands now fail while the server is away',
  connect: 'a handshake that takes too long now fails',
};

/** Limits the wait on which callers of a store, queue or socket client can pile up. */
export function clientFixes({ stores }: FileInventory, { at }: Finding): Fix[] {
  const client = stores.find((each) => sameSpan(each.at, at));
  const entry = client && storeById(client.library);
  const pileUp = entry?.pileUp;
  if (!client || !entry || !pileUp) return [];
  const settings = pileUp.fix.set.filter(({ option }, index) => index === 0 || !isSet(client, option));
  const decision = decisionOn(client, pileUp);
  return [
    {
      title:
        settings.length > 0 ? `Set ${settings.map(({ option }) => option).join(' and ')}` : 'Limit the wait',
      isPreferred: decision === undefined,
      decision,
      write: (draft) => bound(draft, client, entry, pileUp, settings),
    },
  ];
}

function isSet({ waits }: StoreClient, option: string): boolean {
  return Object.values(waits).some((wait) => wait.state === 'set' && wait.option === option);
}

function decisionOn({ waits }: StoreClient, { wait, fix }: PileUp): string | undefined {
  const present = waits[wait];
  if (present?.state === 'set') return `${present.option} has been given a longer value, perhaps on purpose`;
  return fix.isAutomatic ? undefined : (fix.decision ?? 'it has not been measured on this client');
}

function bound(
  draft: Draft,
  client: StoreClient,
  entry: StoreEntry,
  { fix, wait, caveat }: PileUp,
  settings: StoreFix['set'],
): void {
  if (settings.length === 0)
    withhold(fix.withheld ?? `no option limits it in this version of ${entry.label}`);
  const unmet = fix.conditions?.map((condition) => UNMET[condition](client.use, draft)).find(Boolean);
  if (unmet) withhold(unmet);

  const style = draft.styleOf(client.at.file);
  const options = settings.map(({ option, value }) => ({
    name: option,
    value: /^\d/.test(value) ? numeral(Number(value.replaceAll('_', '')), style) : value,
  }));
  setClientOptions(draft, client, entry, options);
  draft.note(`${entry.label}: ${CONSEQUENCES[wait]}.${caveat ? ` ${caveat}.` : ''}`);
  if (client.pileUp.state === 'unbounded' && client.pileUp.mayBeInUrl)
    draft.note(`${entry.label}: the option takes the place of any limit in the URL, which cannot be read.`);
}
