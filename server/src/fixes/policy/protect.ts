import { posix } from 'node:path';
import ts from 'typescript';
import type { OutboundCall } from '../../analysis/inventory';
import type { CallNode } from '../../analysis/syntax/nodes';
import { POLICY_MARKER } from '../../catalog/policies/generated-policy';
import type { Reviewer } from '../../reviewer';
import type { Draft } from '../edits/draft';
import { imported } from '../edits/imports';
import { objectOf, setIn, setOptions, slotAt, writtenAt, type Option } from '../edits/options';
import { numeral, quoted } from '../edits/style';
import { withhold } from '../fix';
import { allCalls, libraryCallOf, siteOf, type Site } from '../site';
import { operationOf } from '../timeouts/operation';
import { fixTimeout } from '../timeouts/timeout-fixes';
import { refuseBrowserCode } from './browser-reach';
import { limitFor, limitUnderPolicy, type CallLimit } from './call-limit';
import { prepareForClosure } from './closure';
import { ownPolicyAround, runAround } from './existing-policy';
import { addressOf, routeKeyOf } from './policy-key';
import { addPolicy, declaredPolicy, helperFrom, policyModuleFor, type PolicyModule } from './policy-module';
import {
  breakerCode,
  bulkheadLimitFor,
  checkValues,
  policyNameFor,
  type PolicyValues,
} from './policy-values';
import { openWrap, signalNameFor } from './wrap';
import { wrapTarget } from './wrap-target';

export interface Protection extends PolicyValues {
  /** Leaves the call's timeout as it is, for a breaker or bulkhead alone. */
  keepsTimeout?: boolean;
  /** The values were chosen by the user, so they replace those of an existing policy. */
  isChosen?: boolean;
  /** More options for this call, such as its fallback. */
  callOptions?(site: Site, target: CallNode): Option[];
}

/** A policy as a call sees it. */
interface Policy {
  file: string;
  name: string;
  timeoutMs: number | 'unread' | undefined;
  limit: number | undefined;
  retries: boolean;
}

export function protectCall(draft: Draft, reviewer: Reviewer, given: OutboundCall, wanted: Protection): void {
  checkValues(wanted);
  const call = libraryCallOf(reviewer, given);
  draft.once(`protect ${call.at.file} ${call.expression.start} ${call.expression.end}`, () => {
    const site = siteOf(draft, call);
    const guard = call.paths[0]?.guards.findLast(
      ({ kind, ...rest }) => kind !== 'fallback' && 'library' in rest && rest.library === 'seawall',
    );
    const isUnderPolicy =
      guard &&
      call.paths.every(({ guards }) =>
        guards.some(({ at }) => at.file === guard.at.file && at.start === guard.at.start),
      );
    if (isUnderPolicy) return extendPolicy(draft, reviewer, site, draft.callAt(guard.at), wanted);
    if (runAround(site.node, /^(read|write)$/)) withhold('it is wrapped already');
    refuseBrowserCode(draft, site.file);
    const missing = { ...wanted };
    if (call.breaker.state === 'present') delete missing.breaker;
    if (call.bulkhead.state === 'present') delete missing.bulkhead;
    if (wanted.isChosen && call.breaker.state === 'present')
      withhold('it has a breaker of its own; change the values there');
    if (!wrapInOwnPolicy(draft, reviewer, site, missing)) wrap(draft, reviewer, site, missing);
  });
}

function wrap(draft: Draft, reviewer: Reviewer, given: Site, wanted: Protection): void {
  const { call, file } = given;
  const module = policyModuleFor(draft, file);
  const site = { ...given, policyMs: declaredTimeout(draft, module, given) };
  const target = wrapTarget(site);
  const address = call.dependency.hostVaries ? addressOf(site) : undefined;
  const limit = wanted.keepsTimeout ? UNLIMITED : limitFor(draft, reviewer, site, wanted.timeoutMs);
  const policy = policyFor(draft, module, site, wanted, limit);
  const style = draft.styleOf(file);

  const signal = signalNameFor(draft, target, limit.moved);
  const [host] = prepareForClosure(draft, target, limit.moved, address ? [address] : []);
  const route = routeKeyOf(site, routesOf(draft, site));
  const { ms, code } = limit.deadline ?? {};
  const followsPolicy = policy.timeoutMs === 'unread' && limit.isDefault;
  const isPolicyDeadline = followsPolicy || (code === undefined && ms === policy.timeoutMs);
  const options = optionsWith({
    signal: limit.signal,
    key: host ? `${helperFrom(draft, module, file, 'hostOf')}(${host})` : route && quoted(route, style.quote),
    timeoutMs: !isPolicyDeadline && (code ?? numeral(ms ?? 0, style)),
    bulkhead: isBeneathFanOut(draft, site, policy.limit) && 'false',
    stream:
      ['stream', 'download'].includes(operationOf(draft, site)) && site.form.url !== undefined && 'true',
    retries: policy.retries && call.effect === 'read' && isRetried(call) && '0',
  }).concat(wanted.callOptions?.(site, target) ?? []);

  const runner = `${imported(draft, file, policy.file, policy.name)}.${call.effect === 'read' ? 'read' : 'write'}`;
  const parameter = limit.takesSignal ? signal : '';
  const close = openWrap(draft, target, {
    runner,
    parameter,
    moved: limit.moved,
    options: options.length > 0 ? objectOf(options) : undefined,
  });
  limit.write(signal);
  close();
}

