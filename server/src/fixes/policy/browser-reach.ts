import { posix } from 'node:path';
import { browserImporterOf } from '../../workspace/browser-imports';
import type { Draft } from '../edits/draft';
import { withhold } from '../fix';

export function refuseBrowserCode(draft: Draft, file: string): void {
  const { workspace } = draft;
  const importer = draft.once(`browser importer ${file}`, () => browserImporterOf(workspace, file));
  if (importer)
    withhold(`its file is shared with the browser, through ${posix.relative(workspace.root, importer)}`);
}
