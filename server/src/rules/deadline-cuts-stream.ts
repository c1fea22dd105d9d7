import { defineRule } from './rule';
import { reportOn, timedHere } from './unprotected-calls';
import { duration, subject } from './wording';

export const deadlineCutsStream = defineRule({
  id: 'deadline-cuts-stream',
  severity: 'warning',
  summary: 'A short total deadline on a long-lived stream',
  check: (inventory) =>
    timedHere(inventory).flatMap((call) => {
      const { timeout, dependency, enclosingDeadline } = call;
      // Under a caller's deadline, the stream could not last anyway.
      if (timeout.state !== 'present' || !timeout.cutsStream || enclosingDeadline) return [];
      const { ms, at, setAt } = timeout.cutsStream;
      const message = `This deadline runs on through the body: it cuts off a healthy stream from ${subject(dependency)} after ${duration(ms)}`;
      return reportOn(call, message, [
        { at, message: 'The stream is used here' },
        { at: setAt, message: 'The deadline is set here' },
      ]);
    }),
});