const UNLIMITED: CallLimit = { takesSignal: false, moved: [], write: () => undefined };

function optionsWith(values: Record<string, string | false | undefined>): Option[] {
  return Object.entries(values).flatMap(([name, value]) => (value ? { name, value } : []));
}

function isRetried({ attempts, paths }: OutboundCall): boolean {
  return (
    attempts.count > 1 ||
    paths.some(({ guards }) => guards.some((each) => each.kind === 'retry' && each.library !== 'seawall'))
  );
}

function routesOf(draft: Draft, { call, file }: Site): string[] {
  const { services } = draft.workspace.configFor(file).config;
  return Object.keys(services[call.dependency.service ?? '']?.routes ?? {});
}

/** A fan-out that is wider than the bulkhead would have healthy calls rejected. */
function isBeneathFanOut(draft: Draft, { call }: Site, limit: number | undefined): boolean {
  const isTooWide =
    limit !== undefined &&
    call.paths.some(({ guards }) => {
      const widths = guards.flatMap((guard) => (guard.kind === 'fan-out' ? (guard.size ?? Infinity) : []));
      const caps = guards.flatMap((guard) => (guard.kind === 'limiter' ? (guard.limit ?? Infinity) : []));
      return (
        Math.min(
          widths.reduce((product, width) => product * width, 1),
          ...caps,
        ) > Math.max(1, limit / 2)
      );
    });
  if (isTooWide)
    draft.note(
      `Calls to ${call.dependency.name} beneath a fan-out bypass the bulkhead, which would reject healthy ones. Cap the fan-out, then remove "bulkhead: false".`,
    );
  return isTooWide;
}

function policyFor(
  draft: Draft,
  module: PolicyModule,
  site: Site,
  wanted: Protection,
  limit: CallLimit,
): Policy {
  const name = nameOfDependency(module, site);
  const isLocalName = name !== site.call.dependency.name;
  return draft.once(`policy ${module.file} ${name}`, () => {
    const declared = declaredPolicy(draft, module, name, site.file);
    if (declared)
      return {
        file: declared.file,
        name: declared.name,
        ...completeOptions(draft, site, declared.options, wanted),
      };

    const timeoutMs = limit.deadline?.code === undefined ? limit.deadline?.ms : undefined;
    const options = optionsFor(draft, site, { ...wanted, timeoutMs }, (value) =>
      numeral(value, module.style),
    );
    const lines = [`name: ${quoted(name)}`, ...options.map((each) => `${each.name}: ${String(each.value)}`)];
    const stem = isLocalName
      ? (name
          .replace(/(\/(index|route))? .*/s, '')
          .split('/')
          .at(-1) ?? name)
      : name;
    return {
      file: module.file,
      name: addPolicy(draft, module, policyNameFor(stem), lines),
      timeoutMs,
      limit: wanted.bulkhead && limitOf(draft, site, wanted),
      retries: options.some((each) => each.name === 'retries'),
    };
  });
}

/** A name that is taken from the code, such as `url`, means another host in another file. */
function nameOfDependency(module: PolicyModule, { call: { dependency }, file }: Site): string {
  if (dependency.namedBy !== 'code' || dependency.name.startsWith('the hosts of')) return dependency.name;
  return `${posix.relative(posix.dirname(module.file), file).replace(/\.\w+$/, '')} ${dependency.name}`;
}

/** A longer timeout was chosen for an upload, stream or model, and does not suit an ordinary request. */
const LONGEST_ORDINARY_MS = 60_000;

function declaredTimeout(draft: Draft, module: PolicyModule, site: Site): number | undefined {
  const declared = declaredPolicy(draft, module, nameOfDependency(module, site), site.file);
  const written = writtenAt(declared?.options, 'timeoutMs');
  const ms = written && ts.isNumericLiteral(written) ? Number(written.text) : 0;
  return ms > 0 && ms <= LONGEST_ORDINARY_MS ? ms : undefined;
}

function limitOf(draft: Draft, { file }: Site, { bulkhead }: PolicyValues): number {
  return bulkhead?.limit ?? bulkheadLimitFor(draft.workspace, file);
}

function optionsFor(
  draft: Draft,
  site: Site,
  values: PolicyValues,
  number: (value: number) => string,
): Option[] {
  const { timeoutMs, breaker, bulkhead, retries } = values;
  const mayRetry = site.call.effect === 'read' && !isRetried(site.call);
  if (retries && !mayRetry) {
    draft.note(
      `Retries are left out: ${site.call.effect === 'read' ? 'the call is retried already' : 'a write could be made twice'}.`,
    );
  }
  return optionsWith({
    timeoutMs: timeoutMs !== undefined && number(timeoutMs),
    breaker: breaker && breakerCode(breaker, number),
    bulkhead: bulkhead && `{ limit: ${limitOf(draft, site, values)} }`,
    retries: !!retries && mayRetry && String(retries),
  });
}

