import { LIMITS } from '../server/src/limits';
import { now } from './events';
import { Run } from './run';
import { Sender, type SentRequest } from './sender';
import { type AskedStream, warmUp, whenListening } from './start-up';

/** What `record` and `drill` are both given. */
export interface RunPlan {
  command: string[];
  streams: AskedStream[];
  waitMs?: number;
}

export interface Recording {
  run: Run;
  /** Earlier requests only warmed the service up. */
  from: number;
  sent: SentRequest[];
}

/** A recording has no fault, so this only ends requests that are stuck. */
export const HEALTHY_PATIENCE_MS = 30_000;
const LAST_ANSWERS_MS = 2000;

/** Runs the command until it ends, the time is up or the user interrupts. Throws `RunFailed`. */
export async function record({ command, streams, waitMs }: RunPlan, seconds = Infinity): Promise<Recording> {
  const run = new Run();
  const sender = new Sender(() => HEALTHY_PATIENCE_MS);
  let from = 0;
  try {
    await run.start(command, true);
    if (streams.length > 0) {
      const ready = await whenListening(run, streams, waitMs);
      await warmUp(run, sender, ready);
      from = now();
      sender.start(ready);
    }
    // The time is counted anew once it listens, if it ever does.
    const isListening = await run.until(() => run.log.listeners.length > 0 || isFull(run), seconds * 1000);
    if (isListening) await run.until(() => isFull(run), seconds * 1000);
    sender.stop();
    await run.until(() => sender.sent.every(({ endedAt }) => endedAt !== undefined), LAST_ANSWERS_MS);
    return { run, from, sent: sender.sent };
  } finally {
    sender.close();
    await run.close();
  }
}

export function isFull({ log }: Run): boolean {
  return log.requests.length + log.calls.length >= LIMITS.runEvents.value;
}
