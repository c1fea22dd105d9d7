import { heldFor } from './hold-wording';
import type { Rule } from './rule';
import { reportOn, timedHere } from './unprotected-calls';
import { subject } from './wording';

export const ineffectiveTimeout: Rule = (inventory) =>
  timedHere(inventory).flatMap((call) => {
    const { timeout, dependency } = call;
    if (timeout.state !== 'ineffective') return [];
    const held = timeout.flaw === 'race' ? 'its socket' : 'this request';
    const message = `Not bounded: ${timeout.reason}, so ${subject(dependency)} can hold ${held} ${heldFor(call)}`;
    return reportOn(call, message, [{ at: timeout.at, message: 'This does not end the request' }]);
  });
