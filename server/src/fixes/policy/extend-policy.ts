import ts from 'typescript';
import type { OutboundCall, Span } from '../../analysis/inventory';
import { sameSpan } from '../../analysis/same-span';
import { isGenerated } from '../../catalog/lookup';
import { POLICY_MARKER } from '../../catalog/policies/generated-policy';
import { isFunction, ownerOf, receiverOf } from '../../syntax/nodes';
import type { Reviewer } from '../../reviewer';
import type { Draft } from '../edits/draft';
import { setOptions, slotAt, writtenAt } from '../edits/options';
import { withhold } from '../fix';
import { declaredPolicy } from '../module/declared-policy';
import { policyModuleFor } from '../module/policy-module';
import { siteOf, type Site } from '../site';
import { callBounds, writtenSignal } from '../timeouts/bound-call';
import { timeCall, timingAfterFix, type CallTiming, type NameSignal } from './call-timing';
import { completeOptions } from './dependency-policy';
import { namesOf } from './policy-name';
import type { Protection } from './policy-values';
import { MODULE_METHODS, runAround } from './run-around';
import { runFor } from './run-options';
import { signalNameFor } from './wrap';

/** Where the policy of Seawall's module is made that is on every path to a call. */
export function policyAround({ paths, expression }: OutboundCall): Span | undefined {
  // A guard that one call's options add stands around that call, not at the policy.
  const isAtRun = ({ file, start, end }: Span): boolean =>
    file === expression.file && start <= expression.start && expression.end <= end;
  const guard = paths[0]?.guards.findLast(
    (each) => 'library' in each && isGenerated(each) && each.kind !== 'fallback' && !isAtRun(each.at),
  );
  const isOnAll = paths.every(({ guards }) => guards.some(({ at }) => sameSpan(at, guard?.at)));
  return isOnAll ? guard?.at : undefined;
}

/** As `policyAround`, and also a policy with everything switched off, which leaves no guard to find it by. */
export function policyRunning(draft: Draft, site: Site): Span | undefined {
  const guarding = policyAround(site.call);
  const run = guarding ? undefined : runAround(site.node, MODULE_METHODS);
  const isInModule = run && draft.workspace.filesContaining(POLICY_MARKER).length > 0;
  if (!isInModule) return guarding;
  const module = policyModuleFor(draft, site.file);
  const declared = declaredPolicy(draft, module, namesOf(draft, module, site).name, site.file);
  if (!declared || receiverOf(run)?.getText() !== declared.name) return undefined;
  const made = declared.options.parent;
  return { file: declared.file, start: made.getStart(), end: made.end };
}

/** Gives a call that is directly under a policy its timeout through that policy. Says whether it is. */
export function timeUnderPolicy(draft: Draft, reviewer: Reviewer, call: OutboundCall): boolean {
  const policy = call.wrapper ? undefined : policyAround(call);
  const site = siteOf(draft, call);
  const run = policy && runAround(site.node, MODULE_METHODS);
  if (!run || call.timeout.state !== 'absent' || policyModuleFor(draft, site.file).isReleased) return false;
  extendPolicy(draft, reviewer, site, policy, {});
  return true;
}

/** For a call that already runs under a policy of the module. */
export function extendPolicy(
  draft: Draft,
  reviewer: Reviewer,
  site: Site,
  made: Span,
  wanted: Protection,
): void {
  const [object] = draft.callAt(made).arguments ?? [];
  if (!object || !ts.isObjectLiteralExpression(object)) withhold("its policy's options are not written out");
  const run = runAround(site.node, MODULE_METHODS);
  const has = (name: string): boolean => writtenAt(run?.arguments[1], name) !== undefined;
  if (
    wanted.bulkhead &&
    !wanted.chosen &&
    !wanted.callOptions &&
    has('bulkhead') &&
    writtenAt(object, 'breaker')
  )
    withhold('it bypasses the bulkhead of its policy, as it is inside a fan-out');

  const module = policyModuleFor(draft, site.file);
  const { timeout } = site.call;
  const setAt = timeout.state === 'present' ? timeout.setAt : undefined;
  const awaitsTimeout = !!run && timeout.state === 'absent' && takesSignalOf(run, site);
  const isByPolicy =
    awaitsTimeout || sameSpan(setAt, made) || (has('timeoutMs') && setAt?.start === run?.getStart());
  const timing: CallTiming = isByPolicy
    ? { ...timingAfterFix(reviewer, site.call, wanted), isByPolicy, moved: [] }
    : timeCall(
        draft,
        reviewer,
        site,
        wanted,
        run && !module.isReleased ? parameterOf(draft, site) : undefined,
      );
  const wrapped = { draft, reviewer, module, site, wanted, timing };
  const policy = completeOptions(wrapped, object);
  const { method, options } = runFor(wrapped, policy, run ?? site.node);
  const isNewValue = wanted.chosen?.timeoutMs !== undefined;
  const missing = options.filter(({ name }) => (name === 'timeoutMs' && isByPolicy ? false : !has(name)));
  if (isNewValue && has('timeoutMs') && timing.isBySignal)
    missing.push({ name: 'timeoutMs', value: String(timing.total?.ms) });
  if (!run) {
    if (missing.some(({ name }) => name !== 'timeoutMs')) withhold('its policy is applied by a caller');
    return;
  }
  setOptions(draft, slotAt(run, 1), missing);
  const { expression: callee } = run;
  if (method === 'read' && ts.isPropertyAccessExpression(callee) && callee.name.text === 'run')
    draft.replace(callee.name, method);
}

/** Whether the call is handed the policy's signal and no other, as it still is once the timeout has been removed. */
function takesSignalOf({ arguments: [callback] }: ts.CallExpression, site: Site): boolean {
  const parameter = callback && isFunction(callback) ? callback.parameters[0]?.name.getText() : undefined;
  return !!parameter && callBounds(site).some((bound) => writtenSignal(site, bound)?.getText() === parameter);
}

/** The callback's parameter for the policy's signal, which is added if it has none. */
function parameterOf(draft: Draft, { node, file }: Site): NameSignal {
  return (moved) => {
    const callback = ownerOf(node);
    if (!isFunction(callback)) withhold("the policy's signal is out of reach");
    const [parameter] = callback.parameters;
    if (parameter) return parameter.name.getText();
    const name = signalNameFor(draft, callback, moved);
    draft.edit(file, callback.parameters.pos, callback.parameters.pos, name);
    return name;
  };
}
