import type { RuleId } from './rule-ids';

/** What each rule fires on. */
export const RULE_SUMMARIES: Record<RuleId, string> = {
  'missing-timeout': 'A call with no bound, or only a library default above 30 s',
  'ineffective-timeout': 'A call that looks bounded and is not',
  'untimed-body': 'A body that is read after the deadline has ended',
  'reused-timeout-signal': 'A timeout signal that is made once and used by later calls',
  'timeout-exceeds-caller': "A timeout, times its attempts, that outlasts the caller's deadline",
  'missing-breaker': 'A dependency with no circuit breaker in front of it',
  'missing-bulkhead': 'A dependency with no cap on concurrent calls that rejects the excess',
  'breaker-per-call': 'A breaker or bulkhead that is rebuilt for each request',
  'shared-breaker': 'One breaker in front of several dependencies',
  'breaker-counts-client-errors': 'A breaker that 4xx responses open',
  'breaker-ignores-server-errors': 'A breaker that counts a resolved 5xx as a success',
  'breaker-tuning': 'A breaker with no minimum volume, or settings far from the usual',
  'breaker-no-jitter': 'A breaker that stays open for a fixed time',
  'unobserved-breaker': 'A breaker whose changes of state nothing hears',
  'breaker-on-database': 'A breaker around an ORM or driver call',
  'unsafe-fallback': 'A write or payment that falls back to a success',
  'unbounded-fan-out': 'Concurrent calls over a list of unknown size',
  'call-in-transaction': 'An outbound call while a transaction holds its connection',
  'unread-body': 'A response stream that nothing reads or releases',
  'unbounded-retry': 'A retry with no cap',
  'nested-retry': "Retry layers that multiply, an SDK's own included",
  'retry-outside-breaker': 'Retries that go on against an open breaker',
  'unused-ignore': 'An ignore comment that silences nothing',
  'invalid-comment': 'A Seawall comment with an unknown rule, setting or value',
};
