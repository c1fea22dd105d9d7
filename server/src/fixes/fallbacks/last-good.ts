import { posix } from 'node:path';
import { nameOf, ownerOf } from '../../syntax/nodes';
import { POLICY_MARKER } from '../../catalog/policies/generated-policy';
import type { Option } from '../edits/options';
import { quoted } from '../edits/style';
import { withhold } from '../fix';
import { filesHolding } from '../module/policy-module';
import { projectFolderOf } from '../policy/module-home';
import { carriesCredentials } from './credentials';
import { requirePlainClient } from './plain-client';
import type { Read } from './read';
import { inputsOf } from './request-inputs';

/** The key holds all that goes into the request, so that one user never gets another's answer. */
export function lastGood(read: Read): Option {
  const { draft, project, site } = read;
  requirePlainClient(project, site);
  const inputs = inputsOf(site);
  if (site.entry.result !== 'fetch-response') requireCopies(read);
  draft.note(
    `While ${site.call.dependency.name} is failing, this call gives its last answer for the same inputs, however old. Keep "lastGood" in step with the request.`,
  );
  if (carriesCredentials(read))
    draft.note('A caller whose access ends during a failure can still see their own last answer.');
  return { name: 'lastGood', value: `[${[labelOf(read), ...inputs].join(', ')}]` };
}

/** The first release's module copies a fetch `Response`, and hands out any other result itself. */
function requireCopies({ draft: { workspace }, site }: Read): void {
  const sharesResults = filesHolding(workspace, POLICY_MARKER, projectFolderOf(workspace, site.file)).some(
    (file) => /copy: \(\) => result\b/.test(workspace.text(file) ?? ''),
  );
  if (sharesResults)
    withhold('the policy module would give every caller the same object; use "Mend this module" on it first');
}

/** A policy's calls share one store, and two of them may differ only in their client or a constant header. */
function labelOf({ draft, site: { file }, result }: Read): string {
  const { workspace } = draft;
  const folder = workspace.packageOf(file)?.folder ?? workspace.root;
  const stem = [posix.relative(folder, file), nameOf(ownerOf(result))].filter(Boolean).join(' ');
  for (let count = 1; ; count++) {
    const label = quoted(count === 1 ? stem : `${stem} ${count}`, draft.styleOf(file).quote);
    const isFree = !result.getSourceFile().text.includes(label.slice(1, -1));
    if (isFree && draft.once(`last good ${label}`, () => result.pos) === result.pos) return label;
  }
}
