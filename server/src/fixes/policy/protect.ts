import type { Guard, OutboundCall } from '../../analysis/inventory';
import { isGenerated } from '../../catalog/lookup';
import type { Reviewer } from '../../reviewer';
import type { Draft } from '../edits/draft';
import { imported } from '../edits/imports';
import { objectOf } from '../edits/options';
import { quoted } from '../edits/style';
import { withhold } from '../fix';
import { helperFrom, policyModuleFor, rejectionErrorsOf, requireAddition } from '../module/policy-module';
import { libraryCallOf, siteOf, type Site } from '../site';
import { refuseBrowserCode, refusePageCode } from './browser-reach';
import { timeCall } from './call-timing';
import { keyOutside, prepareForClosure } from './closure';
import { optionsWith, policyFor } from './dependency-policy';
import { extendPolicy, policyRunning } from './extend-policy';
import { refuseNarrowCatch } from './narrow-catch';
import { wrapInOwnPolicy } from './own-policy';
import { addressOf, routeKeyOf } from './policy-key';
import { checkValues, type Protection } from './policy-values';
import { MODULE_METHODS, runAround } from './run-around';
import { runFor } from './run-options';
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
    const policy = policyRunning(draft, site);
    if (policy) return extendPolicy(draft, reviewer, site, policy, wanted);
    if (runAround(site.node, MODULE_METHODS) && call.paths.some(({ guards }) => guards.some(isOfModule)))
      withhold('it is wrapped already');
    refuseBrowserCode(draft, site.file);
    refusePageCode(site.node);
    const missing = { ...wanted };
    if (call.breaker.state === 'present') delete missing.breaker;
    if (call.bulkhead.state === 'present') delete missing.bulkhead;
    for (const name of ['breaker', 'bulkhead'] as const) {
      if (wanted.chosen && wanted[name] && !missing[name])
        withhold(`it has a ${name} of its own; change the values there`);
    }
    if (!wrapInOwnPolicy(draft, reviewer, site, missing)) wrap(draft, reviewer, site, missing);
  });
}

function isOfModule(guard: Guard): boolean {
  return 'library' in guard && isGenerated(guard);
}

function wrap(draft: Draft, reviewer: Reviewer, site: Site, wanted: Protection): void {
  const { call, file } = site;
  const module = policyModuleFor(draft, file);
  const target = wrapTarget(draft, site);
  refuseNarrowCatch(draft, site, rejectionErrorsOf(module)[wanted.breaker ? 'breaker' : 'bulkhead']);
  const address = call.dependency.hostVaries ? addressOf(draft, site) : undefined;
  // The released module would replace the error of a timeout that the call has now.
  const mayTakeSignal = !module.isReleased || call.timeout.state !== 'present';
  const timing = timeCall(
    draft,
    reviewer,
    site,
    wanted,
    mayTakeSignal ? (moved) => signalNameFor(draft, target, moved) : undefined,
  );
  const wrapped = { draft, reviewer, module, site, wanted, timing };
  const policy = policyFor(wrapped);

  const written = typeof address === 'object' ? address : undefined;
  const [host = address] = prepareForClosure(draft, target, timing.moved, written ? [written] : [], site);
  const hostKey = address && `${helperFrom(draft, module, file, 'hostOf')}(${String(host)})`;
  const route = routeKeyOf(site, routesOf(draft, site));
  const key =
    (written && hostKey ? keyOutside(draft, target, written, hostKey) : hostKey) ??
    (route && quoted(route, draft.styleOf(file).quote));
  if (key) requireAddition(draft, module, 'keys');
  const run = runFor(wrapped, policy, target);
  const options = [...optionsWith({ key }), ...run.options];

  openWrap(draft, target, {
    runner: `${imported(draft, file, policy.file, policy.name)}.${run.method}`,
    parameter: timing.signal ?? '',
    moved: timing.moved,
    options: options.length > 0 ? objectOf(options) : undefined,
  })();
}

function routesOf(draft: Draft, { call, file }: Site): string[] {
  const { services } = draft.workspace.configFor(file).config;
  return Object.keys(services[call.dependency.service ?? '']?.routes ?? {});
}
