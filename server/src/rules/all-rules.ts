import { breakerCountsClientErrors } from './breaker-counts-client-errors';
import { breakerIgnoresServerErrors } from './breaker-ignores-server-errors';
import { breakerNoJitter } from './breaker-no-jitter';
import { breakerOnDatabase } from './breaker-on-database';
import { breakerPerCall } from './breaker-per-call';
import { breakerTuning } from './breaker-tuning';
import { callInTransaction } from './call-in-transaction';
import { deadlineCutsStream } from './deadline-cuts-stream';
import { ineffectiveTimeout } from './ineffective-timeout';
import { invalidComment } from './invalid-comment';
import { missingBreaker } from './missing-breaker';
import { missingBulkhead } from './missing-bulkhead';
import { missingTimeout } from './missing-timeout';
import { nestedRetry } from './nested-retry';
import { retryOutsideBreaker } from './retry-outside-breaker';
import { reusedTimeoutSignal } from './reused-timeout-signal';
import { sharedBreaker } from './shared-breaker';
import { timeoutExceedsCaller } from './timeout-exceeds-caller';
import { unboundedClient } from './unbounded-client';
import { unboundedFanOut } from './unbounded-fan-out';
import { unboundedRetry } from './unbounded-retry';
import { unobservedBreaker } from './unobserved-breaker';
import { unreadBody } from './unread-body';
import { unreleasedConnection } from './unreleased-connection';
import { unsafeRetry } from './unsafe-retry';
import { unsafeFallback } from './unsafe-fallback';
import { untimedBody } from './untimed-body';
import { unusedIgnore } from './unused-ignore';

/** In the order of the JSON schema and of SARIF's list of rules. */
export const RULES = [
  missingTimeout,
  ineffectiveTimeout,
  untimedBody,
  deadlineCutsStream,
  reusedTimeoutSignal,
  timeoutExceedsCaller,
  missingBreaker,
  missingBulkhead,
  breakerPerCall,
  sharedBreaker,
  breakerCountsClientErrors,
  breakerIgnoresServerErrors,
  breakerTuning,
  breakerNoJitter,
  unobservedBreaker,
  breakerOnDatabase,
  unsafeFallback,
  unboundedFanOut,
  callInTransaction,
  unboundedClient,
  unreleasedConnection,
  unreadBody,
  unboundedRetry,
  unsafeRetry,
  nestedRetry,
  retryOutsideBreaker,
  unusedIgnore,
  invalidComment,
] as const;

export type RuleId = (typeof RULES)[number]['id'];

export const RULE_IDS: readonly RuleId[] = RULES.map(({ id }) => id);

export const TIMEOUT_RULES = [
  missingTimeout.id,
  ineffectiveTimeout.id,
  reusedTimeoutSignal.id,
  untimedBody.id,
  timeoutExceedsCaller.id,
] as const;

export type TimeoutRule = (typeof TIMEOUT_RULES)[number];

export function isRuleId(word: string): word is RuleId {
  return RULE_IDS.some((id) => id === word);
}
