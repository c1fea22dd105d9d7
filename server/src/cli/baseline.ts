import { existsSync, readFileSync } from 'node:fs';
import type { Command } from 'commander';
import { append } from '../collections';
import { entriesFor } from '../rules/baseline';
import { isRuleId, RULE_IDS } from '../rules/all-rules';
import { findRoots } from '../open-workspace';
import { counted } from '../rules/wording';
import { BASELINE_NAME, formatBaseline, type BaselineContents } from '../workspace/config/baseline-file';
import { folderOf, inFolder, relativePath } from '../workspace/paths';
import { reviewTargets, type ReviewedFile } from './review-targets';
import { openTargets, shownPath, type ReviewOptions, type Target } from './targets';
import { print } from './terminal';
import { UsageError } from './usage-error';
import { writeAll } from './write-files';

export function addBaselineCommand(program: Command): void {
  program
    .command('baseline')
    .description(`accept today's findings in ${BASELINE_NAME}, so that only new ones are reported`)
    .argument('[path...]', 'files or folders (default: the working directory)')
    .option('--prune', 'only remove the entries whose finding has gone')
    .action(writeBaselines);
}

function writeBaselines(
  paths: string[],
  { prune = false, cache }: ReviewOptions & { prune?: boolean },
): void {
  const targets = openTargets(paths, { cache });
  // Read before the review, so that a change made during it is noticed and not overwritten.
  const existing = new Set(
    targets.flatMap(({ reviewer, file }) => reviewer.workspace.baselineFor(file)?.file ?? []),
  );
  const texts = new Map([...existing].map((file) => [file, readFileSync(file, 'utf8')]));

  const byBaseline = new Map<string, ReviewedFile[]>();
  const pathsOfBaselines = baselinePathsOf(targets);
  for (const reviewed of reviewTargets(targets)) {
    const baseline = pathsOfBaselines.get(reviewed.file) as string;
    if (existing.has(baseline) || !prune) append(byBaseline, baseline, reviewed);
  }
  if (byBaseline.size === 0)
    throw new UsageError(prune ? `there is no ${BASELINE_NAME} to prune` : 'there are no source files here');
  const baselines = [...byBaseline].map(([file, files]) => ({ file, ...contentsOf(file, files, prune) }));
  writeAll(
    baselines.map(({ file, ...contents }) => {
      const before = texts.get(file);
      return { file, before, after: savedLike(before ?? '', formatBaseline(contents)) };
    }),
  );
  print(
    baselines.map(({ file, files }) => {
      const total = [...files.values()].flat().reduce((sum, { count }) => sum + count, 0);
      return `${shownPath(file)} accepts ${counted(total, 'finding')}.`;
    }),
  );
}

/** For each file, the baseline that applies to it or else the one to create. */
function baselinePathsOf(targets: Target[]): Map<string, string> {
  const roots = findRoots();
  return new Map(
    targets.map(({ file, scope, reviewer: { workspace } }) => [
      file,
      workspace.baselineFor(file)?.file ?? inFolder(roots.homeOf(scope, workspace.root), BASELINE_NAME),
    ]),
  );
}

/**
 * Entries for files outside the given paths stay, unless the file has gone. So do those of a failed review, and
 * those of a later release's rules.
 */
function contentsOf(baseline: string, reviewed: ReviewedFile[], prune: boolean): BaselineContents {
  const folder = folderOf(baseline);
  const earlier = reviewed[0]?.workspace.baselineFor(reviewed[0].file);
  const files = new Map([...(earlier?.files ?? [])].filter(([path]) => existsSync(inFolder(folder, path))));
  for (const { workspace, file, findings, accepted, inventory } of reviewed) {
    if (!inventory && ['server', 'unreadable'].includes(workspace.role(file))) continue;
    const path = relativePath(folder, file);
    const unknown = files.get(path)?.filter(({ rule }) => !isRuleId(rule)) ?? [];
    files.set(path, [...unknown, ...entriesFor(prune ? accepted : [...accepted, ...findings], workspace)]);
  }
  // A new rule may fail the build only once its findings have been accepted in every file.
  const known = earlier?.rules ?? RULE_IDS;
  const newer = RULE_IDS.filter((rule) => !known.includes(rule));
  const learnsThem = newer.length > 0 && !prune && coversAll(baseline, reviewed);
  return { rules: learnsThem ? [...known, ...newer] : known, files };
}

function coversAll(baseline: string, reviewed: ReviewedFile[]): boolean {
  const covered = new Set(reviewed.map(({ file }) => file));
  return openTargets([folderOf(baseline)]).every(
    ({ reviewer: { workspace }, file }) =>
      covered.has(file) ||
      workspace.role(file) !== 'server' ||
      workspace.baselineFor(file)?.file !== baseline,
  );
}

/** With the byte-order mark and line endings of the file that it replaces. */
function savedLike(before: string, text: string): string {
  const mark = before.startsWith('\uFEFF') ? '\uFEFF' : '';
  return mark + (before.includes('\r\n') ? text.replaceAll('\n', '\r\n') : text);
}
