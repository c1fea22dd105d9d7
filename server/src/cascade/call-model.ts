import { type BreakerSettings, type Call, DAY_MS, type Retry, retryOf } from '../../../simulation/scenario';
import type { SlotKind } from '../../../simulation/study/cascade';
import { formatMs } from '../../../simulation/study/format';
import { USUAL_BREAKER } from '../../../simulation/study/protect';
import type { BreakerGuard, CallPath, Guard, OutboundCall, RetryGuard, Span } from '../analysis/inventory';
import { isGenerated, policyById } from '../catalog/lookup';
import type { Deadline } from '../resources/application';
import { holdCaveats } from '../rules/hold-wording';
import type { GraphRoute } from './route-graph';
import { ASSUMED_SIZE } from './shared-limit';

const ASSUMED_ATTEMPTS = 3;
const ENDLESS_ATTEMPTS = 20;
const ASSUMED_BACKOFF_MS = 500;
const ASSUMED_BULKHEAD = 10;

/** A call as the engine takes it, with the numbers that were found on the way. */
export interface CallModel {
  protections: Omit<Call, 'to' | 'fanOut'>;
  /** Absent `at` and `isAssumed` mean a library's default. */
  readings: { what: string; value: number; unit: string; at?: Span; isAssumed?: boolean }[];
  premises: string[];
  notes: string[];
}

export function modelOf(call: OutboundCall, path: CallPath, route?: GraphRoute): CallModel {
  const model: CallModel = { protections: {}, readings: [], premises: [], notes: [] };
  const guards = path.guards;
  const breaker = guards.findLast((guard) => guard.kind === 'breaker');
  // The quick-fix wraps the call itself, so a retry of the user's own stays outside its breaker.
  const isOuter = (retry: RetryGuard): boolean =>
    !isGenerated(retry) && (!breaker || guards.indexOf(retry) < guards.indexOf(breaker));
  const retries = guards.filter((guard) => guard.kind === 'retry');
  const outer = retries.filter(isOuter);

  addOwnTimeout(model, call);
  addTransactionTimeouts(model, guards, route?.service.limit?.kind);
  addDeadlines(model, call, path, outer.at(-1), route?.found?.deadline);
  model.protections.retry = retryFor(
    model,
    retries.filter((retry) => !isOuter(retry)),
    call.attempts,
  );
  model.protections.outerRetry = retryFor(model, outer);
  model.protections.breaker = breaker && breakerFor(model, breaker);
  addBulkhead(model, guards);
  addSockets(model, call);
  model.protections.isUnawaited = path.isUnawaited;
  if (guards.some(({ kind }) => kind === 'fallback')) model.protections.fallback = true;
  addCatch(model, call, path, route);

  model.notes.push(...holdCaveats(call));
  if (!breaker && call.breaker.state === 'unknown')
    model.notes.push(`Whether it has a breaker is unknown: ${call.breaker.reason}.`);
  if (!model.protections.bulkhead && call.bulkhead.state === 'unknown') {
    model.premises.push('no bulkhead is hidden on the path');
    model.notes.push(`Whether it has a bulkhead is unknown: ${call.bulkhead.reason}.`);
  }
  return model;
}

/** One call stands for all that a route makes to a dependency, so the route must get over each of them. */
function addCatch(model: CallModel, call: OutboundCall, path: CallPath, route?: GraphRoute): void {
  const isSurvived = ({ isCaught, isUnawaited, guards }: CallPath): boolean =>
    isCaught ?? isUnawaited ?? guards.some(({ kind }) => kind === 'fallback');
  const alike =
    route?.found?.calls.filter((each) => each.call.dependency.name === call.dependency.name) ?? [];
  if (!path.isCaught || !alike.every((each) => isSurvived(each.path))) return;
  model.protections.isCaught = true;
  model.notes.push(
    'The code catches a failure of this call and carries on, so those answers count as degraded.',
  );
}

