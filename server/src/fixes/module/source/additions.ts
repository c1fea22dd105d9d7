import { attempt, type Call, type Limits, type Report, type Tuning } from "./base";
import { bulkhead, createBreaker, isRejection } from "./opossum";

// <probes|retries|observe-only>
export type Options = Limits & {
  name: string;
  breaker?: { [K in Tuning/*<probes>*/ | "probes"/*</probes>*/]?: number };
  // <retries>
  /** For `read` only. */
  retries?: number;
  // </retries>
  // <observe-only>
  /** Logs what it would reject, and sends it. The timeout still applies. */
  observeOnly?: boolean;
  // </observe-only>
};
// </probes|retries|observe-only>

// <retries|fallback|last-good>
type ReadOptions/*<fallback>*/<F>/*</fallback>*/ = CallOptions & {
  // <retries>
  retries?: number;
  // </retries>
  // <fallback>
  /** Answers when the dependency fails or the call is rejected. */
  fallback?: () => F | Promise<F>;
  // </fallback>
  // <last-good>
  /** Answers with the last good result for these inputs. List them all. */
  lastGood?: unknown[];
  // </last-good>
};
// </retries|fallback|last-good>

// <keys|bypass|metrics|observe-only|retries|fallback|last-good>
type CallOptions = {
  timeoutMs?: number;
  // <keys>
  key?: string;
  // </keys>
  // <bypass>
  bulkhead?: false;
  // </bypass>
};

export function createPolicy(options: Options) {
  // <!keys>
  // <metrics>
  const meter = createMeter(options.name);
  // </metrics>
  const slots = bulkhead(options.bulkhead?.limit ?? Infinity);
  const admit = options.breaker && createBreaker(options/*<metrics>*/, meter/*</metrics>*/);
  // </!keys>
  // <keys>
  const laneFor = createLanes(options);
  // </keys>
  // <observe-only>
  let quietUntil = 0;
  // </observe-only>
  // <last-good>
  const lastGood = new Map<string, () => unknown>();
  // </last-good>
  function run<T>(call: Call<T>, given: CallOptions = {}): Promise<T> {
    // <keys>
    const { slots, admit/*<metrics>*/, meter/*</metrics>*/ } = laneFor(given.key);
    // </keys>
    const ms = given.timeoutMs ?? options.timeoutMs;
    // <!metrics|observe-only>
    const send = async () => attempt(call, ms, admit?.());
    // <bypass>
    if (given.bulkhead === false) return send();
    // </bypass>
    return slots.execute(send);
    // </!metrics|observe-only>
    // <metrics|observe-only>
    let isSent = false;
    async function sendIfAdmitted() {
      const report = admit?.();
      isSent = true;
      return attempt(call, ms, /*<metrics>*/meter.timed(/*</metrics>*/report/*<metrics>*/)/*</metrics>*/);
    }
    function onError(error: unknown): Promise<T> {
      if (isSent) throw error;
      // <metrics>
      meter.rejects[meter.state]++;
      // </metrics>
      // <observe-only>
      if (options.observeOnly && Date.now() >= quietUntil) {
        quietUntil = Date.now() + 10000;
        console.warn(`Policy for ${options.name} would reject: ${error}`);
      }
      if (options.observeOnly) return attempt(call, ms);
      // </observe-only>
      throw error;
    }
    // <bypass>
    if (given.bulkhead === false) return sendIfAdmitted().catch(onError);
    // </bypass>
    return slots.execute(sendIfAdmitted).catch(onError);
    // </metrics|observe-only>
  }
  // <!retries|fallback|last-good>
  return { run };
  // </!retries|fallback|last-good>
  // <retries|fallback|last-good>
  /** Only for a call that changes nothing. */
  async function read<T/*<fallback>*/, F = never/*</fallback>*/>(call: Call<T>, given: ReadOptions/*<fallback>*/<F>/*</fallback>*/ = {}) {
    const ms = given.timeoutMs ?? options.timeoutMs;
    let failed = true as boolean | undefined; // As it stays after a rejection.
    // <retries>
    const { retries = options.retries ?? 0 } = given;
    // </retries>
    async function send(/*<retries>*/count = 0/*</retries>*/): Promise<T> {
      const sent = attempt(call, ms, (verdict) => (failed = verdict));
      // <retries>
      await sent.catch(() => undefined);
      if (failed && count < retries) {
        discard(sent);
        const backoffMs = Math.random() * 128 * 2 ** count;
        await new Promise((resolve) => setTimeout(resolve, backoffMs));
        return send(count + 1);
      }
      // </retries>
      return sent;
    }
    const outcome = run(() => send(), given);
    // <fallback|last-good>
    await outcome.catch(() => undefined);
    // </fallback|last-good>
    // <last-good>
    const inputs = JSON.stringify([/*<keys>*/given.key, /*</keys>*/given.lastGood]);
    if (given.lastGood && failed === false) {
      lastGood.delete(inputs); // After a 4xx, the old answer no longer holds.
      remember(lastGood, inputs, await outcome);
    }
    const stale = given.lastGood && failed && lastGood.get(inputs);
    if (stale) {
      discard(outcome);
      // <metrics>
      // <keys>
      const { meter } = laneFor(given.key);
      // </keys>
      meter.fallbacks++;
      // </metrics>
      return stale() as T;
    }
    // </last-good>
    // <fallback>
    if (failed && given.fallback) {
      discard(outcome);
      // <metrics>
      // <keys>
      const { meter } = laneFor(given.key);
      // </keys>
      meter.fallbacks++;
      // </metrics>
      return given.fallback();
    }
    // </fallback>
    return outcome;
  }
  return { run, read };
  // </retries|fallback|last-good>
}
// </keys|bypass|metrics|observe-only|retries|fallback|last-good>

