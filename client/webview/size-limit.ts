import { sum } from '../../simulation/results';
import type { Scenario } from '../../simulation/scenario';
import { demandOf } from '../../simulation/study/demand';
import { formatNumber } from '../../simulation/study/format';
import { Topology } from '../../simulation/topology';

/** A page cannot watch its heap as the command does, and in an outage all of these may wait at once. */
const MAX_REQUESTS = 1_000_000;

export function refuseIfTooLarge(scenario: Scenario): void {
  const perSecond = sum([...demandOf(new Topology(scenario)).values()].map((route) => route.perSecond));
  const requests = (perSecond * scenario.durationMs) / 1000;
  if (requests > MAX_REQUESTS)
    throw new Error(
      `It makes ${formatNumber(requests)} requests, and the page's limit is ${formatNumber(MAX_REQUESTS)}. ` +
        'Lower a rate, or run "seawall simulate".',
    );
}