function addOwnTimeout(model: CallModel, { timeout, attempts }: OutboundCall): void {
  const read = (what: string, ms: number, at?: Span): number => {
    model.readings.push({ what, value: ms, unit: 'ms', at });
    return within(ms, 1, DAY_MS);
  };
  if (timeout.state === 'present' && timeout.ms !== undefined) {
    const field = timeout.perAttempt || attempts.count <= 1 ? 'timeoutMs' : 'deadlineMs';
    model.protections[field] = read('timeout', timeout.ms, timeout.setAt);
    if (timeout.overallMs !== undefined && attempts.count > 1)
      model.protections.deadlineMs = within(timeout.overallMs, 1, DAY_MS);
  } else if (timeout.state === 'present' || timeout.state === 'unknown') {
    model.premises.push('its timeout, which could not be read, is longer');
    if (timeout.state === 'unknown') model.notes.push(`Its timeout is unknown: ${timeout.reason}.`);
  } else if (timeout.state === 'reused') {
    model.notes.push('Its timeout signal is made once and reused, so it is left out.');
  } else if (timeout.state === 'ineffective' && timeout.flaw === 'race' && timeout.ms !== undefined) {
    // The request stays open, but the slot is freed.
    model.protections.deadlineMs = read('race', timeout.ms, timeout.at);
  } else if (timeout.defaultMs !== undefined) {
    model.protections.timeoutMs = read("library's default timeout", timeout.defaultMs);
  }
}

/** A transaction's timeout frees its connection and nothing else: the handler waits on. */
function addTransactionTimeouts(model: CallModel, guards: Guard[], slotsAre?: SlotKind): void {
  for (const guard of guards) {
    if (guard.kind !== 'transaction' || !guard.timeout) continue;
    const { ms, at } = guard.timeout;
    if (slotsAre === 'database') {
      model.protections.outerDeadlineMs = within(ms, 1, model.protections.outerDeadlineMs ?? DAY_MS);
      model.readings.push({ what: "transaction's timeout", value: ms, unit: 'ms', at });
    }
    model.notes.push(
      `After ${formatMs(ms)} its transaction is rolled back and the connection is free, but the handler still waits for the call.`,
    );
  }
}

/** The timeouts above the call, and the platform's limit on the run. */
function addDeadlines(
  model: CallModel,
  { timeout }: OutboundCall,
  { guards }: CallPath,
  outerRetry?: RetryGuard,
  deadline?: Deadline,
): void {
  const { protections } = model;
  const add = (field: 'deadlineMs' | 'outerDeadlineMs', ms: number, at?: Span): void => {
    protections[field] = Math.min(protections[field] ?? DAY_MS, Math.max(1, ms));
    model.readings.push({ what: 'deadline', value: ms, unit: 'ms', at });
  };
  guards.forEach((guard, index) => {
    if (guard.kind !== 'timeout' || guard.ms === undefined || guard.isSignalOnly) return;
    if (guard.ends === 'by-signal' && timeout.state !== 'present' && !isGenerated(guard)) return;
    const spansRetries = guards.slice(index).some(({ kind }) => kind === 'retry');
    if (!spansRetries && guard.ms >= (protections.timeoutMs ?? protections.deadlineMs ?? Infinity)) return;
    add(
      outerRetry && index < guards.indexOf(outerRetry) ? 'outerDeadlineMs' : 'deadlineMs',
      guard.ms,
      guard.at,
    );
  });
  if (deadline?.endsRun) add('outerDeadlineMs', deadline.ms, deadline.isDefault ? undefined : deadline.at);
}

/** Layers on the same side of the breaker multiply into one. */
function retryFor(model: CallModel, layers: RetryGuard[], own?: OutboundCall['attempts']): Retry | undefined {
  let attempts = 1;
  if (own && own.count > 1) {
    attempts = own.count;
    model.readings.push({ what: "client's own attempts", value: own.count, unit: '', at: own.setAt });
  }
  for (const { attempts: written, at } of layers) {
    const value = written === 'endless' ? ENDLESS_ATTEMPTS : (written ?? ASSUMED_ATTEMPTS);
    if (written === 'endless')
      model.notes.push(`A retry with no cap is run as ${ENDLESS_ATTEMPTS} attempts.`);
    if (written === undefined) model.premises.push(`its retry makes ${ASSUMED_ATTEMPTS} attempts`);
    model.readings.push({ what: 'attempts', value, unit: '', at, isAssumed: value !== written });
    attempts *= value;
  }
  if (attempts <= 1) return undefined;
  const spaced = layers.findLast(({ backoffMs }) => backoffMs !== undefined);
  const known = layers.length === 0 && own?.backoff !== 'custom' ? own?.backoff : undefined;
  const backoffMs = within(spaced?.backoffMs ?? known?.firstMs ?? ASSUMED_BACKOFF_MS, 0, DAY_MS);
  model.readings.push({
    what: 'first backoff',
    value: backoffMs,
    unit: 'ms',
    at: spaced?.at,
    isAssumed: !spaced && !known,
  });
  const afterTimeout = layers.length > 0 || own?.afterTimeout;
  const growth = spaced?.isSteady
    ? { factor: 1 }
    : known && { factor: known.factor, maxBackoffMs: known.maxMs ?? DAY_MS };
  return retryOf({ attempts: within(attempts, 1, 100), backoffMs, afterTimeout, ...growth });
}

