import { outlastsDeadline } from '../analysis/calls/deadline';
import { heldFor, orLonger } from './hold-wording';
import { defineRule } from './rule';
import { reportOn, timedHere } from './unprotected-calls';
import { duration, subject } from './wording';

export const timeoutExceedsCaller = defineRule({
  id: 'timeout-exceeds-caller',
  severity: 'warning',
  summary: "A timeout, times its attempts, that outlasts the caller's deadline",
  check: (inventory) =>
    timedHere(inventory).flatMap((call) => {
      const { timeout, holdMs, enclosingDeadline: deadline, dependency } = call;
      if (timeout.state !== 'present' || holdMs === undefined || !deadline) return [];
      if (!outlastsDeadline(call)) return [];
      const hold =
        deadline.attempts > 1
          ? `for ${duration(holdMs * deadline.attempts)} (${duration(holdMs)} × ${deadline.attempts} attempts)${orLonger(call)}`
          : heldFor(call);
      const message = `The caller gives up after ${duration(deadline.ms)}, but ${subject(dependency)} can hold this request ${hold}`;
      return reportOn(call, message, [
        { at: deadline.at, message: "The caller's deadline is set here" },
        { at: timeout.setAt, message: "The call's timeout is set here" },
      ]);
    }),
});
