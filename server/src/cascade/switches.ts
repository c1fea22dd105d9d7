import type { Editing, Protections, Switch } from '../../../simulation/study/cascade';
import { differences, protectionsOf, SWITCH_NAMES, SWITCHES } from '../../../simulation/study/protect';
import type { CallPath, OutboundCall } from '../analysis/inventory';
import { follower, placeKey } from '../fixes/check/pairs';
import { Draft } from '../fixes/edits/draft';
import { type Changes, type FileChange, type Fix, textAfter } from '../fixes/fix';
import { protectWith } from '../fixes/policy/chosen-values';
import { removeProtection } from '../fixes/policy/remove-protection';
import { type Outcome, workOut } from '../fixes/work-out';
import { planFor } from '../plan/plan';
import { isUnbounded } from '../plan/timeout';
import { Reviewer } from '../reviewer';
import { overlay } from '../workspace/overlay';
import { modelOf } from './call-model';

/** A call on one of its paths, in the code as it is or as it would be after some edits. */
export interface Studied {
  reviewer: Reviewer;
  call: OutboundCall;
  path: CallPath;
}

/** The edit after which the call has just these protections. It is read back, and withheld if it has others. */
export function applySwitches(studied: Studied, chosen: Protections): Outcome {
  const removals = differences(chosen, writtenOn(studied)).filter((name) => !chosen[name]);
  const steps: Changes[] = [];
  let current = studied;
  const take = (fix: Omit<Fix, 'title'>): string | undefined => {
    const outcome = workOut(current.reviewer, fix);
    if ('withheld' in outcome) return outcome.withheld;
    const next = after(current, outcome);
    if (!next) return 'the call could not be found in the edited code';
    steps.push(outcome);
    current = next;
    return undefined;
  };
  // One at a time, since removals and additions edit the same few properties.
  for (const name of removals.filter((each) => isRemovedInPlace(each, studied.call))) {
    const withheld = take(removeProtection(current.reviewer, current.call, name));
    if (withheld) return { withheld };
  }
  const written = writtenOn(current);
  if (differences(chosen, written).length > 0) {
    const withheld = take(protectWith(current.reviewer, current.call, chosen, written));
    if (withheld) return { withheld };
  }
  const [wrong] = differences(chosen, writtenOn(current));
  if (wrong) return { withheld: whyNot(wrong, chosen, steps) };
  return steps.length > 0 ? joined(steps) : { withheld: 'the code already has these' };
}

/**
 * Tries each switch alone, so that the page offers none that Apply would refuse. To review each edit takes
 * seconds behind a wrapper with many callers; a draft shows at once most of what stands in the way.
 */
export function editingOf(studied: Studied, suggested: Protections, depth: 'draft' | 'review'): Editing {
  const { reviewer, call } = studied;
  const written = writtenOn(studied);
  const { breaker, bulkhead } = planFor(reviewer, call);
  const refusalOf = (name: Switch, value: Protections[Switch]): string | undefined => {
    const chosen = { ...written, [name]: value };
    if (depth === 'draft') {
      const isRemoved = !value && isRemovedInPlace(name, call);
      const fix = isRemoved
        ? removeProtection(reviewer, call, name)
        : protectWith(reviewer, call, chosen, written);
      return new Draft(reviewer.workspace).add(fix);
    }
    const outcome = applySwitches(studied, chosen);
    return 'withheld' in outcome ? outcome.withheld : undefined;
  };
  const added: Protections = {
    timeoutMs: suggested.timeoutMs ?? 1000,
    breaker,
    bulkhead: { limit: bulkhead.limit },
    retries: 2,
    fallback: true,
  };
  const nudged: Protections = {
    timeoutMs: written.timeoutMs && Math.max(1, written.timeoutMs - 1),
    breaker: written.breaker && { ...written.breaker, openMs: written.breaker.openMs + 1000 },
    bulkhead: written.bulkhead && { limit: written.bulkhead.limit + 1 },
    retries: written.retries === 1 ? 2 : 1,
  };
  const locks = SWITCHES.flatMap((name) => {
    const reason = refusalOf(name, written[name] ? undefined : added[name]);
    if (reason === undefined) return [];
    const keepsValue = !!written[name] && name !== 'fallback' && !!refusalOf(name, nudged[name]);
    return [[name, { reason, keepsValue }] as const];
  });
  return { written, locks: Object.fromEntries(locks) };
}

/** A client's own retries are switched off by an option instead. */
function isRemovedInPlace(name: Switch, { attempts }: OutboundCall): boolean {
  return name !== 'retries' || attempts.count <= 1;
}

function writtenOn({ call, path }: Studied): Protections {
  const modelled = protectionsOf({ to: '', ...modelOf(call, path).protections });
  return isUnbounded(call) ? { ...modelled, timeoutMs: undefined } : modelled;
}

function after({ reviewer, call, path }: Studied, { files }: Changes): Studied | undefined {
  const texts = new Map(files.map((change) => [change.file, textAfter(change)]));
  const edited = new Reviewer(overlay(reviewer.workspace, texts), false);
  const place = follower(files)(call.at);
  const before = reviewer.review(call.at.file).inventory?.calls ?? [];
  const calls = edited.review(call.at.file).inventory?.calls ?? [];
  const found =
    calls.find(({ at, dependency }) => placeKey(at) === place && dependency.name === call.dependency.name) ??
    (calls.length === before.length ? calls[before.indexOf(call)] : undefined);
  if (!found) return undefined;
  const same = found.paths.find(({ entry }) => entry?.name === path.entry?.name) ?? found.paths[0];
  return { reviewer: edited, call: found, path: same ?? { steps: [], guards: [] } };
}

function whyNot(name: Switch, chosen: Protections, steps: Changes[]): string {
  const word = SWITCH_NAMES[name].toLowerCase();
  if (!chosen[name]) return `the call would still have a ${word} that is set elsewhere`;
  const note = steps.flatMap(({ notes }) => notes).find((each) => /still has no timeout/.test(each));
  return (name === 'timeoutMs' && note?.replace(/\.$/, '')) || `the call would not get that ${word}`;
}

/** Each step's edits are for the text that the one before left. */
function joined(steps: Changes[]): Changes {
  const files = new Map<string, FileChange>();
  for (const change of steps.flatMap((step) => step.files)) {
    const earlier = files.get(change.file);
    const whole = { start: 0, end: earlier?.before?.length ?? 0, text: textAfter(change) };
    files.set(change.file, earlier ? { ...earlier, edits: [whole] } : change);
  }
  const isOld = ({ before }: FileChange): number => Number(before !== undefined);
  return {
    files: [...files.values()].sort((a, b) => isOld(a) - isOld(b)),
    notes: [...new Set(steps.flatMap(({ notes }) => notes))],
  };
}
