import { defineRule } from './rule';
import { reportOn, timedHere } from './unprotected-calls';
import { duration, subject } from './wording';

export const reusedTimeoutSignal = defineRule({
  id: 'reused-timeout-signal',
  severity: 'error',
  summary: 'A timeout signal that is made once and used by later calls',
  check: (inventory) =>
    timedHere(inventory).flatMap((call) => {
      const { timeout, dependency } = call;
      if (timeout.state !== 'reused') return [];
      const when = timeout.ms === undefined ? 'once it has expired' : `${duration(timeout.ms)} later`;
      const later = timeout.byAttempts ? 'further attempt to reach' : 'call to';
      const message = `This timeout signal is made once: ${when}, every ${later} ${subject(dependency)} fails at once`;
      return reportOn(call, message, [{ at: timeout.at, message: 'Its clock starts here' }]);
    }),
});
