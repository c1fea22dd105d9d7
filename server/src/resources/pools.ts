import type { ConnectionGuard, Span, TransactionGuard } from '../analysis/inventory';
import { sameSpan, spanKey } from '../analysis/same-span';
import type { StoreClient } from '../analysis/store-client';
import { storeById } from '../catalog/stores';
import { DRIVERS } from '../catalog/stores/drivers';
import type { Reviewer } from '../reviewer';
import { isWithin } from '../workspace/paths';
import type { Resource, Route } from './application';
import { type Need, PoolNeeds } from './pool-needs';
import type { Process } from '../workspace/processes';

const TOOL_FILE = /\/(migrat\w*|seed\w*|scripts?)[./]/;

/** The database pools of a workspace, and who needs them. */
export class Pools {
  private readonly clients: StoreClient[];
  private readonly needs: PoolNeeds;

  constructor(
    private readonly reviewer: Reviewer,
    stores: StoreClient[],
  ) {
    this.clients = stores.filter(
      ({ pool, kind, use, at }) =>
        pool &&
        kind === 'store' &&
        !use.isScript &&
        !TOOL_FILE.test(at.file.slice(reviewer.workspace.root.length)),
    );
    this.needs = new PoolNeeds(reviewer, this.clients);
  }

  neededBy({ entry }: Route, process: Process): Resource[] {
    if (this.clients.length === 0) return [];
    return this.needs.of(entry).flatMap((need) => {
      const client = this.clientFor(need, process);
      return client ? resourceOf(client) : [];
    });
  }

  /** Nothing where the database runs in the process, and so has no pool. */
  heldBy({ pool, library, at }: TransactionGuard | ConnectionGuard, process: Process): Resource | undefined {
    const made = this.clients.find(({ expression }) => sameSpan(expression, pool?.at));
    if (pool && !made)
      return { id: idOf(pool.at), name: 'the database pool', kind: 'pool', origin: 'read', ...pool };
    const client = made ?? this.clientFor(library, process);
    if (client) return resourceOf(client);
    const { dependencies = {} } = this.reviewer.workspace.packageOf(at.file) ?? {};
    const drivers = DRIVERS.filter(({ packages }) => packages.some((name) => name in dependencies));
    if (drivers.length > 0 && drivers.every(({ isLocal }) => isLocal)) return undefined;
    return { id: `pool ${process.folder} ${library}`, name: 'the database pool', kind: 'pool', at };
  }

  /** A handle that is known only by its type belongs to the only pool that it could come from. */
  private clientFor(need: Need, { folder }: Process): StoreClient | undefined {
    if (typeof need !== 'string') return need;
    const near = this.clients.filter(({ at }) => isWithin(folder, at.file));
    const isMongo = (name: string): boolean => name.includes('mongo');
    const possible = (near.length > 0 ? near : this.clients).filter(
      ({ library }) => isMongo(library) === isMongo(need),
    );
    const own = possible.filter(({ library }) =>
      storeById(library)?.packages.some((name) => name.includes(need)),
    );
    const [only, rival] = own.length > 0 ? own : possible;
    return rival ? undefined : only;
  }
}

function resourceOf({ expression, dependency, pool }: StoreClient): Resource {
  const size = pool?.state === 'unknown' ? undefined : pool?.size;
  const origin = size === undefined ? undefined : pool?.state === 'set' ? 'read' : 'default';
  const at = pool?.state === 'set' ? pool.at : expression;
  return {
    id: idOf(expression),
    name: `the ${dependency.name} pool`,
    kind: 'pool',
    size,
    origin,
    at,
    madeAt: expression,
  };
}

function idOf(creation: Span): string {
  return `pool ${spanKey(creation)}`;
}
