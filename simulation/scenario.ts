import * as z from 'zod';

export const DAY_MS = 86_400_000;
const duration = z.number().min(0).max(DAY_MS);
const positiveDuration = z.number().positive().max(DAY_MS);
const instant = z.number().min(0);
const count = z.number().int().positive();
const share = z.number().min(0).max(1);
const name = z.string().min(1);

const spread = z
  .strictObject({ p50: positiveDuration, p99: positiveDuration })
  .refine(({ p50, p99 }) => p99 >= p50, { path: ['p99'], error: 'must not be below p50' });
const latency = z.union([duration, spread], { error: 'expected milliseconds, or { "p50": …, "p99": … }' });

const breaker = z.strictObject({
  id: name.optional(),
  window: count.max(100_000).default(20),
  windowMs: positiveDuration.optional(),
  minimumCalls: z.number().int().min(0).default(10),
  threshold: share.default(0.5),
  openMs: duration.default(5000),
  jitter: share.default(0),
  probes: count.default(1),
  whileProbing: z.enum(['reject', 'wait']).optional(),
  countsUnfinished: z.boolean().optional(),
  countsClientErrors: z.boolean().optional(),
  ignoresServerErrors: z.boolean().optional(),
});

const bulkhead = z.strictObject({
  id: name.optional(),
  limit: count,
  queue: z.number().int().min(0).optional(),
});

const retry = z.strictObject({
  attempts: count.max(1000),
  backoffMs: duration.default(0),
  factor: z.number().min(1).max(10).default(2),
  maxBackoffMs: duration.default(30_000),
  jitter: share.default(0),
  afterTimeout: z.boolean().default(true),
});

const call = z.strictObject({
  to: name,
  sockets: z.strictObject({ id: name.optional(), limit: count }).optional(),
  timeoutMs: positiveDuration.optional(),
  retry: retry.optional(),
  deadlineMs: positiveDuration.optional(),
  breaker: breaker.optional(),
  bulkhead: bulkhead.optional(),
  outerRetry: retry.optional(),
  outerDeadlineMs: positiveDuration.optional(),
  fallback: z.boolean().optional(),
  /** Acts as a fallback, but is the caller's own `catch`, which no switch adds or removes. */
  isCaught: z.boolean().optional(),
  fanOut: count.max(10_000).optional(),
  isUnawaited: z.boolean().optional(),
});

const route = z.strictObject({
  workMs: latency.default(0),
  calls: z.array(call).max(100).default([]),
  releasesSlotBeforeCalls: z.boolean().optional(),
  needsNoSlot: z.boolean().optional(),
});

const service = z.strictObject({
  workers: count.optional(),
  instances: count.max(1000).optional(),
  queue: z.number().int().min(0).optional(),
  /** A request fails once it has queued for this long. */
  queueMs: positiveDuration.optional(),
  /** A request stays in the queue after its caller has left, as it does in a database pool's. */
  keepsAbandoned: z.boolean().optional(),
  routes: z.record(name, route),
});

const traffic = z.strictObject({
  to: name,
  perSecond: z.number().min(0),
  patienceMs: positiveDuration.optional(),
  isRegular: z.boolean().optional(),
});

const fault = z.strictObject({
  on: name,
  fromMs: instant.default(0),
  toMs: instant.optional(),
  workMs: latency.optional(),
  status: z.number().int().min(100).max(599).optional(),
  hang: z.boolean().optional(),
  down: z.boolean().optional(),
  share: share.default(1),
});

/** docs/simulation.md says what each field means. */
export const scenarioSchema = z.strictObject({
  version: z.literal(1).default(1),
  seed: z.number().int().min(0).max(0xffff_ffff).default(1),
  durationMs: positiveDuration,
  services: z.record(name, service),
  traffic: z.array(traffic).max(500),
  faults: z.array(fault).max(200).default([]),
});

export type Scenario = z.infer<typeof scenarioSchema>;
export type Service = z.infer<typeof service>;
export type Route = z.infer<typeof route>;
export type Call = z.infer<typeof call>;
export type Retry = z.infer<typeof retry>;
export type BreakerSettings = z.infer<typeof breaker>;
export type Fault = z.infer<typeof fault>;
export type Latency = z.infer<typeof latency>;

export function retryOf(settings: z.input<typeof retry>): Retry {
  return retry.parse(settings);
}
