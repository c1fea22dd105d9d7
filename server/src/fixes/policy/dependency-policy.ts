import ts from 'typescript';
import type { OutboundCall } from '../../analysis/inventory';
import { isGenerated } from '../../catalog/lookup';
import { isTooWideFor } from '../../plan/bulkhead';
import { planFor } from '../../plan/plan';
import { measuredTimeout, plannedMs, timingOf } from '../../plan/timeout';
import type { Reviewer } from '../../reviewer';
import type { Draft } from '../edits/draft';
import { setIn, writtenAt, type Option } from '../edits/options';
import { numeral, quoted, type Style } from '../edits/style';
import { withhold } from '../fix';
import { declaredPolicy } from '../module/declared-policy';
import { addPolicy, rejectionErrorsOf, requireAddition, type PolicyModule } from '../module/policy-module';
import { allCalls, type Site } from '../site';
import { commonest } from '../timeouts/shared-default';
import { timingsOf, type CallTiming } from './call-timing';
import { namesOf, policyNameFor, sharesPolicy } from './policy-name';
import { breakerCode, type Protection } from './policy-values';

/** A policy as a call sees it. */
export interface PolicySettings {
  timeoutMs: number | 'unread' | undefined;
  limit: number | undefined;
  retries: boolean;
}

/** A call that is going under a policy of the module. */
export interface Wrapped {
  draft: Draft;
  reviewer: Reviewer;
  module: PolicyModule;
  site: Site;
  wanted: Protection;
  timing: CallTiming;
}

/** The dependency's policy, which is declared if need be. */
export function policyFor(wrapped: Wrapped): PolicySettings & { file: string; name: string } {
  const { draft, module, site } = wrapped;
  const { name, stem } = namesOf(draft, module, site);
  return draft.once(`policy ${module.file} ${name}`, () => {
    const declared = declaredPolicy(draft, module, name, site.file);
    if (declared) return { ...declared, ...completeOptions(wrapped, declared.options) };

    const { options, settings } = optionsFor(wrapped, module.style, undefined);
    const lines = [`name: ${quoted(name)}`, ...options.map((each) => `${each.name}: ${String(each.value)}`)];
    return { file: module.file, name: addPolicy(draft, module, policyNameFor(stem), lines), ...settings };
  });
}

/** Gives an existing policy what it lacks. Values that the user chose also replace those that it has. */
export function completeOptions(wrapped: Wrapped, object: ts.Expression): PolicySettings {
  const { draft } = wrapped;
  const { fileName } = object.getSourceFile();
  return draft.once(`policy options ${fileName} ${object.pos}`, () => {
    const { options, settings } = optionsFor(wrapped, draft.styleOf(fileName), object);
    const replacing = options.map((option) => ({ ...option, overridesSpread: true }));
    if (options.length > 0) setIn(draft, object, replacing);
    return settings;
  });
}

function optionsFor(
  wrapped: Wrapped,
  style: Style,
  declared: ts.Expression | undefined,
): { options: Option[]; settings: PolicySettings } {
  const { draft, reviewer, module, site, wanted, timing } = wrapped;
  const number = (value: number): string => numeral(value, style);
  const isToSet = (name: string): boolean => wanted.chosen !== undefined || !writtenAt(declared, name);
  const numberAt = (name: string): number | 'unread' | undefined => {
    const written = writtenAt(declared, name);
    return written && (ts.isNumericLiteral(written) ? Number(written.text) : 'unread');
  };
  const plan = planFor(reviewer, site.call);

  // The released module's timeout ends every call under it, with an error of its own.
  const isSafe = !module.isReleased || (timing.signal !== undefined && !declared) || timing.isByPolicy;
  const setsTimeout = isSafe && (wanted.chosen?.timeoutMs !== undefined || !writtenAt(declared, 'timeoutMs'));
  const timeoutMs = setsTimeout ? policyTimeoutFor(wrapped) : undefined;
  const breaker = wanted.breaker && isToSet('breaker') ? { ...plan.breaker, ...wanted.breaker } : undefined;
  const limit = wanted.bulkhead && isToSet('bulkhead') ? limitFor(wrapped, plan.bulkhead.limit) : undefined;
  const retries = retriesFor(wrapped);
  if (breaker && breaker.probes > 1) requireAddition(draft, module, 'probes');
  if (retries) requireAddition(draft, module, 'retries');

  const written = numberAt('bulkhead.limit');
  return {
    options: optionsWith({
      timeoutMs: timeoutMs !== undefined && number(timeoutMs),
      breaker: breaker && breakerCode(breaker, module.isReleased, number),
      bulkhead: limit !== undefined && `{ limit: ${number(limit)} }`,
      retries: !!retries && String(retries),
    }),
    settings: {
      timeoutMs: timeoutMs ?? numberAt('timeoutMs'),
      limit: limit ?? (written === 'unread' ? plan.bulkhead.limit : written),
      retries: !!retries || writtenAt(declared, 'retries') !== undefined,
    },
  };
}

