import { posix } from 'node:path';
import { nameOf, ownerOf } from '../../analysis/syntax/nodes';
import type { Option } from '../edits/options';
import { quoted } from '../edits/style';
import { requirePlainClient } from './plain-client';
import type { Read } from './read';
import { inputsOf } from './request-inputs';

/** The key holds all that goes into the request, so that one user never gets another's answer. */
export function lastGood(read: Read): Option {
  const { draft, project, site } = read;
  requirePlainClient(project, site);
  const inputs = inputsOf(site);
  draft.note(
    `While ${site.call.dependency.name} is failing, this call gives its last answer for the same inputs, however old. Keep "lastGood" in step with the request.`,
  );
  return { name: 'lastGood', value: `[${[labelOf(read), ...inputs].join(', ')}]` };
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
