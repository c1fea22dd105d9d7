import type { OutboundCall, Span } from '../analysis/inventory';
import type { StoreClient } from '../analysis/store-client';
import type { Resource, Route } from '../resources/application';
import type { Exposure } from './exposure';

/** What lets a slow dependency do harm, the gravest first. */
export const CAUSES = ['transaction', 'timeout', 'client', 'load', 'isolation'] as const;
export type Cause = (typeof CAUSES)[number];

/** The calls that one change would protect, or a store's client. */
export interface Risk {
  rank: number;
  /** Of several behind one client or wrapper, the one that does the most harm. */
  dependency: string;
  cause: Cause;
  summary: string;
  reasons: string[];
  /** The one place to fix it. */
  fixAt: Span;
  /** What to do there. */
  fix: string;
  /** The worst first. Empty for the risk of a store's client. */
  calls: OutboundCall[];
  /** One for each of `calls`. */
  exposures: Exposure[];
  /** The score that each of its dependencies would have alone. */
  scores: Map<string, number>;
  client?: StoreClient;
  /** Those that wait on it, the busiest first. */
  routes: Route[];
  /** What they hold meanwhile. */
  held: Resource[];
  /** Those that never call it, but need what is held. */
  alsoLost: Route[];
  /** It only orders risks, and has no unit. */
  score: number;
  /** The baseline accepts every finding behind it. */
  isAccepted: boolean;
}

export type UnrankedRisk = Omit<Risk, 'rank'>;
