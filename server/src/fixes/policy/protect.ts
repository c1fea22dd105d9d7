import ts from 'typescript';
import type { OutboundCall } from '../../analysis/inventory';
import type { CallNode } from '../../analysis/syntax/nodes';
import type { Reviewer } from '../../reviewer';
import type { Draft } from '../edits/draft';
import { imported } from '../edits/imports';
import { objectOf, setOptions, slotAt, writtenAt } from '../edits/options';
import { numeral, quoted } from '../edits/style';
import { withhold } from '../fix';
import { libraryCallOf, siteOf, type Site } from '../site';
import { refuseBrowserCode } from './browser-reach';
import { limitFor, limitUnderPolicy, type CallLimit } from './call-limit';
import { keyOutside, prepareForClosure } from './closure';
import {
  completeOptions,
  declaredTimeout,
  isRetried,
  optionsWith,
  policyFor,
  type Protection,
} from './dependency-policy';
import { wrapInOwnPolicy } from './own-policy';
import { runAround } from './run-around';
import { addressOf, routeKeyOf } from './policy-key';
import { helperFrom, policyModuleFor } from './policy-module';
import { checkValues } from './policy-values';
import { openWrap, signalNameFor } from './wrap';
import { wrapTarget } from './wrap-target';

export function protectCall(draft: Draft, reviewer: Reviewer, given: OutboundCall, wanted: Protection): void {
  checkValues(wanted);
  protectLibraryCall(draft, reviewer, libraryCallOf(reviewer, given), wanted);
  // One that cannot be wrapped keeps the finding alive.
  for (const at of given.wrapper?.otherLibraryCalls ?? [])
    draft.attempt(() => protectLibraryCall(draft, reviewer, libraryCallOf(reviewer, given, at), wanted));
}

function protectLibraryCall(draft: Draft, reviewer: Reviewer, call: OutboundCall, wanted: Protection): void {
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
    key: address
      ? keyOutside(draft, target, address, `${helperFrom(draft, module, file, 'hostOf')}(${host})`)
      : route && quoted(route, style.quote),
    timeoutMs: !isPolicyDeadline && (code ?? numeral(ms ?? 0, style)),
    bulkhead: isBeneathFanOut(draft, site, policy.limit) && 'false',
    stream: ['stream', 'download'].includes(site.call.operation) && site.form.url !== undefined && 'true',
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
