import { defineRule } from './rule';
import { reportOn } from './unprotected-calls';
import { subject } from './wording';

export const unreadBody = defineRule({
  id: 'unread-body',
  severity: 'warning',
  summary: 'A response stream that nothing reads or releases',
  check: ({ calls }) =>
    calls
      .filter((call) => call.unreadBody)
      .map((call) =>
        reportOn(
          call,
          `The body is never read or released, so each call pins a socket to ${subject(call.dependency)}`,
        ),
      ),
});
