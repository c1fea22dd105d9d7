import { defineRule } from './rule';
import { listed } from './wording';

export const unboundedFanOut = defineRule({
  id: 'unbounded-fan-out',
  severity: 'warning',
  summary: 'Concurrent calls over a list of unknown size',
  check: ({ fanOuts }) =>
    fanOuts
      .filter(({ bounded }) => bounded === false)
      .map(({ at, dependencies }) => ({
        at,
        message: `This calls ${listed(dependencies)} for every item at once, and nothing limits the size of the list`,
        related: dependencies.map((each) => ({ at: each.at, message: `${each.name} is called here` })),
      })),
});
