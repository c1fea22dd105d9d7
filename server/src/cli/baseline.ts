import type { Command } from 'commander';
import writeFileAtomic from 'write-file-atomic';
import { append } from '../analysis/collections';
import { entriesFor } from '../rules/baseline';
import { counted } from '../rules/wording';
import { BASELINE_NAME, formatBaseline, type BaselineEntry } from '../workspace/config/baseline-file';
import { folderOf, inFolder, relativePath } from '../workspace/paths';
import { reviewTargets, type ReviewedFile } from './review-targets';
import { openTargets, shownPath } from './targets';
import { print } from './terminal';
import { UsageError } from './usage-error';

export function addBaselineCommand(program: Command): void {
  program
    .command('baseline')
    .description(`accept today's findings in ${BASELINE_NAME}, so that only new ones are reported`)
    .argument('[path...]', 'files or folders (default: the working directory)')
    .option('--prune', 'only remove the entries whose finding has gone')
    .action(writeBaselines);
}

function writeBaselines(paths: string[], { prune }: { prune?: boolean }): void {
  const byBaseline = new Map<string, ReviewedFile[]>();
  for (const reviewed of reviewTargets(openTargets(paths))) {
    const { workspace, file } = reviewed;
    const existing = workspace.baselineFor(file)?.file;
    if (existing ?? !prune) append(byBaseline, existing ?? inFolder(workspace.root, BASELINE_NAME), reviewed);
  }
  if (byBaseline.size === 0)
    throw new UsageError(prune ? `there is no ${BASELINE_NAME} to prune` : 'there are no source files here');
  byBaseline.forEach((files, baseline) => write(baseline, files, prune === true));
}

/** Entries for files outside the given paths stay, unless the file has gone. So do those of a failed review. */
function write(baseline: string, files: ReviewedFile[], prune: boolean): void {
  const folder = folderOf(baseline);
  const entries = new Map<string, BaselineEntry[]>();
  for (const { workspace, file } of files.slice(0, 1)) {
    workspace.baselineFor(file)?.files.forEach((kept, path) => {
      if (workspace.text(inFolder(folder, path)) !== undefined) entries.set(path, kept);
    });
  }
  for (const { workspace, file, findings, accepted, inventory } of files) {
    if (!inventory && workspace.role(file) === 'server') continue;
    entries.set(
      relativePath(folder, file),
      entriesFor(prune ? accepted : [...accepted, ...findings], workspace.text(file) ?? ''),
    );
  }
  writeFileAtomic.sync(baseline, formatBaseline(entries));
  const total = [...entries.values()].flat().reduce((sum, { count }) => sum + count, 0);
  print([`${shownPath(baseline)} accepts ${counted(total, 'finding')}.`]);
}
