import { POLICY_MARKER } from '../../catalog/policies/generated-policy';
import type { Reviewer } from '../../reviewer';
import { relativePath } from '../../workspace/paths';
import { Draft } from '../edits/draft';
import { textAfter } from '../fix';
import type { BulkResult } from '../fix-all';
import { workOut } from '../work-out';
import { policyModuleIn, type PolicyModule } from './policy-module';
import { isUneditedRelease, mendModule } from './released';

/** The modules among these files that have the first release's form. */
export function releasedModulesIn(
  { workspace }: Reviewer,
  files: readonly string[],
): (PolicyModule & { isUnedited: boolean })[] {
  const draft = new Draft(workspace);
  const modules: ReturnType<typeof releasedModulesIn> = [];
  for (const file of files.filter((each) => workspace.text(each)?.includes(POLICY_MARKER))) {
    // A file with a syntax error is none.
    draft.attempt(() => {
      const module = policyModuleIn(draft, file);
      if (module?.isReleased) modules.push({ ...module, isUnedited: isUneditedRelease(draft, module) });
    });
  }
  return modules;
}

export function mendAll(
  reviewer: Reviewer,
  files: readonly string[],
  whyUnwritable: (file: string) => string | undefined,
): BulkResult {
  const result: BulkResult = { files: [], fixed: 0, skipped: [], notes: [] };
  for (const module of releasedModulesIn(reviewer, files)) {
    const withheld = whyUnwritable(module.file);
    const outcome = withheld
      ? { withheld }
      : workOut(reviewer, { write: (draft) => mendModule(draft, module) });
    if ('withheld' in outcome) {
      result.notes.push(
        `Left ${relativePath(reviewer.workspace.root, module.file)} as it is: ${outcome.withheld}.`,
      );
      continue;
    }
    result.fixed++;
    result.files.push(...outcome.files.map((each) => ({ ...each, after: textAfter(each) })));
    result.notes = [...new Set([...result.notes, ...outcome.notes])];
  }
  return result;
}
