import type { ErrorFilter, PolicyEntry, Setting } from '../policy-entry';

const runs = /\.execute\(\)/;

const errorFilter: ErrorFilter = {
  argument: 0,
  options: [''],
  countsAll: /handleAll/,
  seesResults: /.*Result.*|unknown|parameter/,
};

const ofBreaker = (name: RegExp, option: string, otherwise?: number): Setting => ({
  argument: 1,
  option: `breaker.${option}`,
  madeBy: ['breaker', name],
  otherwise,
});

export const cockatiel: PolicyEntry = {
  id: 'cockatiel',
  packages: ['cockatiel'],
  runMethods: ['execute'],
  observers: ['onBreak', 'onReset', 'onHalfOpen', 'onStateChange', 'state'],
  reusable: { breakerMaker: 'circuitBreaker', method: 'execute' },
  wrapsSignal: true,
  breaker: {
    waitsWhileProbing: true,
    optionsArgument: 1,
    options: {
      window: { name: 'breaker.size' },
      minimumCalls: { name: 'breaker.minimumNumberOfCalls' },
      threshold: { name: 'breaker.threshold' },
      openMs: { name: 'halfOpenAfter' },
      probes: { name: 'halfOpenSampling.calls' },
    },
    jitter: { mechanism: 'backoff-class', option: 'halfOpenAfter', name: 'DelegateBackoff', since: '3.2' },
    filter: { mechanism: 'builder', all: 'handleAll', when: 'handleWhen', orResult: 'orWhenResult' },
    listener: { mechanism: 'state-callback', method: 'onStateChange', states: 'CircuitState' },
  },
  forms: [
    { path: /wrap\(\)/, runs, provides: 'arguments' },
    { path: /timeout\(\)/, runs, provides: [{ kind: 'timeout', ms: { argument: 0 }, ends: 'by-signal' }] },
    { path: /fallback\(\)/, runs, provides: [{ kind: 'fallback' }] },
    {
      path: /bulkhead\(\)/,
      runs,
      provides: [{ kind: 'bulkhead', limit: { argument: 0 }, queue: { argument: 1, otherwise: 0 } }],
    },
    {
      path: /retry\(\)/,
      runs,
      errorFilter,
      provides: [
        {
          kind: 'retry',
          attempts: { argument: 1, option: 'maxAttempts', otherwise: Infinity, plus: 1 },
          backoffMs: { argument: 1, option: 'backoff.initialDelay' },
        },
      ],
    },
    {
      path: /circuitBreaker\(\)/,
      runs,
      errorFilter,
      provides: [
        {
          kind: 'breaker',
          settings: {
            window: [ofBreaker(/CountBreaker/, 'size')],
            windowMs: [ofBreaker(/SamplingBreaker/, 'duration')],
            consecutiveFailures: [ofBreaker(/ConsecutiveBreaker/, '0')],
            minimumCalls: [
              ofBreaker(/CountBreaker/, 'minimumNumberOfCalls'),
              ofBreaker(/CountBreaker/, 'size'),
            ],
            threshold: [ofBreaker(/CountBreaker|SamplingBreaker/, 'threshold')],
            openMs: [
              { argument: 1, option: 'halfOpenAfter' },
              { argument: 1, option: 'halfOpenAfter.0', madeBy: ['halfOpenAfter', /ConstantBackoff/] },
              { argument: 1, option: 'halfOpenAfter.initialDelay', madeBy: ['halfOpenAfter', /Exponential/] },
            ],
            jitter: [
              { argument: 1, madeBy: ['halfOpenAfter', false], otherwise: 0 },
              { argument: 1, madeBy: ['halfOpenAfter', /ConstantBackoff/], otherwise: 0 },
            ],
            probes: [{ argument: 1, option: 'halfOpenSampling.calls', otherwise: 1 }],
          },
        },
      ],
    },
  ],
};

const HANDLES = String.raw`Policy\.handle\w+\(\)(\.or\w+\(\))*`;
const ofSecond = (name: RegExp, option: string): Setting => ({ argument: 1, option, madeBy: ['', name] });

/** Before version 3, policies were built from the class `Policy`. No fix changes them. */
export const cockatiel2: PolicyEntry = {
  id: 'cockatiel 2',
  packages: ['cockatiel'],
  runMethods: cockatiel.runMethods,
  observers: cockatiel.observers,
  forms: [
    { path: /Policy\.wrap\(\)/, runs, provides: 'arguments' },
    // Its callback is given a cancellation token, which no client takes.
    { path: /Policy\.timeout\(\)/, runs, provides: [{ kind: 'timeout', ms: { argument: 0 }, ends: 'wait' }] },
    {
      path: /Policy\.bulkhead\(\)/,
      runs,
      provides: [{ kind: 'bulkhead', limit: { argument: 0 }, queue: { argument: 1, otherwise: 0 } }],
    },
    { path: new RegExp(String.raw`${HANDLES}\.fallback\(\)`), runs, provides: [{ kind: 'fallback' }] },
    {
      path: new RegExp(String.raw`${HANDLES}\.retry\(\)(\.\w+\(\))*\.attempts\(\)`),
      runs: /(\.\w+\(\))*\.execute\(\)/,
      provides: [{ kind: 'retry', attempts: { argument: 0, plus: 1 } }],
    },
    {
      path: new RegExp(String.raw`${HANDLES}\.circuitBreaker\(\)`),
      runs,
      provides: [
        {
          kind: 'breaker',
          settings: {
            windowMs: [ofSecond(/SamplingBreaker/, 'duration')],
            consecutiveFailures: [ofSecond(/ConsecutiveBreaker/, '0')],
            threshold: [ofSecond(/SamplingBreaker/, 'threshold')],
            openMs: [{ argument: 0 }],
          },
        },
      ],
    },
  ],
};
