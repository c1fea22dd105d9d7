import type { Pool, StoreClient, Wait } from '../analysis/store-client';
import { libraryOf } from '../summary/store-facts';
import type { Workspace } from '../workspace/workspace';
import { jsonPlace } from './positions';

export function storeClientAsJson(workspace: Workspace, client: StoreClient): object {
  const { at, pool, concurrency, waits, pileUp } = client;
  const figure = (found: Pool | Wait): object =>
    'at' in found ? { ...found, at: undefined, setAt: jsonPlace(workspace, found.at) } : found;
  return {
    ...jsonPlace(workspace, at),
    library: libraryOf(client),
    pool: pool && figure(pool),
    concurrency: concurrency && figure(concurrency),
    waits: Object.fromEntries(Object.entries(waits).map(([name, wait]) => [name, figure(wait)])),
    pileUp,
  };
}
