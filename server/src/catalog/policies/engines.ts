/** A library that the policy module can be built on. fixes/module/source has a file for each. */
export type Engine = 'cockatiel' | 'opossum';

interface EngineEntry {
  /** The lowest version that the module works with. */
  since?: string;
  /** The module imports it by default, and it is CommonJS. */
  needsInterop?: true;
  /** The module imports it as a namespace of its own name, and takes the bulkhead from there. */
  providesBulkhead?: true;
  /** What a rejected call throws, in words that fit after "throws". */
  rejections: { breaker: string; bulkhead: string };
}

/** Where a package declares several, the first is taken. */
export const ENGINES: Record<Engine, EngineEntry> = {
  cockatiel: {
    since: '3.2',
    providesBulkhead: true,
    rejections: { breaker: 'BrokenCircuitError', bulkhead: 'BulkheadRejectedError' },
  },
  opossum: {
    needsInterop: true,
    rejections: { breaker: 'an Error with code EOPENBREAKER', bulkhead: 'an Error with code ESEMLOCKED' },
  },
};

export const ENGINE_NAMES = Object.keys(ENGINES) as Engine[];

/** What a fix adds to a package that has none. 4 works as well, but needs Node 22 and cannot be loaded by every CommonJS project. */
export const DEFAULT_ENGINE = { name: 'cockatiel', range: '^3.2.1' } as const;

/** What a fix caps a fan-out with: `maker(limit, queue).method(work)`. */
export const FAN_OUT_LIMITER = { ...DEFAULT_ENGINE, since: '3', maker: 'bulkhead', method: 'execute' };
