import { applicationOf, type Service } from '../resources/application';
import type { Reviewer } from '../reviewer';
import { callRisksIn } from './call-risks';
import { hasFaults } from './faults';
import type { Risk, UnrankedRisk } from './risk';
import { storeRisksIn } from './store-risks';
import { Surroundings } from './surroundings';

/** The worst first. `files` narrows it to the calls and clients in them, which are still judged in the whole. */
export function risksOf(
  reviewer: Reviewer,
  files: readonly string[] = reviewer.workspace.sourceFiles(),
): Risk[] {
  // Without a finding there is no risk, and the rest of the project need not be reviewed.
  if (!files.some((file) => hasFaults(reviewer, file))) return [];
  return risksIn(reviewer, files, applicationOf(reviewer), reviewer.workspace.sourceFiles());
}

/** For a small part of a large project. It reviews no further file, so it cannot tell what else shares a pool. */
export function risksSeenIn(reviewer: Reviewer, files: readonly string[]): Risk[] {
  return risksIn(reviewer, files, [], files);
}

function risksIn(
  reviewer: Reviewer,
  files: readonly string[],
  services: Service[],
  known: readonly string[],
): Risk[] {
  const clients = known.flatMap((file) => reviewer.review(file).inventory?.stores ?? []);
  const around = new Surroundings(services, clients);
  return ranked([...callRisksIn(reviewer, around, files), ...storeRisksIn(reviewer, around, files)]);
}

/** Scores compare across projects. Equal ones go by place, so that the order never depends on the order of review. */
export function ranked<Item extends UnrankedRisk>(risks: readonly Item[]): (Item & { rank: number })[] {
  return risks
    .toSorted(
      (first, second) =>
        second.score - first.score ||
        Number(first.fixAt.file > second.fixAt.file) - Number(first.fixAt.file < second.fixAt.file) ||
        first.fixAt.start - second.fixAt.start,
    )
    .map((risk, index) => ({ ...risk, rank: index + 1 }));
}
