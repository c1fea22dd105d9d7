import type { Range } from 'vscode-languageserver';
import type { OutboundCall } from '../analysis/inventory';
import { spanKey } from '../analysis/same-span';
import { getOrCreate, uniqueBy } from '../collections';
import { TooSlow, type Fix } from '../fixes/fix';
import { fixesFor, fixesOnCall, ignoreFixesFor } from '../fixes/fixes-for';
import { moduleFixes } from '../fixes/module/module-fixes';
import { workOut, type Outcome } from '../fixes/work-out';
import { hasManyCallers, libraryCallBehind } from '../plan/root';
import type { Reviewer } from '../reviewer';
import type { Finding } from '../rules/finding';
import { findingsAt, timeoutFindingsBehind } from './findings-at';
import type { Session } from './session';

/** Up to this many files, a review of them all is quick enough to run while the cursor moves. */
const MAX_FILES_AT_ONCE = 150;

export interface Offer {
  fix: Fix;
  findings: Finding[];
  /** Checked once for each state of the workspace. With `mayDefer`, absent where that would take long. */
  outcome(mayDefer: boolean): Outcome | undefined;
}

const outcomes = new WeakMap<Reviewer, { revision: number; known: Map<string, Outcome | undefined> }>();

/** The fixes for the findings on a call that the range touches, each once, and then the ways to ignore them. */
export function offersAt(session: Session, uri: string, range: Range): Offer[] {
  const file = session.fileOf(uri) ?? '';
  const reviewer = session.reviewerOf(file);
  const call = session.callAt({ uri, position: range.start });
  const findings = findingsAt(session, file, range);
  const { accepted } = session.review(file);
  const offers = [
    ...findings.flatMap((finding) => fixesFor(reviewer, finding).map((fix) => ({ fix, finding }))),
    ...(call ? fixesInWrapper(session, call) : []),
    ...findings
      .filter((finding) => !accepted.includes(finding))
      .flatMap((finding) => ignoreFixesFor(reviewer, finding).map((fix) => ({ fix, finding }))),
  ];
  const offset = session.documents.get(uri)?.offsetAt(range.start) ?? 0;
  const others = [...(call ? fixesOnCall(reviewer, call) : []), ...moduleFixes(reviewer, file, offset)].map(
    (fix) => ({ fix, finding: undefined }),
  );
  return uniqueBy([...offers, ...others], ({ fix }) => fix.title)
    .sort((one, other) => Number(other.fix.isPreferred ?? false) - Number(one.fix.isPreferred ?? false))
    .map(({ fix, finding }) => ({
      fix,
      findings: offers.filter((each) => each.fix.title === fix.title).map((each) => each.finding),
      outcome(mayDefer) {
        const { at } = finding ?? call ?? {};
        return outcomeOf(reviewer, fix, file, at ? spanKey(at) : `at ${offset}`, mayDefer);
      },
    }));
}

function fixesInWrapper(session: Session, call: OutboundCall): { fix: Fix; finding: Finding }[] {
  return timeoutFindingsBehind(session, call).flatMap((finding) =>
    fixesFor(session.reviewerOf(call.at.file), finding)
      .filter(({ mends }) => mends)
      .map((fix) => ({
        fix: { ...fix, title: `In ${call.wrapper?.name}: ${fix.title}` },
        finding: { ...finding, at: call.at },
      })),
  );
}

function outcomeOf(
  reviewer: Reviewer,
  fix: Fix,
  file: string,
  spot: string,
  mayDefer: boolean,
): Outcome | undefined {
  const { workspace } = reviewer;
  const { revision } = workspace;
  const kept = outcomes.get(reviewer);
  const known = kept?.revision === revision ? kept.known : new Map<string, Outcome | undefined>();
  outcomes.set(reviewer, { revision, known });
  const place = `${file} ${spot}`;
  const isQuick = mayDefer && workspace.sourceFiles().length > MAX_FILES_AT_ONCE;
  // What a full check has found is shown from then on.
  const full = known.get(`${place} false ${fix.title}`);
  if (full) return full;
  const calls = reviewer.review(file).inventory?.calls ?? [];
  if (
    isQuick &&
    !fix.isComment &&
    calls.some((call) => hasManyCallers(libraryCallBehind(reviewer, call) ?? call))
  )
    return undefined;
  return getOrCreate(known, `${place} ${isQuick} ${fix.title}`, () => {
    try {
      return workOut(reviewer, fix, isQuick);
    } catch (error) {
      if (error instanceof TooSlow) return undefined;
      throw error;
    }
  });
}
