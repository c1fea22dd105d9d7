import { FIX_LIMITS } from '../limits';
import { getOrCreate } from '../collections';
import { callsReportedAt } from '../plan/call-index';
import { configuredMs } from '../plan/timeout';
import type { Reviewer } from '../reviewer';
import { TIMEOUT_RULES, type RuleId } from '../rules/all-rules';
import type { Position } from '../workspace/workspace';
import { tasksFor, type Selection } from './bulk-tasks';
import { follower, placeKey } from './check/pairs';
import { textAfter, withhold, type Changes } from './fix';
import { harmlessBatch, type Task } from './harmless-tasks';

export interface Skipped extends Position {
  file: string;
  rule: RuleId;
  reason: string;
}

export interface BulkResult {
  /** Absent `before` means a new file. New files come first. */
  files: { file: string; before: string | undefined; after: string }[];
  fixed: number;
  /** Placed in the text as it is afterwards. */
  skipped: Skipped[];
  notes: string[];
}

/** Fixes the findings of some rules in some files. The workspace is left holding the results as unsaved text. */
export function fixAll(
  reviewer: Reviewer,
  selection: Selection,
  whyUnwritable: (file: string) => string | undefined = () => undefined,
): BulkResult {
  const { workspace } = reviewer;
  const originals = new Map<string, string | undefined>();
  const notes = new Set<string>();
  let total: number | undefined;
  let skipped: Skipped[] = [];
  /** A check is not made again for a fix that has failed it. */
  let refused = new Map<string, string | undefined>();
  const unwritable = new Map<string, string | undefined>();
  const whyNot = (file: string): string | undefined =>
    getOrCreate(unwritable, file, () => whyUnwritable(file));

  for (let pass = 1; pass <= FIX_LIMITS.passes + 1; pass++) {
    const tasks = tasksFor(reviewer, selection).map((task) => keptWithin(task, whyNot));
    total ??= tasks.length;
    const earlier = refused;
    const refusalOf = ({ rule, at }: Task): string | undefined => earlier.get(`${rule} ${placeKey(at)}`);
    const { changes, reasons, harmful } = harmlessBatch(
      reviewer,
      tasks.filter((task) => !refusalOf(task)),
    );
    const follow = follower(changes.files);
    refused = new Map(
      tasks
        .filter((task) => harmful.has(task) || refusalOf(task))
        .map((task) => [`${task.rule} ${follow(task.at)}`, refusalOf(task) ?? reasons.get(task)]),
    );
    skipped = tasks.map((task) => ({
      rule: task.rule,
      file: task.at.file,
      ...workspace.position(task.at.file, task.at.start),
      reason: refusalOf(task) ?? reasons.get(task) ?? 'its fix is in place and does not cover every case',
    }));
    if (changes.files.length === 0 || pass > FIX_LIMITS.passes) break;
    changes.notes.forEach((note) => notes.add(note));
    for (const change of changes.files) {
      if (!originals.has(change.file)) originals.set(change.file, change.before);
      workspace.setUnsaved(change.file, textAfter(change));
    }
  }
  const changed = [...originals].map(([file, before]) => ({
    file,
    before,
    after: workspace.text(file) ?? '',
  }));
  return {
    files: changed.sort(
      (first, second) => Number(first.before !== undefined) - Number(second.before !== undefined),
    ),
    fixed: Math.max(0, (total ?? 0) - skipped.length),
    skipped,
    notes: [...notes],
  };
}

/** The same task, withheld where it would change a file that it may not. */
function keptWithin(task: Task, whyNot: (file: string) => string | undefined): Task {
  return {
    ...task,
    write(draft) {
      task.write(draft);
      const reason = draft.filesOfCurrentFix().map(whyNot).find(Boolean);
      if (reason) withhold(reason);
    },
  };
}

/** The timeout fixes for one file, in one step. With `onlyConfigured`, no value is a default. */
export function fixTimeoutsIn(reviewer: Reviewer, file: string, onlyConfigured: boolean): Changes {
  const { inventory } = reviewer.review(file);
  const isConfigured = ({ at }: Task): boolean =>
    callsReportedAt(inventory, at).some((call) => configuredMs(call) !== undefined);
  const tasks = tasksFor(reviewer, { files: [file], rules: TIMEOUT_RULES })
    .filter((task) => !onlyConfigured || isConfigured(task))
    .map((task) => keptWithin(task, (each) => (each === file ? undefined : 'it changes another file')));
  // A default on a client would reach calls that have no p99, and in other files.
  return harmlessBatch(reviewer, tasks, !onlyConfigured).changes;
}
