import { setTimeout as sleep } from 'node:timers/promises';

export interface Ending {
  state: 'answered' | 'failed' | 'waiting';
  ms: number;
  error?: unknown;
}

/** How some work stands once it has ended, or the time is up. */
export async function watch(work: Promise<unknown>, ms: number): Promise<Ending> {
  const start = performance.now();
  const ending = await Promise.race([
    work.then(
      () => ({ state: 'answered' as const }),
      (error) => ({ state: 'failed' as const, error }),
    ),
    sleep(ms, { state: 'waiting' as const }, { ref: false }),
  ]);
  return { ...ending, ms: performance.now() - start };
}

export const ignore = () => {};