/** Gives an existing policy what it lacks. Values that the user chose also replace those that it has. */
function completeOptions(
  draft: Draft,
  site: Site,
  object: ts.Expression,
  wanted: Protection,
): Omit<Policy, 'file' | 'name'> {
  const style = draft.styleOf(object.getSourceFile().fileName);
  const options = optionsFor(draft, site, wanted, (value) => numeral(value, style)).filter(
    ({ name }) => wanted.isChosen || !writtenAt(object, name),
  );
  draft.once(`policy options ${object.getSourceFile().fileName} ${object.pos}`, () => {
    if (options.length > 0)
      setIn(
        draft,
        object,
        options.map((option) => ({ ...option, overridesSpread: true })),
      );
  });
  const numberAt = (name: string): number | 'unread' | undefined => {
    const written = writtenAt(object, name);
    return written && (ts.isNumericLiteral(written) ? Number(written.text) : 'unread');
  };
  const limit = numberAt('bulkhead.limit');
  const isSetNow = (name: string): boolean => options.some((option) => option.name === name);
  return {
    timeoutMs: wanted.timeoutMs ?? numberAt('timeoutMs'),
    limit: isSetNow('bulkhead') || limit === 'unread' ? limitOf(draft, site, wanted) : limit,
    retries: isSetNow('retries') || writtenAt(object, 'retries') !== undefined,
  };
}

/** The call already runs under a policy of the module. */
function extendPolicy(
  draft: Draft,
  reviewer: Reviewer,
  site: Site,
  made: CallNode,
  wanted: Protection,
): void {
  const [object] = made.arguments ?? [];
  if (!object || !ts.isObjectLiteralExpression(object)) withhold("its policy's options are not written out");
  const run = runAround(site.node, /^(read|write)$/);
  if (!wanted.isChosen && run && writtenAt(run.arguments[1], 'bulkhead') && !wanted.callOptions) {
    withhold('it bypasses the bulkhead of its policy on purpose');
  }
  const { limit } = completeOptions(draft, site, object, wanted);
  const overridden = wanted.timeoutMs !== undefined && run && writtenAt(run.arguments[1], 'timeoutMs');
  const options = optionsWith({
    timeoutMs: overridden && String(wanted.timeoutMs),
    bulkhead: !writtenAt(object, 'bulkhead') && isBeneathFanOut(draft, site, limit) && 'false',
  }).concat((run && wanted.callOptions?.(site, run)) ?? []);
  if (!run && (options.length > 0 || wanted.callOptions)) withhold('its policy is applied by a caller');
  if (!wanted.keepsTimeout) limitUnderPolicy(draft, reviewer, site, wanted.timeoutMs);
  if (run) setOptions(draft, slotAt(run, 1), options);
}

/** Uses the cockatiel policy that guards the dependency's other calls, so that it keeps one breaker. */
function wrapInOwnPolicy(draft: Draft, reviewer: Reviewer, site: Site, wanted: Protection): boolean {
  const { call, file } = site;
  const { workspace } = draft;
  const hasCockatiel = workspace
    .filesMentioning('circuitBreaker')
    .some(
      (each) => !workspace.text(each)?.includes(POLICY_MARKER) && workspace.text(each)?.includes('cockatiel'),
    );
  if (
    !hasCockatiel ||
    !wanted.breaker ||
    wanted.isChosen ||
    wanted.callOptions ||
    call.dependency.namedBy === 'code'
  )
    return false;
  const model = allCalls(draft, reviewer).find(
    ({ at, dependency, breaker }) =>
      dependency.name === call.dependency.name &&
      breaker.state === 'present' &&
      breaker.guard.library === 'cockatiel' &&
      draft.workspace.packageOf(at.file) === draft.workspace.packageOf(file),
  );
  if (!model) return false;
  const policy =
    ownPolicyAround(draft, model, file) ??
    withhold(`${call.dependency.name} has a cockatiel breaker that this file cannot import`);
  const guards = model.paths[0]?.guards ?? [];
  if (
    guards.some(
      ({ kind }) => kind === 'fallback' || (kind === 'retry' && (call.effect !== 'read' || isRetried(call))),
    )
  ) {
    withhold(`${policy.name} retries or falls back, which may not suit this call`);
  }
  const target = wrapTarget(site);
  prepareForClosure(draft, target, [], []);
  const close = openWrap(draft, target, {
    runner: `${imported(draft, file, policy.file, policy.name)}.execute`,
    parameter: '',
    moved: [],
  });
  // cockatiel aborts its own signal once the callback returns, which would cut off a later read of the body.
  const deadline = guards.findLast((guard) => guard.kind === 'timeout');
  const enclosingDeadline = deadline?.ms
    ? { ms: deadline.ms, at: deadline.at, attempts: 1 }
    : call.enclosingDeadline;
  if (call.timeout.state !== 'present' && call.timeout.state !== 'unknown' && !wanted.keepsTimeout) {
    fixTimeout(draft, reviewer, 'missing-timeout', { ...call, enclosingDeadline });
  }
  close();
  return true;
}
