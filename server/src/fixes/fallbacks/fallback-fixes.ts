import type { OutboundCall } from '../../analysis/inventory';
import { Project } from '../../analysis/project';
import { isGenerated } from '../../catalog/lookup';
import type { Reviewer } from '../../reviewer';
import type { Draft } from '../edits/draft';
import type { Option } from '../edits/options';
import { withhold, type Fix } from '../fix';
import { FULL_POLICY, type Protection } from '../policy/policy-values';
import { protectCall } from '../policy/protect';
import { refuseAccessCheck } from './access-check';
import { byDefault } from './default-value';
import { followAnswer } from './follow-answer';
import { lastGood } from './last-good';
import { leaveOut } from './leave-out';
import { requireOnlyShown } from './only-shown';
import type { Read } from './read';

/** Each kind withholds unless the code shows that it is safe. */
type Fallback = (read: Read) => Option;

const REFUSALS = {
  write: 'a write must not report a success that did not happen',
  payment: 'a payment must not report a success that did not happen; hold it as pending instead',
  unknown: 'the call is not known to be a read',
};

export function fallbackFixes(reviewer: Reviewer, call: OutboundCall): Fix[] {
  const fix = (title: string, fallback: Fallback): Fix => ({
    title,
    write: (draft) => addFallback(draft, reviewer, call, FULL_POLICY, fallback),
  });
  if (call.effect !== 'read') return [fix('Add a fallback', byDefault)];
  return [
    fix('Add a fallback: a default', byDefault),
    fix('Add a fallback: the last good value', lastGood),
    fix('Add a fallback: leave it out', leaveOut),
  ];
}

/** Protects a call with given values and the first kind of fallback that suits it. */
export function protectWithFallback(
  draft: Draft,
  reviewer: Reviewer,
  call: OutboundCall,
  values: Protection,
): void {
  const ways = [byDefault, leaveOut, lastGood].map(
    (fallback) => () => addFallback(draft, reviewer, call, values, fallback),
  );
  draft.firstOf(ways, 'no fallback suits it');
}

function addFallback(
  draft: Draft,
  reviewer: Reviewer,
  call: OutboundCall,
  values: Protection,
  fallback: Fallback,
): void {
  if (call.effect !== 'read') withhold(REFUSALS[call.effect]);
  if (call.wrapper) withhold(`it would apply to every caller of ${call.wrapper.name}`);
  refuseUnderGuards(call);
  protectCall(draft, reviewer, call, {
    ...values,
    callOptions(site, result) {
      if (site.call.operation !== 'request' || site.form.pinnedBody)
        withhold('nothing can stand in for a stream');
      const project = new Project(draft.workspace);
      const answer = followAnswer(project, result);
      requireOnlyShown(site, answer);
      const read = { draft, project, site, result, answer };
      refuseAccessCheck(read);
      return [fallback(read)];
    },
  });
}

function refuseUnderGuards({ paths }: OutboundCall): void {
  if (paths.some(({ entry }) => entry?.kind === 'health-probe'))
    withhold('a health probe makes this call, and would take the fallback for a healthy dependency');
  for (const guard of paths.flatMap(({ guards }) => guards)) {
    if (guard.kind === 'fallback') withhold('it has a fallback already');
    if (guard.kind === 'transaction') withhold('it is in a transaction, which a failure should roll back');
    if ((guard.kind === 'retry' || guard.kind === 'breaker') && !isGenerated(guard))
      withhold(`the ${guard.kind} around it would no longer see its failures`);
  }
}
