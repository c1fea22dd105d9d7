import { openSync, writeSync } from 'node:fs';
import path from 'node:path';
import { isMainThread, threadId } from 'node:worker_threads';
import { EVENTS_SUFFIX, now, RUN_VARIABLE, type RunEvent } from '../events';

export const runFolder = process.env[RUN_VARIABLE] ?? '';

// Tests replace the global one.
const soon = setImmediate;
let descriptor: number | undefined;
let unwritten = '';

/** Events are written once in each turn of the loop, so that a process that is killed loses next to none. */
export function report(event: RunEvent): void {
  if (unwritten === '') soon(flush);
  unwritten += `${JSON.stringify(event)}\n`;
}

function flush(): void {
  if (unwritten === '') return;
  try {
    descriptor ??= openSync(path.join(runFolder, `${process.pid}-${threadId}${EVENTS_SUFFIX}`), 'a');
    writeSync(descriptor, unwritten);
  } catch {
    // The run is over, or the disk is full. Neither may crash the user's service.
  }
  unwritten = '';
}

process.on('exit', (status) => {
  if (descriptor === undefined && unwritten === '') return;
  if (isMainThread) report({ type: 'exited', at: now(), status });
  flush();
});
