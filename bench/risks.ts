import { openWorkspace } from '../server/src/open-workspace';
import { Reviewer } from '../server/src/reviewer';
import { risksOf } from '../server/src/risks/rank';
import { median, ratioOf, type Figure, type Trial } from './measure';

function processorSeconds(work: () => unknown): number {
  const start = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1e6;
}

/** What ranking adds to a review with no cache, the search for shared resources included. */
export function measureRisks({ folder, rounds }: Trial): Figure[] {
  let count = 0;
  const times = Array.from({ length: rounds }, () => {
    const reviewer = new Reviewer(openWorkspace(folder));
    return {
      review: processorSeconds(() => reviewer.workspace.sourceFiles().map((file) => reviewer.review(file))),
      ranking: processorSeconds(() => (count = risksOf(reviewer).length)),
    };
  });
  if (count === 0) throw new Error(`${folder} has no risks, so there is nothing to rank.`);
  const of = (part: 'review' | 'ranking'): number => median(times.map((each) => each[part]));
  return [ratioOf(`ranking ${count} risks / the review before it`, of('ranking'), of('review'), 's', 0.2)];
}
