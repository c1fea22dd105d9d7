import { closest } from 'fastest-levenshtein';
import { parseAddress } from '../../../runtime/addresses';
import { type Aim, usesAnyOf } from '../../../runtime/aim';
import type { RunLog } from '../../../runtime/run-log';
import type { Dependency, OutboundCall } from '../analysis/inventory';
import type { StoreClient } from '../analysis/store-client';
import { storeById } from '../catalog/stores';
import { placeOf } from '../recording/code-map';
import type { Reviewer } from '../reviewer';
import { dependenciesByNeed } from '../summary/coverage';
import { storesByNeed } from '../summary/store-facts';
import { isWithin } from '../workspace/paths';
import type { Workspace } from '../workspace/workspace';

const NAMES_SHOWN = 20;

/** The dependency to fault, with what the review knows of it. That is nothing for a bare `host:port`. */
export interface Target {
  name: string;
  calls: OutboundCall[];
  clients: StoreClient[];
  aim: Aim;
  /** All of the project's, of which an address may turn out to be one. */
  allClients: StoreClient[];
}

/** Gives the reason, where the name is neither a dependency in the folder nor an address. */
export function targetNamed(reviewer: Reviewer, folder: string, asked: string): Target | string {
  const { workspace } = reviewer;
  const inventories = workspace.sourceFiles().flatMap((file) => reviewer.review(file).inventory ?? []);
  const allCalls = inventories
    .flatMap(({ calls }) => calls)
    .filter(({ leftToCallers }) => !leftToCallers.dependency);
  const allClients = inventories.flatMap(({ stores }) => stores);
  const all = [
    ...dependenciesByNeed(allCalls, (call) => call).map(({ name, calls }) => ({ name, calls, clients: [] })),
    ...storesByNeed(allClients, (client) => client).map(({ name, clients }) => ({
      name,
      calls: [],
      clients,
    })),
  ];
  const exact = all.filter(({ name }) => name === asked);
  // Case and the file in "url in src/tax.ts" may be left out, where one dependency remains.
  const near = all.filter(({ name }) => `${name} in `.toLowerCase().startsWith(`${asked} in `.toLowerCase()));
  const named = exact.length === 0 && near.length === 1 ? near : exact;
  const isAddress = /^(\[[\da-f:]+\]|[\w.-]+):\d+$/i.test(asked) && !!parseAddress(asked);
  if (named.length === 0 && !isAddress) {
    const isHere = ({ at }: OutboundCall | StoreClient): boolean => isWithin(folder, at.file);
    const here = all.filter(({ calls, clients }) => [...calls, ...clients].some(isHere));
    return whyUnknown(
      asked,
      (here.length > 0 ? here : all).map(({ name }) => name),
    );
  }

  const calls = named.flatMap((each): OutboundCall[] => each.calls);
  const clients = named.flatMap((each): StoreClient[] => each.clients);
  const own = new Set<OutboundCall | StoreClient>([...calls, ...clients]);
  const addressesOf = (users: (OutboundCall | StoreClient)[]): Pick<Aim, 'hosts' | 'variables'>[] =>
    users.map(({ dependency, at }) => addressOf(workspace, dependency, at.file));
  const addresses = addressesOf([...own]);
  const variables = [...new Set(addresses.flatMap((each) => each.variables))];
  const others = addressesOf(allClients.filter((client) => !own.has(client))).flatMap(
    (each) => each.variables,
  );
  const aim: Aim = {
    hosts: [...new Set([...(isAddress ? [asked] : []), ...addresses.flatMap(({ hosts }) => hosts)])],
    variables,
    places: [...allCalls, ...allClients].map((each) => ({
      ...placeOf(workspace, each.expression),
      isAimedAt: own.has(each),
    })),
    packages: [...new Set(clients.flatMap(({ library }) => storeById(library)?.packages ?? []))],
    sparedVariables: others.filter((name) => !variables.includes(name)),
  };
  return { name: named[0]?.name ?? asked, calls, clients, aim, allClients };
}

/** For a bare address, those of the one store whose package was seen to connect there. */
export function clientsSeen({ clients, allClients }: Target, { calls }: RunLog): StoreClient[] {
  if (clients.length > 0) return clients;
  const sites = calls.flatMap(({ isAimedAt, method, site }) => (isAimedAt && !method && site) || []);
  const seen = allClients.filter(({ library }) =>
    sites.some((site) => usesAnyOf(site, storeById(library)?.packages ?? [])),
  );
  return new Set(seen.map(({ dependency }) => dependency.name)).size === 1 ? seen : [];
}

function addressOf(
  workspace: Workspace,
  { name, namedBy, hosts = [] }: Dependency,
  file: string,
): Pick<Aim, 'hosts' | 'variables'> {
  const configured = workspace.configFor(file).config.dependencies[name];
  // A store is named as in "Redis (CACHE_URL)".
  const own = /\((.+)\)$/.exec(name)?.[1] ?? name;
  return {
    hosts: [...(namedBy === 'host' ? [own] : []), ...hosts, ...(configured?.hosts ?? [])],
    variables: [...(namedBy === 'environment' || configured ? [own] : []), ...(configured?.env ?? [])],
  };
}

function whyUnknown(asked: string, names: string[]): string {
  const start = `no dependency is named "${asked}"`;
  if (names.length === 0) return `${start}, and the review finds none here; give its address as host:port`;
  const rest =
    names.length > NAMES_SHOWN ? `, and ${names.length - NAMES_SHOWN} more that "seawall calls" lists` : '';
  return `${start}; did you mean "${closest(asked, names)}"? Give host:port, or one of: ${names.slice(0, NAMES_SHOWN).join(', ')}${rest}`;
}
