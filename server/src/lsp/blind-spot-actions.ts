import { CodeActionKind, type Range } from 'vscode-languageserver';
import type { BlindSpot } from '../analysis/inventory';
import { withClient, withLocalModule } from '../fixes/declare-module';
import type { Outcome } from '../fixes/work-out';
import { CONFIG_NAME } from '../workspace/config/configs';
import { folderOf, inFolder, isWithin } from '../workspace/paths';
import type { Choice } from './choice';
import { smallestChange } from './fix-edits';
import { isBefore } from './positions';
import type { Session } from './session';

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

export function blindSpotChoices(session: Session, file: string, range: Range): Choice[] {
  const module = blindSpotIn(session, file, range)?.module;
  if (module === undefined) return [];
  const isBroken = session.reviewerOf(file).workspace.configFor(file).problems.length > 0;
  const titles = {
    client: `Declare ${module} as a client in ${CONFIG_NAME}`,
    local: `Declare ${module} as local in ${CONFIG_NAME}`,
  };
  return (['client', 'local'] as const).map((as) => ({
    title: titles[as],
    kind: CodeActionKind.QuickFix,
    isCertain: true,
    outcome(mayDefer) {
      if (isBroken) return { withheld: BROKEN_CONFIGURATION };
      // Finding every member that is called takes a review of all files.
      return mayDefer ? undefined : declaration(session, file, module, as);
    },
  }));
}

function declaration(session: Session, file: string, declares: string, as: 'client' | 'local'): Outcome {
  const { workspace } = session.reviewerOf(file);
  const found = workspace.configFor(file);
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
    return [...new Set(calls)].sort();
  };
  const after =
    as === 'local'
      ? withLocalModule(before ?? '', declares)
      : withClient(before ?? '', found.config, declares, membersCalled());
  return { files: [smallestChange({ file: target, before, after })], notes: [] };
}
