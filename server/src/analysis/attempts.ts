import type { Backoff } from '../catalog/client-entry';
import type { Span } from './inventory';

export interface Attempts {
  count: number;
  afterTimeout: boolean;
  setAt?: Span;
  /** Absent where it tries again at once. `custom` is a backoff that the code sets, which is not read. */
  backoff?: Backoff | 'custom';
  /** The client sleeps for as long as a Retry-After header asks. */
  obeysRetryAfter?: true;
  /** A signal that fires during a sleep is noticed only after it. */
  sleepsThroughSignal?: true;
}
