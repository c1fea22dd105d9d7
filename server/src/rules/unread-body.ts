import type { Rule } from './rule';
import { reportOn } from './unprotected-calls';
import { subject } from './wording';

export const unreadBody: Rule = ({ calls }) =>
  calls
    .filter((call) => call.unreadBody)
    .map((call) =>
      reportOn(
        call,
        `The body is never read or released, so each call pins a socket to ${subject(call.dependency)}`,
      ),
    );
