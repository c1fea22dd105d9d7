import { getHeapStatistics } from 'node:v8';

/** Every limit that can cut a review or a cascade short. docs/limits.md says what each cut looks like. */
export const LIMITS = {
  fileSize: { value: 2, unit: 'MB' },
  /** Real code stays under 100 levels. Past this, a walk over the tree could overflow the stack. */
  syntaxDepth: { value: 500, unit: 'levels' },
  evaluationSteps: { value: 10_000, unit: 'steps inside calls for one value' },
  alternatives: { value: 1_000, unit: 'alternatives for one value' },
  nesting: { value: 200, unit: 'definitions that rest on each other' },
  tracedArguments: { value: 5_000, unit: 'arguments traced for one parameter' },
  /** So far down, a call is rarely made for every item. */
  fanOutDepth: { value: 8, unit: 'calls between a fan-out and its first outbound call' },
  functionUses: { value: 50_000, unit: 'steps from one function to its callers' },
  helperPaths: { value: 16, unit: 'paths that hand one function to one helper' },
  helperRuns: { value: 1_000, unit: 'layers that one call of a helper puts around a function' },
  wrapperDepth: { value: 100, unit: 'wrappers around one call' },
  hosts: { value: 200, unit: 'hosts for one call' },
  measuredRoutes: { value: 12, unit: 'measured routes' },
  /** Each takes 46 bytes until the last is read. */
  spans: { value: 30_000_000, unit: 'spans in one import' },
  /** What lies between two spans is held in memory, and so is one whole trace of Jaeger's. */
  traceValue: { value: 64, unit: 'MB of JSON without a complete span' },
  spanKinds: { value: 50_000, unit: 'combinations of service, host, method and path' },
  unmatchedHosts: { value: 50, unit: 'unmatched hosts for one service' },
  runEvents: { value: 1_000_000, unit: 'requests and calls in one recording or drill' },
  drilledAddresses: { value: 16, unit: 'addresses for one drilled dependency' },
  drilledRoutes: { value: 50, unit: 'routes in one drill' },
  sendRate: { value: 2_000, unit: 'requests a second from --send' },
  bystanders: { value: 3, unit: 'other routes' },
} as const satisfies Record<string, { value: number; unit: string }>;

/** Past these nothing is dropped. Code is read once for all its callers, and no longer once for each. */
export const TOLD_APART = {
  /** Calls inside calls, for the value that they return. Far down, paths multiply and tell little. */
  callDepth: 5,
  /** The same for a client, whose options matter. A factory that only returns another's result is always followed. */
  factoryDepth: 8,
  /** The functions nearest to a fan-out, a retry, a breaker or a fallback. */
  runs: 100,
  /** Each optional parameter doubles the ways in which a URL may read. A few stand for all that have their host. */
  readingsPerHost: 12,
  /** The alternatives for one value. Of further chains of calls, only those that add a call are kept. */
  chains: 24,
  /** The ways through one function that only some of its callers take, by the object or the key that they pass. */
  conditions: 8,
  /** Calls inside calls that hand on the argument which rules a branch out. */
  branchDepth: 2,
  /** Calls inside calls that carry a registry along. */
  containerDepth: 3,
  /** The members after a name, on the way from a handler to a pool. */
  members: 4,
} as const;

/** How far a fix looks. None of these decides a finding. */
export const FIX_LIMITS = {
  /** Past these two, a fallback is withheld: its answer goes to too many places. */
  answerUses: 2_000,
  answerDepth: 12,
  /** Past it, a request is taken to say who the caller is, so that its answer is never served to another. */
  credentialHops: 6,
  /** Past it, options are taken to hold a signal perhaps, so that the fix keeps any that they have. */
  signalHops: 4,
  /** Past it, a value's type counts as not written out. */
  typeHops: 8,
  /** The compiler narrows a type through no more aliases of a condition than this. */
  conditionAliases: 5,
  /** Past it, a setting in a formatter's configuration counts as unread. */
  settingsDepth: 12,
  /** The files whose imports show a project's style. */
  neighbours: 50,
  /** Fixes that overlap wait for the next pass. What is left after the last is listed as skipped. */
  passes: 5,
};

/** In characters. Trees take about 25 times the space of their text, and those read for facts may have an eighth of the heap. */
export const ROOM_FOR_SYNTAX = getHeapStatistics().heap_size_limit / 8 / 25;

/** Past these shares of the heap, trees and answers make way. A finished package group seldom needs its own again. */
export const HEAP_SHARES = { betweenGroups: 0.4, withinGroup: 0.75, always: 0.88 };

/** Answers about earlier versions of a file keep its trees alive, so after this much text they all make way. */
export const SUPERSEDED_CHARACTERS = 1_000_000;

export type Limit = keyof typeof LIMITS;

/** Such as "the limit of 100 wrappers around one call". */
export function limitPhrase(limit: Limit): string {
  const { value, unit } = LIMITS[limit];
  return `the limit of ${value.toLocaleString('en-US')} ${unit}`;
}

/** The reason for an unknown or a blind spot. */
export function stoppedAt(limit: Limit): string {
  return `the analysis stopped at ${limitPhrase(limit)}`;
}
