export const SEVERITIES = ['error', 'warning', 'information', 'hint'] as const;
export type Severity = (typeof SEVERITIES)[number];

/** Rule ids are public: seawall.json, comments and baselines hold them. */
export const DEFAULT_SEVERITIES = {
  'missing-timeout': 'warning',
  'ineffective-timeout': 'warning',
  'untimed-body': 'information',
  'reused-timeout-signal': 'error',
  'timeout-exceeds-caller': 'warning',
  'missing-breaker': 'information',
  'missing-bulkhead': 'information',
  'breaker-per-call': 'warning',
  'shared-breaker': 'warning',
  'breaker-counts-client-errors': 'warning',
  'breaker-ignores-server-errors': 'warning',
  'breaker-tuning': 'information',
  'breaker-no-jitter': 'hint',
  'unobserved-breaker': 'information',
  'breaker-on-database': 'information',
  'unsafe-fallback': 'warning',
  'unbounded-fan-out': 'warning',
  'call-in-transaction': 'warning',
  'unread-body': 'warning',
  'unbounded-retry': 'warning',
  'nested-retry': 'warning',
  'retry-outside-breaker': 'information',
  'unused-ignore': 'information',
  'invalid-comment': 'warning',
} as const satisfies Record<string, Severity>;

export type RuleId = keyof typeof DEFAULT_SEVERITIES;

export const RULE_IDS = Object.keys(DEFAULT_SEVERITIES) as RuleId[];

export const TIMEOUT_RULES = [
  'missing-timeout',
  'ineffective-timeout',
  'reused-timeout-signal',
  'untimed-body',
  'timeout-exceeds-caller',
] as const satisfies RuleId[];

export type TimeoutRule = (typeof TIMEOUT_RULES)[number];

export function isRuleId(word: string): word is RuleId {
  return Object.hasOwn(DEFAULT_SEVERITIES, word);
}
