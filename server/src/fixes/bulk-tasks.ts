import type { OutboundCall } from '../analysis/inventory';
import { sameSpan } from '../analysis/same-span';
import { groupBy } from '../collections';
import { rootOf } from '../plan/root';
import type { Reviewer } from '../reviewer';
import type { Finding } from '../rules/finding';
import type { RuleId } from '../rules/all-rules';
import { withhold } from './fix';
import { callOfFinding, fixesFor } from './fixes-for';
import type { Task } from './harmless-tasks';
import { isIgnored } from './ignore';
import { lacksIsolation, wrapTask } from './policy/policy-fixes';
import { fixTimeout, isTimeoutRule } from './timeouts/timeout-fixes';

/** The findings that a bulk fix is for. */
export interface Selection {
  files: string[];
  rules: readonly RuleId[];
  /** Absent for all. */
  dependencies?: string[];
}

export function tasksFor(reviewer: Reviewer, selection: Selection): Task[] {
  const findings = selection.files
    .flatMap((file) => reviewer.review(file).findings)
    .filter((finding) => isSelected(reviewer, selection, finding));
  const isAboutIsolation = ({ rule }: Finding): boolean =>
    rule === 'missing-breaker' || rule === 'missing-bulkhead';
  // A shared default goes first, as it also settles the calls that need a value of their own.
  const isAtRoot = (finding: Finding): boolean => {
    const call = callOf(reviewer, finding);
    return call !== undefined && rootOf(reviewer, call) !== undefined;
  };
  const others = findings.filter((finding) => !isAboutIsolation(finding));
  const atRoot = new Set(others.filter(isAtRoot));
  return [
    ...wrapTasks(reviewer, selection.files, findings.filter(isAboutIsolation)),
    ...[...atRoot, ...others.filter((each) => !atRoot.has(each))].map((finding) =>
      taskFor(reviewer, finding),
    ),
  ];
}

export function isSelected(
  reviewer: Reviewer,
  { rules, dependencies }: Omit<Selection, 'files'>,
  finding: Finding,
): boolean {
  if (!rules.includes(finding.rule)) return false;
  return !dependencies || dependenciesOf(reviewer, finding).some((name) => dependencies.includes(name));
}

function dependenciesOf(reviewer: Reviewer, finding: Finding): string[] {
  const { inventory } = reviewer.review(finding.at.file);
  if (!inventory) return [];
  const call = callOfFinding(inventory, finding);
  const calls = call ? [call, ...(call.wrapper ? [] : reviewer.callersOf(call))] : [];
  const guards = [...inventory.breakers, ...inventory.bulkheads, ...inventory.fanOuts, ...inventory.retries];
  return [
    ...calls.map(({ dependency }) => dependency),
    ...inventory.stores.filter(({ at }) => sameSpan(at, finding.at)).map(({ dependency }) => dependency),
    ...guards.filter(({ at }) => sameSpan(at, finding.at)).flatMap((guard) => guard.dependencies),
  ].map(({ name }) => name);
}

export function callOf(reviewer: Reviewer, finding: Finding): OutboundCall | undefined {
  const { inventory } = reviewer.review(finding.at.file);
  return inventory && callOfFinding(inventory, finding);
}

function taskFor(reviewer: Reviewer, finding: Finding): Task {
  const { rule, at } = finding;
  const call = callOf(reviewer, finding);
  if (call && isTimeoutRule(rule))
    return { rule, at, call, write: (draft) => fixTimeout(draft, reviewer, rule, call) };
  const [fix] = fixesFor(reviewer, finding);
  return {
    rule,
    at,
    write(draft) {
      (fix ?? withhold('it takes a decision that a fix cannot make')).write(draft);
      if (fix?.decision) withhold(`${fix.decision}, so "${fix.title}" is only offered in the editor`);
    },
  };
}

/** One for each call to a dependency that is reported, as a finding stands for all those in its file. */
function wrapTasks(reviewer: Reviewer, files: string[], findings: Finding[]): Task[] {
  const reported = findings.flatMap((finding) => {
    const call = callOf(reviewer, finding);
    return call ? { call, rule: finding.rule } : [];
  });
  const keyOf = ({ at, dependency }: OutboundCall): string => `${at.file}\0${dependency.name}`;
  const byDependency = groupBy(reported, ({ call }) => keyOf(call));
  return files
    .flatMap((file) => reviewer.review(file).inventory?.calls ?? [])
    .filter((call) => lacksIsolation(call) && !call.leftToCallers.dependency)
    .flatMap((call) => {
      const rule = byDependency
        .get(keyOf(call))
        ?.find(
          (each) =>
            call[each.rule === 'missing-breaker' ? 'breaker' : 'bulkhead'].state === 'absent' &&
            !isIgnored(reviewer, call, each.rule),
        )?.rule;
      return rule ? wrapTask(reviewer, call, rule) : [];
    });
}
