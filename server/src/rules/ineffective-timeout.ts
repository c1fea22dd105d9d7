import { canHold } from './hold-wording';
import { defineRule } from './rule';
import { reportOn, timedHere } from './unprotected-calls';
import { subject } from './wording';

export const ineffectiveTimeout = defineRule({
  id: 'ineffective-timeout',
  severity: 'warning',
  summary: 'A call that looks bounded and is not',
  check: (inventory) =>
    timedHere(inventory).flatMap((call) => {
      const { timeout, dependency } = call;
      if (timeout.state !== 'ineffective') return [];
      const held = timeout.flaw === 'race' ? 'its socket' : 'this request';
      const message = `Not bounded: ${timeout.reason}, so ${subject(dependency)} ${canHold(held, call)}`;
      return reportOn(call, message, [{ at: timeout.at, message: 'This does not end the request' }]);
    }),
});