// <keys>
// <opossum>
export type Circuit = { shutdown(): void };
// </opossum>

/** Each key, such as a host or route, has its own breaker and bulkhead. */
function createLanes(options: Options) {
  function create(key: string) {
    const name = key ? `${options.name} ${JSON.stringify(key)}` : options.name;
    // <opossum>
    const made: Circuit[] = [];
    // </opossum>
    // <metrics>
    const meter = createMeter(options.name, key);
    // </metrics>
    const slots = bulkhead(options.bulkhead?.limit ?? Infinity/*<opossum>*/, made/*</opossum>*/);
    const named = { ...options, name };
    const admit = options.breaker && createBreaker(named/*<metrics>*/, meter/*</metrics>*//*<opossum>*/, made/*</opossum>*/);
    return { slots, admit/*<metrics>*/, meter/*</metrics>*//*<opossum>*/, made/*</opossum>*/ };
  }
  const lanes = new Map<string, ReturnType<typeof create>>();
  return (key = "") => {
    const lane = lanes.get(key) ?? create(key);
    /*<metrics|opossum>*/const dropped = /*</metrics|opossum>*/keepRecent(lanes, key, lane, 100);
    // <metrics>
    if (dropped) meters.delete(dropped.meter);
    // </metrics>
    // <opossum>
    dropped?.made.forEach((circuit) => circuit.shutdown());
    // </opossum>
    return lane;
  };
}
// </keys>

