import { InvalidArgumentError, Option, type Command } from 'commander';
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { closest } from 'fastest-levenshtein';
import { append, groupBy } from '../collections';
import type { Dependency, FileInventory } from '../analysis/inventory';
import { isSelected } from '../fixes/bulk-tasks';
import { fixAll, type BulkResult } from '../fixes/fix-all';
import { fixesFor } from '../fixes/fixes-for';
import { formattedResult } from '../fixes/formatting/formatted-result';
import { mendAll, releasedModulesIn } from '../fixes/module/mend-all';
import type { Reviewer } from '../reviewer';
import { isRuleId, TIMEOUT_RULES, type RuleId } from '../rules/all-rules';
import { counted } from '../rules/wording';
import { pendingWrite, whyUnwritable } from './fix-files';
import { reviewTargets } from './review-targets';
import { openTargets, shownPath, type ReviewOptions } from './targets';
import { plain, printText } from './terminal';
import { UsageError } from './usage-error';
import { writeAll, type PendingWrite } from './write-files';

interface FixOptions extends ReviewOptions {
  rule?: readonly RuleId[];
  dependency?: string[];
  mendPolicy?: boolean;
  dryRun?: boolean;
}

export function addFixCommand(program: Command): void {
  program
    .command('fix')
    .description('add the missing timeouts, or apply the fixes of other rules')
    .argument('[path...]', 'files or folders (default: the working directory)')
    .option(
      '--rule <rule>',
      'fix this rule; may be repeated. missing-breaker wraps calls in the full policy',
      addRule,
    )
    .option(
      '--dependency <name>',
      'fix only the calls to this dependency, as `seawall calls` names it; may be repeated',
      (name: string, names: string[] = []) => [...names, name],
    )
    .addOption(
      new Option(
        '--mend-policy',
        'mend the faults of a policy module from the first release, and fix nothing else',
      ).conflicts(['rule', 'dependency']),
    )
    .option('--dry-run', 'print a unified diff and change nothing')
    .option('--no-baseline', 'also fix the findings that the baseline accepts')
    .action(fix);
}

function addRule(rule: string, rules: RuleId[] = []): RuleId[] {
  if (!isRuleId(rule)) throw new InvalidArgumentError('There is no such rule.');
  return [...rules, rule];
}

async function fix(
  paths: string[],
  { rule: rules = TIMEOUT_RULES, dependency, mendPolicy, dryRun = false, ...options }: FixOptions,
): Promise<void> {
  const targets = openTargets(paths, options);
  const reviews = reviewTargets(targets);
  const dependencies = dependency?.flatMap((name) => dependenciesNamed(name, reviews));
  const accepted = targets.flatMap(({ reviewer, file }) =>
    reviewer
      .review(file)
      .accepted.filter((finding) => isSelected(reviewer, { rules, dependencies }, finding)),
  );
  const otherFixes = rules === TIMEOUT_RULES && !mendPolicy ? otherRulesLines(targets, dependencies) : [];
  const byProject = new Map<Reviewer, string[]>();
  for (const { reviewer, file } of targets) append(byProject, reviewer, file);
  const results = await Promise.all(
    [...byProject].map(([reviewer, files]) =>
      formattedResult(
        reviewer.workspace,
        mendPolicy
          ? mendAll(reviewer, files, whyUnwritable)
          : fixAll(reviewer, { files, rules, dependencies }, whyUnwritable),
      ),
    ),
  );

  // Every file is checked before any is written.
  const writes = results.flatMap(({ files }) => files).map(pendingWrite);
  if (dryRun) printText(writes.map(diffOf).join(''));
  else writeAll(writes);
  // A dry run keeps standard output for the diff, so that it can be piped to `git apply`.
  const lines = report(results, writes, dryRun).map(plain);
  const mendable = mendPolicy
    ? []
    : [...byProject].flatMap(([reviewer, files]) => releasedModulesIn(reviewer, files));
  for (const { file } of mendable.filter(({ isUnedited }) => isUnedited))
    lines.push(plain(`${shownPath(file)} has faults that \`seawall fix --mend-policy\` mends in place.`));
  lines.push(...otherFixes);
  if (accepted.length > 0 && !mendPolicy)
    lines.push(`The baseline accepts ${accepted.length} more, which --no-baseline also fixes.`);
  (dryRun ? process.stderr : process.stdout).write(`${lines.join('\n')}\n`);
}

/** The faults that have a fix which is made only when asked for. Wrapping calls in a policy is a choice, and no fault. */
function otherRulesLines(
  targets: { reviewer: Reviewer; file: string }[],
  dependencies: string[] | undefined,
): string[] {
  const leftOut: readonly RuleId[] = [...TIMEOUT_RULES, 'missing-breaker', 'missing-bulkhead'];
  const fixable = targets.flatMap(({ reviewer, file }) =>
    reviewer.review(file).findings.filter(
      (finding) =>
        !leftOut.includes(finding.rule) &&
        isSelected(reviewer, { rules: [finding.rule], dependencies }, finding) &&
        fixesFor(reviewer, finding)
          .slice(0, 1)
          .some(({ decision }) => !decision),
    ),
  );
  return [...groupBy(fixable, ({ rule }) => rule)].map(
    ([rule, { length }]) => `\`seawall fix --rule ${rule}\` can fix up to ${length} more.`,
  );
}

/** By name, or by the expression that holds the address. A misspelt name would look like nothing to fix. */
function dependenciesNamed(asked: string, reviews: { inventory?: FileInventory }[]): string[] {
  const all = reviews.flatMap(({ inventory }): { dependency: Dependency }[] =>
    inventory ? [...inventory.calls, ...inventory.stores] : [],
  );
  const known = all.map(({ dependency }) => dependency.name);
  if (known.includes(asked)) return [asked];
  const named = known.filter((_, index) => all[index]?.dependency.expression === asked);
  if (named.length > 0) return named;
  const hint =
    known.length > 0
      ? ` The nearest is "${closest(asked, known)}", and \`seawall calls\` lists them all.`
      : '';
  throw new UsageError(`no call in these files goes to "${asked}".${hint}`);
}

function diffOf({ file, before, after }: PendingWrite): string {
  const path = shownPath(file);
  const oldPath = before === undefined ? '/dev/null' : `a/${path}`;
  const options = { context: 3, headerOptions: FILE_HEADERS_ONLY };
  return createTwoFilesPatch(oldPath, `b/${path}`, before ?? '', after, undefined, undefined, options);
}

function report(results: BulkResult[], writes: PendingWrite[], dryRun: boolean): string[] {
  const skipped = results.flatMap((result) => result.skipped);
  const fixed = results.reduce((sum, result) => sum + result.fixed, 0);
  const summary = `${dryRun ? 'Would make' : 'Made'} ${counted(fixed, 'fix', 'fixes')} in ${counted(writes.length, 'file')}`;
  return [
    ...(dryRun
      ? []
      : writes.map(
          ({ file, before }) => `${before === undefined ? 'created' : 'changed'} ${shownPath(file)}`,
        )),
    ...skipped.map(
      ({ file, line, column, rule, reason }) =>
        `skipped ${shownPath(file)}:${line}:${column} ${rule}: ${reason}`,
    ),
    `${summary}${skipped.length > 0 ? `; skipped ${skipped.length}` : ''}.`,
    ...results.flatMap(({ notes }) => notes),
  ];
}
