import { POLICY_MARKER } from '../../catalog/policies/generated-policy';
import type { Reviewer } from '../../reviewer';
import { relativePath } from '../../workspace/paths';
import { placeIn } from '../check/check-changes';
import { Draft } from '../edits/draft';
import { textAfter, withhold } from '../fix';
import type { BulkResult } from '../fix-all';
import { allCalls } from '../site';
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

/** The mended module no longer downloads a body for its caller, so one that is read late would be cut off. */
export function mendSafely(draft: Draft, reviewer: Reviewer, module: PolicyModule): void {
  mendModule(draft, module);
  const late = allCalls(draft, reviewer).find(
    ({ readsBodyLate, timeout }) =>
      readsBodyLate && timeout.state === 'present' && timeout.setAt?.file === module.file,
  );
  if (late)
    withhold(
      `the call at ${placeIn(draft.workspace, late.at)} awaits other work before it reads its body, and would be cut off; read the body first`,
    );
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
      : workOut(reviewer, { write: (draft) => mendSafely(draft, reviewer, module) });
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
