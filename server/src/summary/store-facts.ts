import type { Pool, StoreClient, Wait } from '../analysis/store-client';
import type { WaitName } from '../catalog/store-entry';
import { storeById } from '../catalog/stores';
import { groupBy } from '../collections';
import { counted, duration } from '../rules/wording';
import type { Fact } from './call-facts';
import type { Coverage } from './protections';

export interface StoreClients<Item> {
  name: string;
  kind: StoreClient['kind'];
  clients: Item[];
}

const WAIT_LABELS: Record<WaitName, string> = {
  connect: 'Wait to connect',
  pool: 'Wait for the pool',
  offline: 'Wait while offline',
  command: 'Wait for an answer',
};

const COVERAGE: Record<StoreClient['pileUp']['state'], Coverage> = {
  bounded: 'present',
  unbounded: 'absent',
  exempt: 'not-needed',
  unknown: 'unknown',
};

/** Whether the wait in which callers would pile up has a limit. */
export function storeCoverageOf({ pileUp }: StoreClient): Coverage {
  return COVERAGE[pileUp.state];
}

/** Clients by dependency, with the unbounded ones first. */
export function storesByNeed<Item>(
  items: Item[],
  clientOf: (item: Item) => StoreClient,
): StoreClients<Item>[] {
  const need = (clients: Item[]): number =>
    clients.filter((item) => clientOf(item).pileUp.state === 'unbounded').length;
  return [...groupBy(items, (item) => clientOf(item).dependency.name)]
    .flatMap(([name, clients]) => {
      const [first] = clients.sort((one, other) => need([other]) - need([one]));
      return first ? { name, kind: clientOf(first).kind, clients } : [];
    })
    .sort(
      (first, second) => need(second.clients) - need(first.clients) || (first.name < second.name ? -1 : 1),
    );
}

export function libraryOf({ library }: StoreClient): string {
  return storeById(library)?.label ?? library;
}

export function factsAboutStore(client: StoreClient): Fact[] {
  const { pool, concurrency, waits, pileUp, falseBounds } = client;
  const waitFacts = Object.entries(WAIT_LABELS).flatMap(([name, label]) => {
    const wait = waits[name as WaitName];
    return wait ? { label, ...waitFact(wait) } : [];
  });
  return [
    { label: 'Library', text: libraryOf(client) },
    ...(pool ? [{ label: 'Pool', ...sizeFact(pool, 'connection') }] : []),
    ...(concurrency ? [{ label: 'At once', ...sizeFact(concurrency, 'job') }] : []),
    ...waitFacts,
    ...falseBounds.map(({ name, because, at }) => ({ label: 'No limit', text: `${name} ${because}`, at })),
    ...('reason' in pileUp ? [{ label: 'Not reported', text: pileUp.reason }] : []),
  ];
}

/** Such as "pool 10 · wait 10 s", for one line of a list. */
export function storeSummaryOf(client: StoreClient): string {
  const { pool, waits } = client;
  const main = storeById(client.library)?.pileUp?.wait;
  const wait = main ? waits[main] : (waits.pool ?? waits.offline ?? waits.command ?? waits.connect);
  const size = pool && 'size' in pool ? pool.size : undefined;
  return [pool && `pool ${size ?? 'unknown'}`, wait && `wait ${shortWait(wait)}`].filter(Boolean).join(' · ');
}

function shortWait(wait: Wait): string {
  if (wait.state === 'none') return 'unlimited';
  return 'ms' in wait && wait.ms !== undefined ? duration(wait.ms) : wait.state;
}

function sizeFact(pool: Pool, noun: string): Omit<Fact, 'label'> {
  if (pool.state === 'unknown') return { text: 'unknown' };
  const amount = pool.size === undefined ? undefined : counted(pool.size, noun);
  if (pool.state === 'set') return { text: amount ?? 'set at run time', at: pool.at };
  return { text: amount ? `${amount}, the library's default` : "the library's default" };
}

function waitFact(wait: Wait): Omit<Fact, 'label'> {
  switch (wait.state) {
    case 'set':
      return {
        text: `${wait.ms === undefined ? 'set at run time' : duration(wait.ms)} (${wait.option})`,
        at: wait.at,
      };
    case 'capped': {
      const amount = wait.count === undefined ? 'the queue is capped' : `at most ${wait.count} may wait`;
      return { text: `${amount} (${wait.option})`, at: wait.at };
    }
    case 'default':
      return { text: `${duration(wait.ms)}, the library's default` };
    case 'none':
      return { text: 'no limit' };
    case 'unknown':
      return { text: `unknown: ${wait.reason}` };
  }
}