/** The plan's value for an ordinary request if any call has that, so that no call's own value is imposed on the rest. */
function policyTimeoutFor({ draft, reviewer, site: { call }, wanted, timing }: Wrapped): number | undefined {
  const ownMs = timing.total?.ms;
  const ordinary: OutboundCall = { ...call, operation: 'request', enclosingDeadline: undefined };
  const usualMs = plannedMs(draft.workspace, ordinary, timingOf(undefined));
  const isMeasured = (each: OutboundCall): boolean => measuredTimeout(draft.workspace, each) !== undefined;
  if (ownMs === undefined || wanted.chosen?.timeoutMs !== undefined) return ownMs;
  if (ownMs === usualMs && !isMeasured(call)) return ownMs;
  const sharers = allCalls(draft, reviewer).filter((other) => !other.wrapper && sharesPolicy(call, other));
  const values = sharers.flatMap((other) => timingsOf(reviewer, other, {}).map(({ total }) => total.ms));
  // Later calls take the policy's timeout, so one quick endpoint must not set it for the slower ones.
  if (isMeasured(call))
    return Math.max(
      ownMs,
      ...sharers
        .filter(({ operation }) => operation === 'request')
        .map((other) =>
          plannedMs(draft.workspace, { ...other, enclosingDeadline: undefined }, timingOf(undefined)),
        ),
    );
  return values.includes(usualMs) ? usualMs : commonest(values.length > 0 ? values : [ownMs]);
}

/** None where every call to the dependency would have to bypass it. */
function limitFor(
  { draft, reviewer, site: { call }, wanted }: Wrapped,
  plannedLimit: number,
): number | undefined {
  const limit = wanted.bulkhead?.limit ?? plannedLimit;
  const isOfUse =
    !isTooWideFor(call, limit) ||
    allCalls(draft, reviewer).some(
      (other) => !other.wrapper && sharesPolicy(call, other) && !isTooWideFor(other, limit),
    );
  if (isOfUse) return limit;
  if (!wanted.chosen && !wanted.callOptions && (call.breaker.state === 'present' || !wanted.breaker))
    withhold(whyNoBulkhead(limit));
  draft.note(
    `A dependency whose calls are all inside a fan-out gets no bulkhead, as one of ${limit} would reject healthy calls. Cap the fan-out, and then add one.`,
  );
  return undefined;
}

export function whyNoBulkhead(limit: number): string {
  return `it is inside a fan-out, so a bulkhead of ${limit} would reject healthy calls; cap the fan-out first`;
}

function retriesFor({ site: { call }, wanted: { retries } }: Wrapped): number | undefined {
  if (!retries || (call.effect === 'read' && !isRetried(call))) return retries;
  return withhold(call.effect === 'read' ? 'the call is retried already' : 'a write could be made twice');
}

/** Tells the user of the errors that the call can now throw. */
export function noteRejections(
  { draft, reviewer, module, site, wanted }: Wrapped,
  limit: number | undefined,
): void {
  const errors = rejectionErrorsOf(module);
  const planned = planFor(reviewer, site.call).bulkhead;
  const reason = limit === planned.limit && !wanted.chosen ? ` (${planned.reason})` : '';
  if (limit !== undefined)
    draft.note(`The bulkhead admits ${limit} calls at once${reason}; one more throws ${errors.bulkhead}.`);
  const { size = Infinity } = site.call.transaction?.pool ?? {};
  if (limit !== undefined && limit >= size)
    draft.note(
      `That does not protect the pool of ${size} that this call holds: move the call out of its transaction.`,
    );
  if (wanted.breaker) draft.note(`While the breaker is open, a call throws ${errors.breaker}.`);
}

export function isRetried({ attempts, paths }: OutboundCall): boolean {
  return (
    attempts.count > 1 ||
    paths.some(({ guards }) => guards.some((each) => each.kind === 'retry' && !isGenerated(each)))
  );
}

export function optionsWith(values: Record<string, string | false | undefined>): Option[] {
  return Object.entries(values).flatMap(([name, value]) => (value ? { name, value } : []));
}
