import type { PolicyEntry } from '../policy-entry';
import { cockatiel } from './cockatiel';
import { generatedPolicy, releasedPolicy } from './generated-policy';
import { limiters } from './limiters';
import { opossum } from './opossum';
import { promiseOperators } from './promise-operators';
import { retriers } from './retriers';

export const POLICIES: readonly PolicyEntry[] = [
  cockatiel,
  opossum,
  generatedPolicy,
  releasedPolicy,
  ...limiters,
  ...retriers,
  ...promiseOperators,
];
