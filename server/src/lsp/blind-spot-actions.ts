import {
  CodeActionKind,
  LSPErrorCodes,
  ResponseError,
  type CodeAction,
  type Range,
  type WorkspaceEdit,
} from 'vscode-languageserver';
import type { BlindSpot } from '../analysis/inventory';
import { withClient, withLocalModule } from '../fixes/declare-module';
import { CONFIG_NAME } from '../workspace/config/configs';
import { folderOf, inFolder, isWithin } from '../workspace/paths';
import { smallestChange, toWorkspaceEdit } from './fix-edits';
import { isBefore } from './positions';
import type { Session } from './session';

/** What it takes to write the declaration when the action is chosen. */
export interface Declaring {
  declares: string;
  as: 'client' | 'local';
  file: string;
}

const BROKEN_CONFIGURATION = `${CONFIG_NAME} has a mistake that must be mended first`;

/** The innermost blind spot that has a site in the range. */
export function blindSpotIn(session: Session, file: string, range: Range): BlindSpot | undefined {
  return session.review(file).inventory?.blindSpots.findLast(
    ({ limit, sites }) =>
      !limit &&
      sites.some((site) => {
        const { start, end } = session.rangeOf(site);
        return !isBefore(end, range.start) && !isBefore(range.end, start);
      }),
  );
}

/** Finding every member that is called takes a review of all files, so with `defers` that waits for the choice. */
export async function blindSpotActions(
  session: Session,
  file: string,
  range: Range,
  { defers, showsDisabled }: { defers: boolean; showsDisabled: boolean },
): Promise<CodeAction[]> {
  const module = blindSpotIn(session, file, range)?.module;
  if (module === undefined) return [];
  const isBroken = session.reviewerOf(file).workspace.configFor(file).problems.length > 0;
  if (isBroken && !showsDisabled) return [];
  const titles = {
    client: `Declare ${module} as a client in ${CONFIG_NAME}`,
    local: `Declare ${module} as local in ${CONFIG_NAME}`,
  };
  const actions = (['client', 'local'] as const).map(async (as): Promise<CodeAction> => {
    const action = { title: titles[as], kind: CodeActionKind.QuickFix };
    const data: Declaring = { declares: module, as, file };
    if (isBroken) return { ...action, disabled: { reason: `${BROKEN_CONFIGURATION}.` } };
    return defers ? { ...action, data } : { ...action, edit: await declarationEdit(session, data) };
  });
  return Promise.all(actions);
}

export function declarationEdit(session: Session, { declares, as, file }: Declaring): Promise<WorkspaceEdit> {
  const { workspace } = session.reviewerOf(file);
  const found = workspace.configFor(file);
  if (found.problems.length > 0)
    throw new ResponseError(LSPErrorCodes.RequestFailed, `Not applied: ${BROKEN_CONFIGURATION}.`);
  // A new file above the opened folder would be out of the user's sight.
  const opened = session.folderAround(file);
  const home = opened !== undefined && isWithin(found.folder, opened) ? opened : found.folder;
  const target = found.file ?? inFolder(home, CONFIG_NAME);
  const before = workspace.text(target);
  const membersCalled = (): string[] => {
    const calls = workspace
      .sourceFiles()
      .filter((each) => isWithin(folderOf(target), each) && workspace.configFor(each).file === found.file)
      .flatMap((each) => session.review(each).inventory?.blindSpots ?? [])
      .concat(session.review(file).inventory?.blindSpots ?? [])
      .flatMap(({ module, calls }) => (module === declares ? calls : []));
    if (calls.length === 0)
      throw new ResponseError(LSPErrorCodes.RequestFailed, 'Not applied: the code has changed.');
    return [...new Set(calls)].sort();
  };
  const after =
    as === 'local'
      ? withLocalModule(before ?? '', declares)
      : withClient(before ?? '', found.config, declares, membersCalled());
  return toWorkspaceEdit(session, { files: [smallestChange({ file: target, before, after })], notes: [] });
}
