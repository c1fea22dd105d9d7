import type { OutboundCall } from '../analysis/inventory';
import { spanKey } from '../analysis/same-span';
import { append, groupBy } from '../collections';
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
    const culpritsOf = culpritFinder(written, usedRoot);
    // Thousands of harmed calls may have the same culprits, and the last reason stands.
    const reasonOf = new Map<Task[], string>();
    for (const { call, reason } of outcome.harms) {
      for (const culprits of culpritsOf(call)) {
        reasonOf.delete(culprits);
        reasonOf.set(culprits, reason);
      }
    }
    const blamed = [...reasonOf].filter(([culprits, reason]) => blame(culprits, reason));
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

/** For a harmed call, the groups of tasks that set a default for it, or else wrap it, or else are its own. */
function culpritFinder(tasks: Task[], usedRoot: Set<Task>): (harmed: OutboundCall) => Task[][] {
  const sendersOf = ({ wrapper, expression }: OutboundCall): string[] =>
    (wrapper ? [wrapper.libraryCall, ...wrapper.otherLibraryCalls] : [expression]).map(spanKey);
  const clientOf = ({ clientCreation }: OutboundCall): string[] =>
    clientCreation ? [`client ${spanKey(clientCreation)}`] : [];
  const defaults = new Map<string, Task[]>();
  const wraps = new Map<string, Task[]>();
  const own = groupBy(tasks, ({ at }) => spanKey(at));
  for (const task of tasks) {
    const { call, rule } = task;
    if (call && usedRoot.has(task))
      for (const key of [...sendersOf(call), ...clientOf(call)]) append(defaults, key, task);
    if (call && (rule === 'missing-breaker' || rule === 'missing-bulkhead'))
      for (const key of sendersOf(call)) append(wraps, key, task);
  }
  const groupsIn = (index: Map<string, Task[]>, keys: string[]): Task[][] =>
    keys.map((key) => index.get(key)).filter((group) => group !== undefined);
  return (harmed) => {
    const sender = sendersOf(harmed).slice(0, 1);
    const candidates = [
      groupsIn(defaults, [...sender, ...clientOf(harmed)]),
      groupsIn(wraps, sender),
      groupsIn(own, [spanKey(harmed.at)]),
    ];
    return candidates.find((groups) => groups.length > 0) ?? [];
  };
}
