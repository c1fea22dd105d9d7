import type { FileInventory } from '../analysis/inventory';
import { coverageOf, dependenciesByNeed } from './coverage';

/** How much of what the code waits on the review could not tell. */
export interface Unknowns {
  /** The outbound calls that `seawall calls` lists. */
  calls: number;
  /** Those of them whose timeout is unknown. */
  unknownCalls: number;
  callsWithoutEntryPoint: number;
  /** The sites of blind spots, which are not among `calls`. */
  blindSpotCalls: number;
}

export function unknownsIn(inventories: readonly FileInventory[]): Unknowns {
  const calls = dependenciesByNeed(
    inventories.flatMap((inventory) => inventory.calls),
    (call) => call,
  ).flatMap((dependency) => dependency.calls);
  const spots = inventories.flatMap(({ blindSpots }) => blindSpots).filter(({ limit }) => !limit);
  return {
    calls: calls.length,
    unknownCalls: calls.filter((call) => coverageOf(call).timeout === 'unknown').length,
    callsWithoutEntryPoint: calls.filter(({ paths }) => paths.every(({ entry }) => !entry)).length,
    blindSpotCalls: spots.flatMap(({ sites }) => sites).length,
  };
}
