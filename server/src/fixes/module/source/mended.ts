import { isFailure } from "./base";

// What the first release's module already has.
declare type Call<Result> = (signal: AbortSignal) => PromiseLike<Result> | Result;
declare type CallOptions = { signal?: AbortSignal | null; stream?: boolean };
declare type ReadOptions<Fallback> = CallOptions & { retries?: number; fallback?: () => Fallback; lastGood?: unknown[] };
declare type Outcome<Result> = { failed: boolean; replay(): Result; copy?(): Result };
declare type Policy = { read: typeof read; write<Result>(call: Call<Result>, options?: CallOptions): Promise<Result>; metrics(): unknown[] };
declare function read<Result>(call: Call<Result>, given?: ReadOptions<never>): Promise<Result>;
declare function thrown(error: unknown, failed: boolean): Outcome<never>;
declare function isWholeResponse(value: unknown): value is Response;
declare function fieldsOf(value: unknown): Record<string, unknown>;
declare function run(): Promise<Outcome<unknown>>;
declare const lanes: Map<string, { metrics(): unknown }>;
declare const clones: WeakMap<object, unknown>;
declare const sent: Promise<Outcome<unknown>>[];
declare const state: string;
declare const failure: Error;

const policy: Policy = {
  read,
  write(call, given) {
    // The options may be shared with a read.
    const own: ReadOptions<never> = { ...given, retries: 0 };
    delete own.fallback;
    delete own.lastGood;
    return read(call, own);
  },
  metrics: () => Array.from(lanes.values(), (lane) => lane.metrics()),
};

// <opossum>
const judged = async () => {
  const isProbe = state === "half-open";
  sent.push(run());
  // opossum would take a cancelled probe for a success.
  const outcome = await sent[0]?.catch(() => ({ failed: isProbe }));
  if (outcome?.failed) throw failure;
};
// </opossum>

async function attempt<Result>(
  call: Call<Result>,
  timeoutMs: number | undefined,
  { signal, stream, lastGood }: ReadOptions<unknown>,
): Promise<Outcome<Result>> {
  const start = Date.now();
  const wasAborted = signal?.aborted;
  const deadline = startDeadline(timeoutMs);
  // A caller that gives up at its own deadline, or at about ours, has met a slow dependency.
  const isCancelled = () =>
    wasAborted ||
    (signal?.aborted &&
      signal.reason?.name !== "TimeoutError" &&
      Date.now() - start < 0.9 * (timeoutMs || Infinity));

  try {
    const joined = signal ? AbortSignal.any([signal, deadline]) : deadline;
    const result = await withBackstop(call(joined), deadline);
    const { status, statusCode, response, error } = fieldsOf(result);
    const verdict = isFailure({ status, statusCode, response, error });
    const isLost = status === 0 && !!error && !isCancelled();
    const outcome = { failed: verdict ?? isLost, replay: () => result };
    if (!lastGood || verdict !== undefined || status === 0) return outcome;
    if (stream || !isWholeResponse(result)) {
      const kept = copyOf(result);
      return { ...outcome, copy: () => copyOf(kept) };
    }

    // Node 20 cancels a Response's body when its clone is garbage-collected.
    const clone = result.clone();
    clones.set(result, clone);
    const body = await withBackstop(clone.arrayBuffer(), deadline).catch(() => undefined);
    if (!body) return { ...outcome, failed: !isCancelled() };
    const init = { status: result.status, headers: result.headers };
    const copy = () => new Response(body.byteLength ? body : null, init) as Result;
    return { ...outcome, copy };
  } catch (error) {
    if (isCancelled()) throw error;
    const failed = signal?.aborted || deadline.aborted || isFailure(error);
    if (failed === undefined) throw error;
    return thrown(error, failed);
  }
}

function startDeadline(ms: number | undefined): AbortSignal {
  const controller = new AbortController();
  const timer = ms ? AbortSignal.timeout(ms) : undefined;
  timer?.addEventListener("abort", () => controller.abort(timer.reason));
  return controller.signal;
}

/** Ends the wait for a call that ignores its signal. One that heeds it has time to throw its own error. */
function withBackstop<Result>(sent: PromiseLike<Result> | Result, deadline: AbortSignal): Promise<Result> {
  return new Promise((resolve, reject) => {
    const giveUp = () => setTimeout(() => reject(deadline.reason), 100);
    deadline.addEventListener("abort", giveUp);
    Promise.resolve(sent)
      .finally(() => deadline.removeEventListener("abort", giveUp))
      .then(resolve, reject);
  });
}

/** Copies arrays and plain objects. An instance of a class is shared. */
function copyOf<Value>(value: Value, seen = new Map()): Value {
  const isPlain = value && Object.getPrototypeOf(value) === Object.prototype;
  if (!isPlain && !Array.isArray(value)) return value;
  if (seen.has(value)) return seen.get(value);
  const copy = Object(Array.isArray(value) ? [...value] : { ...value });
  seen.set(value, copy);
  for (const key of Object.keys(copy)) copy[key] = copyOf(copy[key], seen);
  return copy;
}
