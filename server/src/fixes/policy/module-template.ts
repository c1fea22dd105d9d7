import { POLICY_MARKER } from '../../catalog/policies/generated-policy';
import type { Engine } from './engines';

/** The policy module, in TypeScript, without any policies. */
export function moduleTemplate({ imports, code }: Engine): string {
  return `// Timeouts, circuit breakers and bulkheads for outbound calls. This file is yours to change.
// The policies, one for each dependency, are at the end.
${imports}

export type State = 'closed' | 'open' | 'half-open';

export interface BreakerOptions {
  /** It opens when \`threshold\` of the last \`window\` calls failed, given \`minimumCalls\`. */
  window: number;
  threshold: number;
  minimumCalls: number;
  /** It stays open for \`openMs\`, give or take \`jitter\`, and closes once \`probes\` calls pass. */
  openMs: number;
  jitter: number;
  probes: number;
}

export interface PolicyOptions {
  name: string;
  /** For each attempt. Without it, calls rely on their client's own timeout. */
  timeoutMs?: number;
  breaker?: BreakerOptions;
  bulkhead?: { limit: number };
  /** For reads only. */
  retries?: number;
  /** Counts and logs, but rejects nothing. The timeout still applies. */
  observeOnly?: boolean;
}

export interface CallOptions {
  /** The caller's own cancellation or deadline. */
  signal?: AbortSignal | null | undefined;
  /** Each key, such as a host, route or tenant, has its own breaker and bulkhead. */
  key?: string;
  /** 0 leaves the call to its client's own timeout. */
  timeoutMs?: number;
  bulkhead?: false;
  /** Hands a Response over at its headers, without waiting for the body. */
  stream?: boolean;
}

export interface ReadOptions<Fallback> extends CallOptions {
  retries?: number;
  /** Answers when the dependency fails or the call is rejected. */
  fallback?: () => Fallback | Promise<Fallback>;
  /** Answers with the last good result for the same inputs. List all that it depends on. */
  lastGood?: unknown[];
}

export interface Metrics {
  name: string;
  key: string;
  state: State;
  failureRate: number;
  /** By the breaker's state at the time. Those under \`closed\` are the bulkhead's. */
  rejects: Record<State, number>;
  fallbacks: number;
  latencyMs: { p50: number; p99: number };
}

export interface Policy {
  read<Result, Fallback = never>(
    call: Call<Result>,
    options?: ReadOptions<Fallback>,
  ): Promise<Result | Fallback>;
  /** Never retried, and never answered by a fallback. */
  write<Result>(call: Call<Result>, options?: CallOptions): Promise<Result>;
  metrics(): Metrics[];
}

type Call<Result> = (signal: AbortSignal) => PromiseLike<Result> | Result;

/** \`replay\` returns or throws what the call did. \`copy\` gives a good result again. */
interface Outcome<Result = unknown> {
  failed: boolean;
  replay(): Result;
  copy?(): Result;
}

type Run<Result> = () => Promise<Outcome<Result>>;

interface Circuit {
  state(): State;
  execute<Result>(
    run: Run<Result>,
    reject: (retryAfterMs: number) => Promise<Outcome<Result>>,
  ): Promise<Outcome<Result>>;
  dispose?(): void;
}

/** The call was not sent, so it is safe to try later. */
export class DependencyUnavailableError extends Error {
  override readonly name = 'DependencyUnavailableError';
  readonly dependency: string;
  readonly reason: 'breaker-open' | 'bulkhead-full';
  readonly retryAfterMs: number;

  constructor(dependency: string, reason: 'breaker-open' | 'bulkhead-full', retryAfterMs: number) {
    super(\`\${dependency} is unavailable (\${reason}); retry in \${retryAfterMs} ms\`);
    this.dependency = dependency;
    this.reason = reason;
    this.retryAfterMs = retryAfterMs;
  }
}

const MAX_KEYS = 100;
const MAX_LAST_GOOD = 1000;
const MAX_SAMPLES = 100;
const policies: Policy[] = [];

export function allMetrics(): Metrics[] {
  return policies.flatMap((policy) => policy.metrics());
}

/**
 * Outermost first: fallback, bulkhead, breaker, retries, timeout.
 * ${POLICY_MARKER} (Seawall reads each policy's options; keep this line.)
 */
export function createPolicy(options: PolicyOptions): Policy {
  const lanes = new Map<string, Lane>();
  const lastGood = new Map<string, () => unknown>();

  async function read<Result, Fallback = never>(
    call: Call<Result>,
    given: ReadOptions<Fallback> = {},
  ): Promise<Result | Fallback> {
    const { key = '', timeoutMs = options.timeoutMs, retries = options.retries } = given;
    const lane = lanes.get(key) ?? createLane(options, key);
    keepRecent(lanes, key, lane, MAX_KEYS)?.dispose();
    const inputs = given.lastGood && JSON.stringify([key, given.lastGood]);

    const once = () => attempt(call, timeoutMs, given);
    const outcome = await lane.execute(once, retries, given.bulkhead);
    if (inputs && outcome.copy) keepRecent(lastGood, inputs, outcome.copy, MAX_LAST_GOOD);
    const stale = inputs ? (lastGood.get(inputs) as (() => Result) | undefined) : undefined;
    const fallback = outcome.failed ? (stale ?? given.fallback) : undefined;
    if (!fallback) return outcome.replay();
    lane.counts.fallbacks++;
    return fallback();
  }

  const policy: Policy = {
    read,
    write: (call, given) => read(call, { ...given, retries: 0 }),
    metrics: () => Array.from(lanes.values(), (lane) => lane.metrics()),
  };
  policies.push(policy);
  return policy;
}

interface Lane {
  counts: Pick<Metrics, 'rejects' | 'fallbacks'>;
  execute<Result>(once: Run<Result>, retries?: number, isCapped?: boolean): Promise<Outcome<Result>>;
  metrics(): Metrics;
  dispose(): void;
}

/** The breaker, bulkhead and counts of one key. */
function createLane(options: PolicyOptions, key: string): Lane {
  const { name, breaker, observeOnly } = options;
  const label = key ? \`\${name} \${JSON.stringify(key)}\` : name;
  const counts = { rejects: { closed: 0, open: 0, 'half-open': 0 }, fallbacks: 0 };
  const slots = options.bulkhead && bulkhead(options.bulkhead.limit);
  const circuit = breaker && createCircuit(breaker, (to) => console.warn(\`Breaker for \${label} is \${to}\`));
  const state = () => circuit?.state() ?? 'closed';
  let samples: { failed: boolean; ms: number }[] = [];

  return {
    counts,
    execute<Result>(once: Run<Result>, retries = 0, isCapped = true) {
      const send = async () => {
        const start = Date.now();
        const outcome = await withRetries(once, retries, () => state() === 'closed');
        samples = [...samples.slice(1 - MAX_SAMPLES), { failed: outcome.failed, ms: Date.now() - start }];
        return outcome;
      };
      const reject = async (reason: DependencyUnavailableError['reason'], ms: number, next: Run<Result>) => {
        counts.rejects[state()]++;
        return observeOnly ? next() : thrown(new DependencyUnavailableError(name, reason, ms), true);
      };
      const guarded = () => circuit?.execute(send, (ms) => reject('breaker-open', ms, send)) ?? send();
      if (!slots || !isCapped) return guarded();
      return slots.executionSlots > 0 ? slots.execute(guarded) : reject('bulkhead-full', 1000, guarded);
    },
    metrics() {
      const recent = samples.slice(-(breaker?.window ?? MAX_SAMPLES));
      const failureRate = recent.filter(({ failed }) => failed).length / (recent.length || 1);
      const sorted = samples.map(({ ms }) => ms).sort((first, second) => first - second);
      const at = (share: number) => sorted[Math.ceil(sorted.length * share) - 1] ?? 0;
      const latencyMs = { p50: at(0.5), p99: at(0.99) };
      return { name, key, state: state(), failureRate, latencyMs, ...counts, rejects: { ...counts.rejects } };
    },
    dispose: () => circuit?.dispose?.(),
  };
}

${code}

const clones = new WeakMap<object, unknown>();

/** Makes the call once. It throws only what says nothing about the dependency, such as a cancellation. */
async function attempt<Result>(
  call: Call<Result>,
  timeoutMs: number | undefined,
  { signal, stream }: CallOptions,
): Promise<Outcome<Result>> {
  const start = Date.now();
  const wasAborted = signal?.aborted;
  const deadline = startDeadline(timeoutMs);
  // A caller that gives up at its own deadline, or at about ours, has met a slow dependency.
  const isCancelled = () =>
    wasAborted ||
    (signal?.aborted &&
      signal.reason?.name !== 'TimeoutError' &&
      Date.now() - start < 0.9 * (timeoutMs || Infinity));

  try {
    const joined = signal ? AbortSignal.any([signal, deadline.signal]) : deadline.signal;
    const result = await Promise.race([deadline.expired, call(joined)]);
    const status = statusOf(result) ?? 200;
    const outcome = { failed: status >= 500 || status === 0, replay: () => result };
    const isGood = status > 0 && status < 400;
    // Any other body is read later, and the deadline goes on running for it.
    if (stream || !isWholeResponse(result)) return isGood ? { ...outcome, copy: () => result } : outcome;

    // Node 20 cancels a Response's body when its clone is garbage-collected.
    const clone = result.clone();
    clones.set(result, clone);
    const body = await Promise.race([deadline.expired, clone.arrayBuffer()]).catch(() => undefined);
    if (!body) return { ...outcome, failed: !isCancelled() };
    deadline.stop();
    const init = { status, headers: result.headers };
    const copy = () => new Response(body.byteLength ? body : null, init) as Result;
    return isGood ? { ...outcome, copy } : outcome;
  } catch (error) {
    deadline.stop();
    if (isCancelled()) throw error;
    const status = statusOf(error) ?? 0;
    if (signal?.aborted || deadline.signal.aborted || status >= 500) return thrown(error, true);
    if (status >= 400) return thrown(error, false);
    if (isConnectionError(error)) return thrown(error, true);
    throw error;
  }
}

function startDeadline(ms: number | undefined): { signal: AbortSignal; expired: Promise<never>; stop(): void } {
  const controller = new AbortController();
  const timer = ms ? AbortSignal.timeout(ms) : undefined;
  let stop = () => {};
  const expired = new Promise<never>((_resolve, reject) => {
    const expire = () => {
      reject(timer?.reason);
      controller.abort(timer?.reason);
    };
    timer?.addEventListener('abort', expire);
    stop = () => timer?.removeEventListener('abort', expire);
  });
  return { signal: controller.signal, expired, stop };
}

function thrown(error: unknown, failed: boolean): Outcome<never> {
  return {
    failed,
    replay() {
      throw error;
    },
  };
}

function isWholeResponse(value: unknown): value is Response {
  return value instanceof Response && !/event-stream|ndjson/.test(value.headers.get('content-type') ?? '');
}

function fieldsOf(value: unknown): Record<string, unknown> {
  return Object(value);
}

/** The HTTP status, wherever the common clients keep it. 0 is a network error that was returned. */
function statusOf(value: unknown): number | undefined {
  const { response, $metadata, lastError, error } = fieldsOf(value);
  const status = [value, response, $metadata, lastError, error]
    .map(fieldsOf)
    .flatMap(({ status, statusCode, httpStatusCode }) => [status, statusCode, httpStatusCode])
    .concat(value instanceof Error ? fieldsOf(value)['code'] : [])
    .find((each): each is number => typeof each === 'number' && each >= 100 && each < 600);
  const { status: own } = fieldsOf(value);
  return status ?? (error && (own === 0 || fieldsOf(error)['statusCode'] === null) ? 0 : undefined);
}

const CONNECTION_ERROR =
  /timeout|timedout|connection|socket|network|^E(CONN|PIPE|NOTFOUND|AI_AGAIN|\\w+UNREACH|RR_BAD_RESPONSE)/i;

function isConnectionError(error: unknown, depth = 0): boolean {
  if (!error || depth > 3) return false;
  const { name, code, type, cause, original, lastError } = fieldsOf(error);
  // 4 and 14 are gRPC's DEADLINE_EXCEEDED and UNAVAILABLE.
  if (code === 4 || code === 14) return true;
  const labels = [name, code, type, fieldsOf(error).constructor?.name];
  return (
    labels.some((label) => typeof label === 'string' && CONNECTION_ERROR.test(label)) ||
    isConnectionError(cause ?? original ?? lastError, depth + 1)
  );
}

/** Sets an entry, and drops and returns the least recently set one beyond the limit. */
function keepRecent<Value>(map: Map<string, Value>, key: string, value: Value, limit: number): Value | undefined {
  map.delete(key);
  map.set(key, value);
  if (map.size <= limit) return undefined;
  const oldest = map.keys().next().value ?? key;
  const dropped = map.get(oldest);
  map.delete(oldest);
  return dropped;
}

/** The key for a call whose host is chosen at run time. It takes a URL, or anything with a \`url\`. */
export function hostOf(address: unknown): string {
  const { url = address, baseURL = '' } = fieldsOf(address);
  const hostIn = (text: unknown) => /^\\w+:\\/\\/(?:[^/?#]*@)?([^/?#]*)/.exec(String(text))?.[1];
  return hostIn(url) ?? hostIn(baseURL) ?? '';
}
`;
}
