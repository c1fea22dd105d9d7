import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { textAfter } from '../../../server/src/fixes/fix';
import { fixAll } from '../../../server/src/fixes/fix-all';
import { fixesFor, fixesOnCall, ignoreFixesFor } from '../../../server/src/fixes/fixes-for';
import { workOut } from '../../../server/src/fixes/work-out';
import { TIMEOUT_RULES, type RuleId } from '../../../server/src/rules/all-rules';
import { project } from '../../support/project';
import { compileErrors } from './compile';

export const TIMEOUTS: RuleId[] = [...TIMEOUT_RULES];
export const WRAP: RuleId[] = ['missing-breaker'];
const ROOT_MODULES = path.resolve(__dirname, '../../../node_modules');

/** A project whose imports resolve to real packages. Every way of fixing it checks that it still compiles. */
export function fixable(files: Record<string, string>, modules = ROOT_MODULES) {
  const made = project({ 'package.json': '{\n  "type": "module"\n}\n', ...files });
  const { root, reviewer } = made;
  const { workspace } = reviewer;
  symlinkSync(modules, `${root}/node_modules`, 'junction');
  const name = (file: string) => file.slice(root.length + 1);
  const findings = () => workspace.sourceFiles().flatMap((file) => made.findings(name(file)));
  const rules = () => findings().map(({ rule }) => rule);
  const text = (file = 'a.ts') => readFileSync(`${root}/${file}`, 'utf8');
  const errors = () => compileErrors(root, workspace.sourceFiles());
  const save = (changed: { file: string; after: string }[]) => {
    for (const { file, after } of changed) writeFileSync(file, after);
    for (const { file } of changed) workspace.setUnsaved(file, undefined);
    workspace.changedOnDisk(changed.map(({ file }) => file));
    expect(errors()).toEqual([]);
  };
  const offers = (file: string) => [
    ...made
      .review(file)
      .findings.flatMap((each) => [...fixesFor(reviewer, each), ...ignoreFixesFor(reviewer, each)]),
    ...made.calls(file).flatMap((call) => fixesOnCall(reviewer, call)),
  ];
  const outcome = (title: string, file = 'a.ts') => {
    const fix = offers(file).find((each) => each.title.startsWith(title));
    if (!fix)
      throw new Error(
        `"${title}" is not among: ${offers(file)
          .map((each) => each.title)
          .join('; ')}`,
      );
    return workOut(reviewer, fix);
  };
  const applyChanges = (result: ReturnType<typeof workOut>) => {
    if ('withheld' in result) throw new Error(`Withheld: ${result.withheld}`);
    save(result.files.map((change) => ({ file: change.file, after: textAfter(change) })));
    return result;
  };

  return {
    ...made,
    rules,
    text,
    errors,
    applyChanges,
    /** Applies the first quick-fix with this title. */
    apply: (title: string, file?: string) => applyChanges(outcome(title, file)),
    withheld: (title: string, file?: string) => (outcome(title, file) as { withheld?: string }).withheld,
    /** As `seawall fix` does. It must add no finding, and a second run must change nothing. */
    fix(wanted: RuleId[]) {
      const before = rules();
      expect(before.filter((rule) => wanted.includes(rule))).not.toEqual([]);
      const result = fixAll(reviewer, { files: [...workspace.sourceFiles()], rules: wanted });
      save(result.files);
      expect(rules().filter((rule) => !before.includes(rule))).toEqual([]);
      expect(fixAll(reviewer, { files: [...workspace.sourceFiles()], rules: wanted }).files).toEqual([]);
      return result;
    },
  };
}

/** Fixes every finding of the rules, and gives the project as it is then. */
export function fixed(files: string | Record<string, string>, rules: RuleId[], modules?: string) {
  const made = fixable(typeof files === 'string' ? { 'a.ts': files } : files, modules);
  expect(made.fix(rules).skipped).toEqual([]);
  expect(made.rules().filter((rule) => rules.includes(rule))).toEqual([]);
  return made;
}

/** A line of `-` is only in the text before, and a line of `+` only in the text after. */
export function beforeAndAfter(patch: string) {
  const side = (dropped: string) =>
    patch
      .replace(/^\n/, '')
      .split('\n')
      .filter((line) => !line.startsWith(dropped))
      .map((line) => line.slice(1))
      .join('\n');
  return { before: side('+'), after: side('-') };
}
