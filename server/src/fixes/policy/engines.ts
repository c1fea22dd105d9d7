/** The part of the policy module that depends on its library: `bulkhead`, `withRetries` and `createCircuit`. */
export interface Engine {
  library: string;
  imports: string;
  code: string;
}

/** 4 works as well, but needs Node 22 and cannot be loaded by every CommonJS project. */
export const COCKATIEL_RANGE = '^3.2.1';

export const COCKATIEL: Engine = {
  library: 'cockatiel',
  imports: `import {
  bulkhead,
  circuitBreaker,
  CircuitState,
  CountBreaker,
  DelegateBackoff,
  ExponentialBackoff,
  handleWhenResult,
  retry,
} from 'cockatiel';`,
  code: `function withRetries<Result>(once: Run<Result>, retries: number, mayRetry: () => boolean): Promise<Outcome<Result>> {
  const failures = handleWhenResult((outcome) => (outcome as Outcome).failed && mayRetry());
  return retry(failures, { maxAttempts: retries, backoff: new ExponentialBackoff() }).execute(once);
}

function createCircuit(options: BreakerOptions, onChange: (state: State) => void): Circuit {
  let state: State = 'closed';
  let changes = 0;
  let probesAt = 0;
  let trial: { left: number; isBusy: boolean; end(outcome: Outcome): void } | undefined;

  const breaker = circuitBreaker(handleWhenResult((outcome) => (outcome as Outcome).failed), {
    breaker: new CountBreaker({
      size: options.window,
      minimumNumberOfCalls: options.minimumCalls,
      // cockatiel opens above its threshold, not at it.
      threshold: options.threshold - 1e-9,
    }),
    halfOpenAfter: new DelegateBackoff(() => {
      const openMs = options.openMs * (1 + options.jitter * (2 * Math.random() - 1));
      probesAt = Date.now() + openMs;
      return openMs;
    }),
  });
  breaker.onStateChange((to) => {
    state = to === CircuitState.Closed ? 'closed' : to === CircuitState.HalfOpen ? 'half-open' : 'open';
    changes++;
    onChange(state);
  });

  // cockatiel makes one test call and keeps other callers waiting. Here that call stands for a
  // series of probes, made one at a time, and other callers are rejected.
  const startTrial = () => new Promise<Outcome>((end) => (trial = { left: options.probes, isBusy: false, end }));

  async function probe<Result>(run: Run<Result>, current: NonNullable<typeof trial>): Promise<Outcome<Result>> {
    current.isBusy = true;
    try {
      const outcome = await run();
      current.left = outcome.failed ? 0 : current.left - 1;
      if (current.left <= 0) current.end(outcome);
      return outcome;
    } finally {
      current.isBusy = current.left <= 0;
    }
  }

  return {
    state: () => state,
    async execute(run, reject) {
      if (state === 'closed') {
        // A call that outlasts a change of state says nothing about the new one.
        const before = changes;
        const judged = async () => {
          const outcome = await run();
          return { outcome, failed: outcome.failed && before === changes };
        };
        return (await breaker.execute(judged)).outcome;
      }
      if (state === 'open' && Date.now() >= probesAt) breaker.execute(startTrial).catch(() => undefined);
      if (trial && !trial.isBusy) return probe(run, trial);
      return reject(Math.max(1000, Math.ceil(probesAt - Date.now())));
    },
  };
}`,
};

export const OPOSSUM: Engine = {
  library: 'opossum',
  imports: `import CircuitBreaker from 'opossum';`,
  code: `// opossum's own \`capacity\` counts a healthy burst as failures.
function bulkhead(limit: number): { executionSlots: number; execute<Result>(run: Run<Result>): Promise<Outcome<Result>> } {
  return {
    executionSlots: limit,
    execute(run) {
      this.executionSlots--;
      return run().finally(() => this.executionSlots++);
    },
  };
}

async function withRetries<Result>(once: Run<Result>, retries: number, mayRetry: () => boolean): Promise<Outcome<Result>> {
  for (let count = 0; ; count++) {
    const outcome = await once();
    if (!outcome.failed || count >= retries || !mayRetry()) return outcome;
    await new Promise((resolve) => setTimeout(resolve, Math.random() * 128 * 2 ** count));
  }
}

// opossum judges the last 10 s, not the last \`window\` calls, and makes one probe.
function createCircuit(options: BreakerOptions, onChange: (state: State) => void): Circuit {
  let state: State = 'closed';
  let probesAt = 0;
  const failure = new Error('The dependency failed');
  const openMs = () => options.openMs * (1 + options.jitter * (2 * Math.random() - 1));
  const settings = {
    timeout: false as const,
    volumeThreshold: options.minimumCalls,
    // opossum opens above its threshold, not at it.
    errorThresholdPercentage: options.threshold * 100 - 1e-9,
    resetTimeout: openMs(),
    errorFilter: (error: unknown) => error !== failure,
  };
  // opossum keeps this object, and reads \`resetTimeout\` from it each time it opens.
  const breaker = new CircuitBreaker((judged: () => Promise<void>) => judged(), settings);
  const enter = (next: State) => onChange((state = next));
  breaker.on('close', () => enter('closed'));
  breaker.on('open', () => {
    probesAt = Date.now() + settings.resetTimeout;
    enter('open');
  });
  breaker.on('halfOpen', () => {
    settings.resetTimeout = openMs();
    enter('half-open');
  });

  return {
    state: () => state,
    async execute<Result>(run: Run<Result>, reject: (retryAfterMs: number) => Promise<Outcome<Result>>) {
      const sent: Promise<Outcome<Result>>[] = [];
      const judged = async () => {
        sent.push(run());
        if ((await sent[0])?.failed) throw failure;
      };
      await breaker.fire(judged).catch(() => undefined);
      return sent[0] ?? reject(Math.max(1000, Math.ceil(probesAt - Date.now())));
    },
    dispose: () => breaker.shutdown(),
  };
}`,
};