// <hosts>
/** The key for a call whose host is chosen at run time. */
export function hostOf(address: unknown): string {
  const { url = address, baseURL = "" } = Object(address);
  const host = /^\w+:\/\/(?:[^/?#]*@)?([^/?#]*)/;
  return (host.exec(String(url)) ?? host.exec(String(baseURL)))?.[1] ?? "";
}
// </hosts>

// <keys|last-good>
/** Sets an entry. Beyond `max`, it drops and returns the oldest. */
function keepRecent<V>(map: Map<string, V>, key: string, value: V, max = 1000) {
  map.delete(key);
  map.set(key, value);
  if (map.size <= max) return undefined;
  const oldest = String(map.keys().next().value);
  const dropped = map.get(oldest);
  map.delete(oldest);
  return dropped;
}
// </keys|last-good>

// <retries|fallback|last-good>
/** Frees the connection of a response that nobody will read. */
function discard(outcome: Promise<unknown>) {
  outcome
    .then((result) => Object(result).body?.cancel?.())
    .catch(() => undefined);
}
// </retries|fallback|last-good>

// <last-good>
/** Node 20 cancels a response's body once its clone is garbage-collected. */
const clones = new WeakMap<object, unknown>();

/** Keeps a way to make copies of a good result. It is never shared. */
function remember(kept: Map<string, unknown>, inputs: string, result: unknown) {
  const { status, statusText, headers, data, error } = Object(result);
  const { Response } = Object(globalThis); // Older types of Node lack it.
  if (status >= 400 || error) return;
  try {
    if (Response && result instanceof Response) {
      const clone = Object(result).clone();
      clones.set(Object(result), clone);
      const init = { status, statusText, headers };
      const keep = (body: ArrayBuffer) => {
        const copy = () => new Response(body.byteLength ? body : null, init);
        keepRecent(kept, inputs, copy);
      };
      clone.arrayBuffer().then(keep, () => undefined);
    } else if (status && headers && data !== undefined) {
      const reply = copyOf({ status, headers: { ...headers }, data });
      keepRecent(kept, inputs, () => copyOf(reply));
    } else {
      const value = copyOf(result);
      keepRecent(kept, inputs, () => copyOf(value));
    }
  } catch {
    // What cannot be copied is not kept.
  }
}

/** Throws on a class instance, which a copy would strip of its methods. */
function copyOf(value: unknown): unknown {
  if (value !== Object(value)) return value;
  if (value instanceof Date) return new Date(value);
  if (Array.isArray(value)) return value.map(copyOf);
  const prototype = Object.getPrototypeOf(value);
  if (prototype && Object.getPrototypeOf(prototype)) throw new TypeError();
  const entries = Object.entries(Object(value));
  return Object.fromEntries(entries.map(([key, each]) => [key, copyOf(each)]));
}
// </last-good>

// <metrics>
export type Meter = ReturnType<typeof createMeter>;

const meters = new Set<Meter>();

function createMeter(name: string, key = "") {
  const samples: { failed: boolean; ms: number }[] = [];
  function timed(report: Report | undefined): Report {
    const start = Date.now();
    return (failed) => {
      report?.(failed);
      if (failed === undefined) return;
      if (samples.push({ failed, ms: Date.now() - start }) > 100) {
        samples.shift();
      }
    };
  }
  const state = "closed" as "closed" | "open" | "half-open";
  const rejects = { closed: 0, open: 0, "half-open": 0 };
  const meter = { name, key, state, rejects, fallbacks: 0, samples, timed };
  meters.add(meter);
  return meter;
}

/** Rate and latency are of the last 100 calls. Closed rejects: the bulkhead. */
export function allMetrics() {
  return Array.from(meters, (meter) => {
    const { name, key, state, fallbacks, samples } = meter;
    const failures = samples.filter(({ failed }) => failed).length;
    const failureRate = failures / (samples.length || 1);
    const times = samples.map(({ ms }) => ms).sort((a, b) => a - b);
    const at = (part: number) => times[Math.ceil(times.length * part) - 1] ?? 0;
    const latencyMs = { p50: at(0.5), p99: at(0.99) };
    const rejects = { ...meter.rejects };
    return { name, key, state, failureRate, rejects, fallbacks, latencyMs };
  });
}
// </metrics>

// <rejection-handler>
type ErrorHandler = (
  error: unknown,
  request: unknown,
  response: {
    headersSent: boolean;
    writeHead(status: number, headers: Record<string, string>): unknown;
    end(body: string): unknown;
  },
  next: (error: unknown) => void,
) => void;

export function retryAt(time: number, error: Error): Error {
  return Object.assign(error, { retryAfterMs: time - Date.now() });
}

/** In how many seconds to try again, if the call was rejected and not sent. */
export function retryAfterSeconds(error: unknown): number | undefined {
  if (!isRejection(error)) return undefined;
  return Math.max(1, Math.ceil((Object(error).retryAfterMs ?? 0) / 1000));
}

/** Express error middleware: `app.use(answerRejections)`, after the routes. */
export const answerRejections: ErrorHandler = (error, _, response, next) => {
  const seconds = retryAfterSeconds(error);
  if (seconds === undefined || response.headersSent) return next(error);
  response.writeHead(503, { "Retry-After": String(seconds) });
  response.end("Service Unavailable");
};
// </rejection-handler>