function breakerFor(model: CallModel, { at, key, library, settings }: BreakerGuard): BreakerSettings {
  const { consecutiveFailures: inARow, windowMs } = settings;
  const read = (what: string, written: number | undefined, usual: number, unit = ''): number => {
    model.readings.push({
      what: `breaker ${what}`,
      value: written ?? usual,
      unit,
      at,
      isAssumed: written === undefined,
    });
    return written ?? usual;
  };
  const window = within(inARow ?? settings.window ?? USUAL_BREAKER.window, 1, 100_000);
  const minimumCalls = inARow ?? read('minimum', settings.minimumCalls, USUAL_BREAKER.minimumCalls);
  if (inARow) read('failures in a row', inARow, inARow);
  else if (windowMs) read('window', windowMs, windowMs, 'ms');
  else read('window', settings.window, window);
  const traits = policyById(library)?.breaker;
  return {
    id: idOf(at, key),
    window,
    windowMs: windowMs ? within(windowMs, 1, DAY_MS) : undefined,
    minimumCalls: within(minimumCalls, 0, windowMs ? Infinity : window),
    threshold: inARow ? 1 : Math.min(1, read('threshold', settings.threshold, USUAL_BREAKER.threshold)),
    openMs: within(read('open time', settings.openMs, USUAL_BREAKER.openMs, 'ms'), 0, DAY_MS),
    jitter: Math.min(1, settings.jitter ?? 0),
    probes: within(settings.probes ?? 1, 1, 1000),
    whileProbing: traits?.waitsWhileProbing ? 'wait' : undefined,
    countsUnfinished: traits?.countsUnfinished,
  };
}

function addBulkhead(model: CallModel, guards: Guard[]): void {
  const bulkhead = guards.findLast((guard) => guard.kind === 'bulkhead');
  const limiter = guards.find((guard) => guard.kind === 'limiter');
  if (limiter)
    model.notes.push(`${limiter.library} is left out: the calls that it queues still hold their slots.`);
  if (!bulkhead) return;
  const { at, limit = ASSUMED_BULKHEAD, queue = 0 } = bulkhead;
  if (bulkhead.limit === undefined) model.premises.push(`its bulkhead admits ${limit} calls`);
  model.readings.push({
    what: 'bulkhead',
    value: limit,
    unit: '',
    at,
    isAssumed: bulkhead.limit === undefined,
  });
  model.protections.bulkhead = {
    id: idOf(at, bulkhead.key),
    limit: within(limit, 1, 1e9),
    queue: within(queue, 0, 1e9),
  };
}

function addSockets(model: CallModel, { sockets, dependency }: OutboundCall): void {
  if (!sockets || dependency.isHostSupplied) return;
  const { at, size = ASSUMED_SIZE, isDefault } = sockets;
  const isAssumed = sockets.size === undefined;
  if (isAssumed) model.premises.push(`its agent has ${size} sockets`);
  model.readings.push({
    what: "agent's sockets",
    value: size,
    unit: '',
    at: isDefault ? undefined : at,
    isAssumed,
  });
  model.protections.sockets = { id: idOf(at, dependency.name), limit: within(size, 1, 1e9) };
}

function idOf({ file, start }: Span, key: string | undefined): string {
  return JSON.stringify([file, start, key]);
}

/** Code may hold any number; a scenario may not. */
function within(value: number, least: number, most: number): number {
  return Math.min(most, Math.max(least, Math.round(value)));
}
