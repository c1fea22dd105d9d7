import { posix } from 'node:path';
import { isOneOff } from '../analysis/entry-points/traffic';
import { sameSpan } from '../analysis/same-span';
import type { StoreClient } from '../analysis/store-client';
import { storeById } from '../catalog/stores';
import type { Resource } from '../resources/application';
import type { Reviewer } from '../reviewer';
import { counted } from '../rules/wording';
import { faultsAt, type Fault } from './faults';
import { namesOf } from './phrases';
import type { UnrankedRisk } from './risk';
import type { Surroundings } from './surroundings';
import { FACTORS } from './weights';

/** The share of a service's traffic that is taken to need a client whose users are not known. */
const UNKNOWN_USERS_SHARE = 0.25;
const HEALTH_CHECK_RATE = 0.1;

export function storeRisksIn(
  reviewer: Reviewer,
  around: Surroundings,
  files: readonly string[],
): UnrankedRisk[] {
  return files
    .flatMap((file) => reviewer.review(file).inventory?.stores ?? [])
    .flatMap((client) => {
      const fault = faultsAt(reviewer, client.at).find(({ kind }) => kind === 'client');
      return fault ? riskOf(around, client, fault) : [];
    });
}

function riskOf(around: Surroundings, client: StoreClient, { finding, isAccepted }: Fault): UnrankedRisk {
  const { name } = client.dependency;
  const pools = around.services.flatMap(({ resources }) =>
    resources.filter((each) => isPoolOf(client, each)),
  );
  const routes = around
    .busiestFirst(pools.flatMap((pool) => around.usersOf(pool)))
    .filter(({ entry }) => !isOneOff(entry));
  const rate = routes.length > 0 ? around.totalRateOf(routes) : likelyRateOf(around, client);
  const size = client.pool && 'size' in client.pool ? client.pool.size : undefined;
  const fix = storeById(client.library)?.pileUp?.fix;
  const options = fix?.set.map(({ option }) => option).join(' and ');
  const who = routes.length > 0 ? counted(routes.length, 'entry point') : 'callers';
  return {
    dependency: name,
    cause: 'client',
    summary: `When ${name} stalls, ${who} can queue without limit on the client in ${posix.basename(client.at.file)}`,
    reasons: [
      finding.message.split(/\. (?=[A-Z])/)[0],
      size !== undefined &&
        `Its pool has ${counted(size, 'connection')}${client.pool?.state === 'default' ? ", the library's default" : ''}`,
      routes.length > 0 ? `It is needed by ${namesOf(routes)}` : 'Which entry points use it is not known',
    ].flatMap((reason) => (reason ? `${reason}.` : [])),
    fixAt: client.at,
    fix: `${fix?.advice ?? (options ? `Set ${options} on the client` : "Limit the wait of the client's callers")}.`,
    calls: [],
    exposures: [],
    scores: new Map(),
    client,
    routes,
    held: pools.slice(0, 1),
    alsoLost: [],
    score: Math.sqrt(rate * FACTORS[client.kind]),
    isAccepted,
  };
}

/** Of a service's clients for one store, each is taken to serve an equal part. One for health checks serves only those. */
function likelyRateOf(around: Surroundings, client: StoreClient): number {
  const { file } = client.at;
  if (/health/i.test(posix.basename(file))) return HEALTH_CHECK_RATE;
  const traffic = around.totalRateOf(around.serviceOf(file)?.routes ?? []);
  return Math.max(1, UNKNOWN_USERS_SHARE * traffic) / around.clientsLike(client);
}

function isPoolOf({ expression, at, pool }: StoreClient, resource: Resource): boolean {
  const places = [expression, at, pool?.state === 'set' ? pool.at : undefined];
  return resource.kind === 'pool' && places.some((place) => place && sameSpan(place, resource.at));
}
