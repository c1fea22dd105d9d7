import type { OutboundCall } from '../analysis/inventory';
import { sameSpan } from '../analysis/same-span';
import type { Reviewer } from '../reviewer';
import { checkChanges, type Refusal } from './check/check-changes';
import { Draft, OVERLAPS } from './edits/draft';
import type { Changes, Mended } from './fix';

/** One fix among many. */
export interface Task extends Mended {
  call?: OutboundCall;
  write(draft: Draft): void;
}

export interface Batch {
  changes: Changes;
  /** Why a task was left out. One that only waits for the next pass has no reason. */
  reasons: Map<Task, string>;
  /** Those of them that were written, and failed their check. */
  harmful: Set<Task>;
  /** Writes the same edits into another draft. */
  replay(draft: Draft): void;
}

interface Attempt {
  written: Task[];
  outcome: Changes | Refusal;
}

/** Writes as many of the tasks as do no harm. A check reviews much, so they are checked together. */
export function harmlessBatch(reviewer: Reviewer, tasks: Task[], prefersRoot = true): Batch {
  const reasons = new Map<Task, string>();
  const harmful = new Set<Task>();
  const avoidsRoot = new Set(prefersRoot ? [] : tasks);
  const usedRoot = new Set<Task>();

  const writeInto = (draft: Draft, group: Task[]): Task[] =>
    group.filter((task) => {
      Object.assign(draft, { prefersRoot: !avoidsRoot.has(task), usedRoot: false });
      let reason = draft.add(task);
      if (reason !== undefined && reason !== OVERLAPS && draft.usedRoot) {
        Object.assign(draft, { prefersRoot: false, usedRoot: false });
        reason = draft.add(task);
      }
      usedRoot[draft.usedRoot ? 'add' : 'delete'](task);
      if (reason === undefined) reasons.delete(task);
      else reasons.set(task, reason);
      return reason === undefined;
    });
  const attempt = (group: Task[]): Attempt => {
    const draft = new Draft(reviewer.workspace);
    const written = writeInto(
      draft,
      group.filter((task) => !harmful.has(task)),
    );
    const changes = draft.changes();
    const outcome = changes.files.length > 0 ? checkChanges(reviewer, changes, { mended: written }) : changes;
    return { written, outcome };
  };
  /** A task first gives up the root, and then its place. Says whether that changes anything. */
  const blame = (culprits: Task[], reason: string): boolean => {
    const atRoot = culprits.filter((task) => usedRoot.has(task));
    atRoot.forEach((task) => avoidsRoot.add(task));
    for (const task of atRoot.length > 0 ? [] : culprits) {
      harmful.add(task);
      reasons.set(task, reason);
    }
    return culprits.length > 0;
  };
  /** Blames at least one task, by the calls that were harmed or else by halving, unless only their sum does harm. */
  const findCulprit = ({ written, outcome }: Attempt): boolean => {
    if (!('withheld' in outcome)) return false;
    if (written.length === 1) return blame(written, outcome.withheld);
    const blamed = outcome.harms.filter(({ call, reason }) =>
      blame(culpritsOf(call, written, usedRoot), reason),
    );
    return blamed.length > 0 || halves(written).filter((half) => findCulprit(attempt(half))).length > 0;
  };

  let group = tasks;
  for (let result = attempt(group); ; result = attempt(group)) {
    const { outcome, written } = result;
    if (!('withheld' in outcome))
      return { changes: outcome, reasons, harmful, replay: (draft) => void writeInto(draft, written) };
    // Fixes that are harmless apart and not together take turns.
    if (!findCulprit(result)) [group] = halves(written);
  }
}

function halves(group: Task[]): [Task[], Task[]] {
  const middle = Math.ceil(group.length / 2);
  return [group.slice(0, middle), group.slice(middle)];
}

/** The tasks that set a default for a harmed call, or else wrap it, or else are its own. */
function culpritsOf(harmed: OutboundCall, tasks: Task[], usedRoot: Set<Task>): Task[] {
  const libraryCallsOf = ({ wrapper, expression }: OutboundCall): OutboundCall['at'][] =>
    wrapper ? [wrapper.libraryCall, ...wrapper.otherLibraryCalls] : [expression];
  const [sentAt] = libraryCallsOf(harmed);
  const sendsIt = ({ call }: Task): boolean =>
    !!call && libraryCallsOf(call).some((at) => sameSpan(at, sentAt));
  const sharesClient = ({ call }: Task): boolean => sameSpan(call?.clientCreation, harmed.clientCreation);
  const candidates = [
    tasks.filter((task) => usedRoot.has(task) && (sendsIt(task) || sharesClient(task))),
    tasks.filter(
      (task) => (task.rule === 'missing-breaker' || task.rule === 'missing-bulkhead') && sendsIt(task),
    ),
    tasks.filter(({ at }) => sameSpan(at, harmed.at)),
  ];
  return candidates.find((each) => each.length > 0) ?? [];
}
