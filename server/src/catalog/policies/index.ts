import type { PolicyEntry } from '../policy-entry';
import { cockatiel, cockatiel2 } from './cockatiel';
import { generatedPolicy, releasedPolicy } from './generated-policy';
import { limiters } from './limiters';
import { opossum } from './opossum';
import { promiseOperators } from './promise-operators';
import { retriers } from './retriers';

export const POLICIES: readonly PolicyEntry[] = [
  cockatiel,
  cockatiel2,
  opossum,
  generatedPolicy,
  releasedPolicy,
  ...limiters,
  ...retriers,
  ...promiseOperators,
];
