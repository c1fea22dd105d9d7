import { bulkhead, createBreaker } from "./opossum";

export type Call<T> = (signal: AbortSignal) => T | PromiseLike<T>;
export type Report = (failed: boolean | undefined) => void;
export type Tuning = "window" | "minimumCalls" | "threshold" | "openMs" | "jitter";
export type Limits = { timeoutMs?: number; bulkhead?: { limit: number } };
export type Options = Limits & { name: string; breaker?: { [K in Tuning]?: number } };

/** A timeout, breaker and bulkhead for one dependency. @seawall-policy v2 */
export function createPolicy(options: Options) {
  const slots = bulkhead(options.bulkhead?.limit ?? Infinity);
  const admit = options.breaker && createBreaker(options);
  function run<T>(call: Call<T>, { timeoutMs = options.timeoutMs } = {}) {
    return slots.execute(() => attempt(call, timeoutMs, admit?.()));
  }
  return { run };
}

/** Gives the call's own result or error. Cancellations and bugs don't count. */
export async function attempt<T>(call: Call<T>, ms = 0, report?: Report): Promise<T> {
  const signal = ms ? AbortSignal.timeout(ms) : new AbortController().signal;
  const nearDeadline = Date.now() + 0.9 * (ms || Infinity);
  try {
    const result = await call(signal);
    const { status, statusCode, response, error } = Object(result);
    const failed = isFailure({ status, statusCode, response, error });
    report?.(status === 0 && error ? failed : !!failed); // 0: never answered
    return result;
  } catch (error) {
    report?.(isFailure(error) ?? (Date.now() >= nearDeadline || undefined));
    throw error;
  }
}

/** True for a 5xx, a timeout or a lost connection, and false for a 4xx. */
export function isFailure(outcome: unknown, depth = 0): boolean | undefined {
  const it = Object(outcome);
  const reply = it.response ?? it.meta?.response ?? it.$metadata ?? it;
  const status = reply.status ?? reply.statusCode ?? reply.httpStatusCode;
  const code = it.data?.httpStatus ?? status ?? it.code;
  if (code >= 400 && code < 600) return code >= 500;
  if (it.code > 1 && it.code < 17) return [4, 14].includes(it.code); // gRPC
  const lost =
    /timed?out|connection|socket|network|ECONN|EPIPE|ENOTFOUND|EAI_|UNREACH|BAD_RESPONSE|StripeAPI|application_error|slack\w+request/i;
  if (lost.test(`${it.constructor?.name} ${it.name} ${it.code}`)) return true;
  if (/fetch failed|timed out|^(\w+ )?timeout/i.test(it.message)) return true;
  const inner = it.error ?? it.cause ?? it.lastError ?? it.context;
  return inner && depth < 4 ? isFailure(inner, depth + 1) : undefined;
}
