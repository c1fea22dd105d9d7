import { defineRule } from './rule';
import { reportOn, timedHere } from './unprotected-calls';
import { subject } from './wording';

export const untimedBody = defineRule({
  id: 'untimed-body',
  severity: 'information',
  summary: 'A body that is read after the deadline has ended',
  check: (inventory) =>
    timedHere(inventory).flatMap((call) => {
      const { timeout, dependency } = call;
      if (timeout.state !== 'present' || !timeout.untimedBodyAt) return [];
      const message = timeout.isLostInPipe
        ? `pipe() hides the timeout's error: ${subject(dependency)} can stall the body and hold this request. Use pipeline()`
        : `The deadline ends at the headers: ${subject(dependency)} can stall the ${timeout.streamReadsAt ? 'stream' : 'body'} and hold this request`;
      return reportOn(call, message, [
        { at: timeout.untimedBodyAt, message: 'The body is read here, with no deadline' },
        { at: timeout.setAt, message: 'The deadline is set here' },
      ]);
    }),
});
