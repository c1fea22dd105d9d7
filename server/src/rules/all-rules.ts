import { breakerCountsClientErrors } from './breaker-counts-client-errors';
import { breakerIgnoresServerErrors } from './breaker-ignores-server-errors';
import { breakerNoJitter } from './breaker-no-jitter';
import { breakerOnDatabase } from './breaker-on-database';
import { breakerPerCall } from './breaker-per-call';
import { breakerTuning } from './breaker-tuning';
import { callInTransaction } from './call-in-transaction';
import { ineffectiveTimeout } from './ineffective-timeout';
import { invalidComment } from './invalid-comment';
import { missingBreaker } from './missing-breaker';
import { missingBulkhead } from './missing-bulkhead';
import { missingTimeout } from './missing-timeout';
import { nestedRetry } from './nested-retry';
import { retryOutsideBreaker } from './retry-outside-breaker';
import { reusedTimeoutSignal } from './reused-timeout-signal';
import type { Rule } from './rule';
import type { RuleId } from './rule-ids';
import { sharedBreaker } from './shared-breaker';
import { timeoutExceedsCaller } from './timeout-exceeds-caller';
import { unboundedFanOut } from './unbounded-fan-out';
import { unboundedRetry } from './unbounded-retry';
import { unobservedBreaker } from './unobserved-breaker';
import { unreadBody } from './unread-body';
import { unsafeFallback } from './unsafe-fallback';
import { untimedBody } from './untimed-body';

/** `unused-ignore` depends on what the others find, so ignores.ts reports it. */
export const RULES: Record<Exclude<RuleId, 'unused-ignore'>, Rule> = {
  'missing-timeout': missingTimeout,
  'ineffective-timeout': ineffectiveTimeout,
  'untimed-body': untimedBody,
  'reused-timeout-signal': reusedTimeoutSignal,
  'timeout-exceeds-caller': timeoutExceedsCaller,
  'missing-breaker': missingBreaker,
  'missing-bulkhead': missingBulkhead,
  'breaker-per-call': breakerPerCall,
  'shared-breaker': sharedBreaker,
  'breaker-counts-client-errors': breakerCountsClientErrors,
  'breaker-ignores-server-errors': breakerIgnoresServerErrors,
  'breaker-tuning': breakerTuning,
  'breaker-no-jitter': breakerNoJitter,
  'unobserved-breaker': unobservedBreaker,
  'breaker-on-database': breakerOnDatabase,
  'unsafe-fallback': unsafeFallback,
  'unbounded-fan-out': unboundedFanOut,
  'call-in-transaction': callInTransaction,
  'unread-body': unreadBody,
  'unbounded-retry': unboundedRetry,
  'nested-retry': nestedRetry,
  'retry-outside-breaker': retryOutsideBreaker,
  'invalid-comment': invalidComment,
};
