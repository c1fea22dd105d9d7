import type { BlindSpot, Span } from '../analysis/inventory';
import { groupBy } from '../collections';

/** The blind spots of one module, or of one limit, in any number of files. */
export interface BlindModule<Source> {
  /** The one that gives the reason. */
  first: BlindSpot;
  source: Source;
  /** The entry for `clients` in seawall.json that would cover it. */
  client: { module: string; calls: string[] };
  sites: { source: Source; at: Span }[];
}

/** Those that depend on a network client come first, and then those with the most sites. */
export function blindModulesIn<Source>(
  sources: readonly Source[],
  spotsOf: (source: Source) => readonly BlindSpot[],
): BlindModule<Source>[] {
  const all = sources.flatMap((source) => spotsOf(source).map((spot) => ({ source, spot })));
  const modules = [...groupBy(all, ({ spot }) => spot.module)].flatMap(([module, uses]) => {
    const leading = uses.find(({ spot }) => spot.networkClient) ?? uses[0];
    if (!leading) return [];
    return {
      first: leading.spot,
      source: leading.source,
      client: { module, calls: [...new Set(uses.flatMap(({ spot }) => spot.calls))].sort() },
      sites: uses.flatMap(({ source, spot }) => spot.sites.map((at) => ({ source, at }))),
    };
  });
  const rankOf = ({ first }: BlindModule<Source>): number => (first.networkClient ? 0 : first.limit ? 2 : 1);
  return modules.sort((one, other) => rankOf(one) - rankOf(other) || other.sites.length - one.sites.length);
}
