import type { Reviewer } from '../reviewer';
import { checkChanges } from './check/check-changes';
import { Draft, OVERLAPS } from './edits/draft';
import type { Changes, Mended } from './fix';

/** One fix among many. */
export interface Task extends Mended {
  write(draft: Draft): void;
}

export interface Batch {
  changes: Changes;
  /** Why a task was left out. One that only waits for the next pass has no reason. */
  reasons: Map<Task, string>;
  /** Writes the same edits into another draft. */
  replay(draft: Draft): void;
}

/** Writes as many of the tasks as do no harm. They are checked together, and halved only to find a culprit. */
export function harmlessBatch(reviewer: Reviewer, tasks: Task[], prefersRoot = true): Batch {
  const reasons = new Map<Task, string>();
  const avoidsRoot = new Set(prefersRoot ? [] : tasks);

  const writeInto = (draft: Draft, group: Task[]): Task[] =>
    group.filter((task) => {
      draft.prefersRoot = !avoidsRoot.has(task);
      let reason = draft.add(task);
      if (reason !== undefined && reason !== OVERLAPS && draft.prefersRoot) {
        draft.prefersRoot = false;
        reason = draft.add(task);
      }
      if (reason === undefined) reasons.delete(task);
      else reasons.set(task, reason);
      return reason === undefined;
    });
  const attempt = (group: Task[]): { written: Task[]; outcome: ReturnType<typeof checkChanges> } => {
    const draft = new Draft(reviewer.workspace);
    const written = writeInto(draft, group);
    const changes = draft.changes();
    const outcome = changes.files.length > 0 ? checkChanges(reviewer, changes, { mended: written }) : changes;
    return { written, outcome };
  };
  const halves = (group: Task[]): [Task[], Task[]] => {
    const middle = Math.ceil(group.length / 2);
    return [group.slice(0, middle), group.slice(middle)];
  };
  const sift = ({ written, outcome }: ReturnType<typeof attempt>): Task[] => {
    if (!('withheld' in outcome)) return written;
    const [only, other] = written;
    if (!only || other) return halves(written).flatMap((half) => sift(attempt(half)));
    if (avoidsRoot.has(only)) {
      reasons.set(only, outcome.withheld);
      return [];
    }
    avoidsRoot.add(only);
    return sift(attempt([only]));
  };

  let result = attempt(tasks);
  if ('withheld' in result.outcome) result = attempt(sift(result));
  // Fixes that are harmless apart and not together take turns.
  while ('withheld' in result.outcome)
    result = attempt(result.written.length > 1 ? halves(result.written)[0] : []);
  const { outcome: changes, written } = result;
  return { changes, reasons, replay: (draft) => void writeInto(draft, written) };
}
