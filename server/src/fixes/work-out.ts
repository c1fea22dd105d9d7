import type { Reviewer } from '../reviewer';
import { checkChanges } from './check/check-changes';
import { Draft } from './edits/draft';
import type { Changes, Fix } from './fix';

export type Outcome = Changes | { withheld: string };

/** The checked edits of one fix, or the reason why it has none. With `isQuick` it may throw `TooSlow`. */
export function workOut(reviewer: Reviewer, fix: Omit<Fix, 'title'>, isQuick = false): Outcome {
  const attempt = (prefersRoot: boolean): { outcome: Outcome; usedRoot: boolean } => {
    const draft = new Draft(reviewer.workspace, isQuick);
    draft.prefersRoot = prefersRoot;
    const withheld = draft.add(fix);
    const changes = draft.changes();
    if (withheld !== undefined || changes.files.length === 0)
      return { outcome: { withheld: withheld ?? 'the code already has it' }, usedRoot: false };
    const intent = {
      mended: fix.mends ? [fix.mends] : [],
      chosenFor: fix.chosenFor,
      removes: fix.removes,
      isQuick,
    };
    const outcome = fix.isComment ? changes : checkChanges(reviewer, changes, intent);
    return {
      outcome: 'withheld' in outcome ? { withheld: outcome.withheld } : outcome,
      usedRoot: draft.usedRoot,
    };
  };
  const { outcome, usedRoot } = attempt(true);
  return 'withheld' in outcome && usedRoot ? attempt(false).outcome : outcome;
}
