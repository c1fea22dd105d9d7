import { useEffect, useState } from 'preact/hooks';
import type { Pausable } from '../../simulation/simulate';

const SLICE_MS = 25;

interface Progress<Result> {
  /** The latest that finished, which stays on screen while the next is worked out. */
  result?: Result;
  problem?: string;
  isBusy: boolean;
}

/** Runs work in slices between which the page stays responsive, and drops it when its inputs change. */
export function usePausable<Result>(start: () => Pausable<Result>, inputs: unknown[]): Progress<Result> {
  const [progress, setProgress] = useState<Progress<Result>>({ isBusy: true });
  useEffect(() => {
    let work: Pausable<Result> | undefined;
    let timer: number | undefined;
    const runSlice = (): void => {
      const until = performance.now() + SLICE_MS;
      try {
        work ??= start();
        do {
          const next = work.next();
          if (next.done) return setProgress({ result: next.value, isBusy: false });
        } while (performance.now() < until);
        setProgress((old) => (old.isBusy ? old : { ...old, isBusy: true }));
        timer = setTimeout(runSlice);
      } catch (error) {
        setProgress({ problem: error instanceof Error ? error.message : String(error), isBusy: false });
      }
    };
    runSlice();
    return () => clearTimeout(timer);
  }, inputs);
  return progress;
}
