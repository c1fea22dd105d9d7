import type { OutboundCall } from '../../analysis/inventory';
import { CLIENTS } from '../../catalog/clients';
import { boundOnClient, boundsOf, boundsOnCall } from '../../plan/bounds';
import { rootOf } from '../../plan/root';
import type { Reviewer } from '../../reviewer';
import { TIMEOUT_RULES, type RuleId, type TimeoutRule } from '../../rules/all-rules';
import type { Draft } from '../edits/draft';
import type { Fix } from '../fix';
import { timeUnderPolicy } from '../policy/extend-policy';
import { defaultOnClient } from './default-on-client';
import { defaultInWrapper } from './default-in-wrapper';
import { mendTimeout, setTimeoutOf } from './set-timeout';

const TITLES: Record<TimeoutRule, string> = {
  'missing-timeout': 'Add a timeout',
  'ineffective-timeout': 'Make the timeout end the request',
  'reused-timeout-signal': 'Make a new timeout signal for each call',
  'untimed-body': 'Time the body too',
  'timeout-exceeds-caller': "Shorten the timeout to fit the caller's deadline",
};

export function isTimeoutRule(rule: RuleId): rule is TimeoutRule {
  return TIMEOUT_RULES.some((each) => each === rule);
}

/** Of those that are preferred, the first that passes its check is the one to mark so. */
export function timeoutFixes(reviewer: Reviewer, rule: TimeoutRule, call: OutboundCall): Fix[] {
  const onCall: Fix = {
    title:
      rule === 'untimed-body' && 'streamReadsAt' in call.timeout
        ? 'Add an idle timer to the stream'
        : TITLES[rule],
    isPreferred: true,
    write(draft) {
      draft.prefersRoot = false;
      fixTimeout(draft, reviewer, rule, call);
    },
  };
  if (rule !== 'missing-timeout') return [onCall];
  const root = rootOf(reviewer, call);
  const bounds = boundsOf(call);
  const hasBothPlaces = boundsOnCall(bounds, call.operation).length > 0 && boundOnClient(bounds);
  const label = CLIENTS.find(({ id }) => id === call.client)?.label;
  const onClient: Fix = {
    title: `Add a timeout to the ${label} client, for all its calls`,
    isPreferred: root === 'client',
    write: (draft) => defaultOnClient(draft, reviewer, call),
  };
  const inWrapper: Fix = {
    title: `Add a timeout to ${call.wrapper?.name}, for all its callers`,
    isPreferred: true,
    write: (draft) => defaultInWrapper(draft, reviewer, call),
  };
  if (root === 'wrapper') return [inWrapper, onCall];
  if (!call.clientCreation || !hasBothPlaces) return [onCall];
  return root === 'client' ? [onClient, onCall] : [onCall, onClient];
}

export function fixTimeout(draft: Draft, reviewer: Reviewer, rule: TimeoutRule, call: OutboundCall): void {
  if (call.timeout.state === 'present') return mendTimeout(draft, rule, call);
  if (!timeUnderPolicy(draft, reviewer, call)) setTimeoutOf(draft, reviewer, call);
}
