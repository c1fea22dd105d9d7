import type { Bulkhead } from '../analysis/inventory';
import { defineRule, type Report } from './rule';
import { listed } from './wording';

function reportRebuilt(policies: Bulkhead[], kind: string, consequence: string): Report[] {
  return policies
    .filter(({ rebuiltIn }) => rebuiltIn)
    .map(({ at, rebuiltIn, dependencies }) => ({
      at,
      message: `This ${kind} is rebuilt for each request, so it never ${consequence} ${listed(dependencies)}`,
      related: [{ at: rebuiltIn, message: 'This runs for each request' }],
    }));
}

export const breakerPerCall = defineRule({
  id: 'breaker-per-call',
  severity: 'warning',
  summary: 'A breaker or bulkhead that is rebuilt for each request',
  check: ({ breakers, bulkheads }) => [
    ...reportRebuilt(breakers, 'breaker', 'adds up the failures of'),
    ...reportRebuilt(bulkheads, 'bulkhead', 'limits the calls to'),
  ],
});
