import type { Span } from './inventory';

export interface Attempts {
  count: number;
  afterTimeout: boolean;
  setAt?: Span;
}
