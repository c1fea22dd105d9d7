import type { Verdict } from './retry-tests';

/** `stops` neither tries again nor hands the failure on. */
type Ending = 'again' | 'throws' | 'returns' | 'stops';

/** Where the code goes after a call has ended in a certain way. Several endings mean that it cannot be told. */
export interface Fate {
  endings: readonly Ending[];
  /** It goes there only while attempts or time are left. */
  isCounted?: boolean;
}

export const AGAIN: Fate = { endings: ['again'] };
export const THROWS: Fate = { endings: ['throws'] };
export const RETURNS: Fate = { endings: ['returns'] };
export const STOPS: Fate = { endings: ['stops'] };
export const UNSURE: Fate = { endings: ['again', 'throws', 'returns', 'stops'] };

export function mayRepeat({ endings }: Fate): boolean {
  return endings.includes('again');
}

export function surelyRepeats(fate: Fate): boolean {
  return mayRepeat(fate) && fate.endings.length === 1;
}

export function repeatsForEver(fate: Fate): boolean {
  return surelyRepeats(fate) && !fate.isCounted;
}

/** Whether it tries again, as the answer to a test. */
export function verdictOf(fate: Fate): Verdict {
  if (surelyRepeats(fate)) return fate.isCounted ? 'counts' : true;
  return mayRepeat(fate) ? undefined : false;
}

export function either(...fates: Fate[]): Fate {
  return {
    endings: [...new Set(fates.flatMap(({ endings }) => endings))],
    isCounted: fates.some(({ isCounted }) => isCounted),
  };
}

/** A test that counts is taken the way that tries again, as it goes after a first failure. */
export function branch(verdict: Verdict, whenTrue: () => Fate, whenFalse: () => Fate): Fate {
  if (typeof verdict === 'boolean') return verdict ? whenTrue() : whenFalse();
  const fates = [whenTrue(), whenFalse()];
  if (verdict === undefined || fates.every(mayRepeat)) return either(...fates);
  return { ...(fates.find(mayRepeat) ?? either(...fates)), isCounted: true };
}

/** Follows some of the endings further. */
export function onward(fate: Fate, next: Partial<Record<Ending, () => Fate>>): Fate {
  const further = either(...fate.endings.map((ending) => next[ending]?.() ?? { endings: [ending] }));
  return { ...further, isCounted: further.isCounted === true || fate.isCounted };
}
