import ts from 'typescript';
import type { OutboundCall } from '../../analysis/inventory';
import { receiverOf } from '../../syntax/nodes';
import { declarationOf } from '../../syntax/scopes';
import { POLICIES } from '../../catalog/policies';
import { POLICY_MARKER } from '../../catalog/policies/generated-policy';
import type { PolicyEntry } from '../../catalog/policy-entry';
import type { Reviewer } from '../../reviewer';
import type { Draft } from '../edits/draft';
import { imported } from '../edits/imports';
import { withhold } from '../fix';
import { usableName } from '../module/declared-policy';
import { allCalls, type Site } from '../site';
import { setTimeoutOf } from '../timeouts/set-timeout';
import { prepareForClosure } from './closure';
import { isRetried } from './dependency-policy';
import type { Protection } from './policy-values';
import { runAround } from './run-around';
import { openWrap } from './wrap';
import { wrapTarget } from './wrap-target';

/** Uses the user's own policy that guards the dependency's other calls, so that it keeps one breaker. */
export function wrapInOwnPolicy(draft: Draft, reviewer: Reviewer, site: Site, wanted: Protection): boolean {
  if (!wanted.breaker || wanted.chosen || wanted.callOptions || site.call.dependency.namedBy === 'code')
    return false;
  return POLICIES.some((entry) => wrapInPolicyOf(entry, draft, reviewer, site, wanted));
}

function wrapInPolicyOf(
  { id: library, reusable }: PolicyEntry,
  draft: Draft,
  reviewer: Reviewer,
  site: Site,
  wanted: Protection,
): boolean {
  const { call, file } = site;
  const { workspace } = draft;
  const usesLibrary = (each: string): boolean =>
    !workspace.text(each)?.includes(POLICY_MARKER) && !!workspace.text(each)?.includes(library);
  if (!reusable || !workspace.filesContaining(reusable.breakerMaker).some(usesLibrary)) return false;
  const model = allCalls(draft, reviewer).find(
    ({ at, dependency, breaker }) =>
      dependency.name === call.dependency.name &&
      breaker.state === 'present' &&
      breaker.guard.library === library &&
      workspace.packageOf(at.file) === workspace.packageOf(file),
  );
  if (!model) return false;
  const policy =
    ownPolicyAround(draft, model, file, reusable.method) ??
    withhold(`${call.dependency.name} has a ${library} breaker that this file cannot import`);
  const guards = model.paths[0]?.guards ?? [];
  if (
    guards.some(
      ({ kind }) => kind === 'fallback' || (kind === 'retry' && (call.effect !== 'read' || isRetried(call))),
    )
  ) {
    withhold(`${policy.name} retries or falls back, which may not suit this call`);
  }
  const target = wrapTarget(draft, site);
  prepareForClosure(draft, target, [], [], site);
  const close = openWrap(draft, target, {
    runner: `${imported(draft, file, policy.file, policy.name)}.${reusable.method}`,
    parameter: '',
    moved: [],
  });
  // cockatiel aborts its own signal once the callback returns, which would cut off a later read of the body.
  const deadline = guards.findLast((guard) => guard.kind === 'timeout');
  const enclosingDeadline = deadline?.ms
    ? { ms: deadline.ms, at: deadline.at, attempts: 1 }
    : call.enclosingDeadline;
  if (call.timeout.state !== 'present' && call.timeout.state !== 'unknown' && !wanted.keepsTimeout) {
    setTimeoutOf(draft, reviewer, { ...call, enclosingDeadline });
  }
  close();
  return true;
}

/** The user's own policy around another call, if a file can import it. */
function ownPolicyAround(
  draft: Draft,
  call: OutboundCall,
  user: string,
  method: string,
): { file: string; name: string } | undefined {
  const run = runAround(draft.callAt(call.expression), new RegExp(`^${method}$`));
  const receiver = run && receiverOf(run);
  const declaration = receiver && ts.isIdentifier(receiver) ? declarationOf(receiver) : undefined;
  if (declaration && ts.isImportSpecifier(declaration)) {
    const { text } = declaration.parent.parent.parent.moduleSpecifier as ts.StringLiteral;
    const target = draft.workspace.resolve(text, call.at.file);
    return target.kind === 'file'
      ? { file: target.file, name: (declaration.propertyName ?? declaration.name).text }
      : undefined;
  }
  const value = declaration && ts.isVariableDeclaration(declaration) ? declaration.initializer : undefined;
  const name = value && usableName(value, user);
  return name ? { file: call.at.file, name } : undefined;
}
