import type { OutboundCall, Span } from '../analysis/inventory';
import type { Reviewer } from '../reviewer';
import type { Finding } from '../rules/finding';
import type { RuleId } from '../rules/rule-ids';
import type { Position } from '../workspace/workspace';
import { Draft } from './edits/draft';
import { textAfter, withhold, type Changes } from './fix';
import { callOfFinding, fixesFor } from './fixes-for';
import { isIgnored, isSameDependency, lacksIsolation } from './policy/policy-fixes';
import { FULL_POLICY } from './policy/policy-values';
import { protectCall } from './policy/protect';
import { siteOf } from './site';
import { configuredMs } from './timeouts/budget';
import { fixTimeout, fixTimeoutInBulk, isTimeoutRule } from './timeouts/timeout-fixes';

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

interface Task {
  rule: RuleId;
  at: Span;
  write(draft: Draft): void;
}

/** Fixes that overlap wait for the next pass. */
const MAX_PASSES = 5;

/** Fixes the findings of some rules in some files. The workspace is left holding the results as unsaved text. */
export function fixAll(
  reviewer: Reviewer,
  files: string[],
  rules: RuleId[],
  whyUnwritable: (file: string) => string | undefined = () => undefined,
): BulkResult {
  const { workspace } = reviewer;
  const originals = new Map<string, string | undefined>();
  const notes = new Set<string>();
  const total = tasksFor(reviewer, files, rules).length;
  let skipped: Skipped[] = [];

  for (let pass = 1; pass <= MAX_PASSES + 1; pass++) {
    const draft = new Draft(workspace);
    const tasks = tasksFor(reviewer, files, rules);
    const reasons = tasks.map((task) =>
      draft.add({
        write() {
          task.write(draft);
          const reason = draft.filesOfCurrentFix().map(whyUnwritable).find(Boolean);
          if (reason) withhold(reason);
        },
      }),
    );
    const changes = draft.changes();
    skipped = tasks.map(({ rule, at }, index) => ({
      rule,
      file: at.file,
      ...workspace.position(at.file, at.start),
      reason: reasons[index] ?? 'its fix is in place and does not cover every case',
    }));
    if (changes.files.length === 0 || pass > MAX_PASSES) break;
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
    fixed: Math.max(0, total - skipped.length),
    skipped,
    notes: [...notes],
  };
}

function tasksFor(reviewer: Reviewer, files: string[], rules: RuleId[]): Task[] {
  const findings = files
    .flatMap((file) => reviewer.review(file).findings)
    .filter(({ rule }) => rules.includes(rule));
  const isAboutIsolation = ({ rule }: Finding): boolean =>
    rule === 'missing-breaker' || rule === 'missing-bulkhead';
  return [
    ...wrapTasks(reviewer, files, findings.filter(isAboutIsolation)),
    ...findings.filter((finding) => !isAboutIsolation(finding)).map((finding) => taskFor(reviewer, finding)),
  ];
}

function callOf(reviewer: Reviewer, finding: Finding): OutboundCall | undefined {
  const { inventory } = reviewer.review(finding.at.file);
  return inventory && callOfFinding(inventory, finding);
}

function taskFor(reviewer: Reviewer, finding: Finding): Task {
  const { rule, at } = finding;
  const call = callOf(reviewer, finding);
  if (call && isTimeoutRule(rule))
    return { rule, at, write: (draft) => fixTimeoutInBulk(draft, reviewer, rule, call) };
  const [fix] = fixesFor(reviewer, finding);
  return {
    rule,
    at,
    write: (draft) => (fix ?? withhold('it takes a decision that a fix cannot make')).write(draft),
  };
}

/** One for each call to a dependency that is reported, as a finding stands for all those in its file. */
function wrapTasks(reviewer: Reviewer, files: string[], findings: Finding[]): Task[] {
  const reported = findings.flatMap((finding) => {
    const call = callOf(reviewer, finding);
    return call ? { call, rule: finding.rule } : [];
  });
  return files
    .flatMap((file) => reviewer.review(file).inventory?.calls ?? [])
    .filter((call) => lacksIsolation(call) && !call.leftToCallers.dependency)
    .flatMap((call) => {
      const rule = reported.find(
        (each) =>
          each.call.at.file === call.at.file &&
          isSameDependency(each.call, call) &&
          call[each.rule === 'missing-breaker' ? 'breaker' : 'bulkhead'].state === 'absent' &&
          !isIgnored(reviewer, call, each.rule),
      )?.rule;
      return rule
        ? { rule, at: call.at, write: (draft: Draft) => protectCall(draft, reviewer, call, FULL_POLICY) }
        : [];
    });
}

/** The timeout fixes for one file, in one step. With `onlyConfigured`, no value is a default. */
export function fixTimeoutsIn(reviewer: Reviewer, file: string, onlyConfigured: boolean): Changes {
  const draft = new Draft(reviewer.workspace);
  for (const finding of reviewer.review(file).findings) {
    const { rule } = finding;
    const call = callOf(reviewer, finding);
    if (!call || !isTimeoutRule(rule)) continue;
    draft.add({
      write() {
        if (onlyConfigured && configuredMs(draft, siteOf(draft, call)) === undefined)
          withhold('it has no p99');
        fixTimeout(draft, reviewer, rule, call);
        if (draft.filesOfCurrentFix().some((each) => each !== file)) withhold('it changes another file');
      },
    });
  }
  return draft.changes();
}
