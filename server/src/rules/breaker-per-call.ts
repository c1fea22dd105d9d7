import type { Bulkhead } from '../analysis/inventory';
import type { Report, Rule } from './rule';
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

export const breakerPerCall: Rule = ({ breakers, bulkheads }) => [
  ...reportRebuilt(breakers, 'breaker', 'adds up the failures of'),
  ...reportRebuilt(bulkheads, 'bulkhead', 'limits the calls to'),
];
