import { Reviewer } from '../server/src/reviewer';
import { openWorkspace } from '../server/src/open-workspace';
import { corpusFolder } from './corpus';
import labels from './labels.json';
import { shareOf, type Figure } from './measure';

const SAYS_UNBOUNDED = ['missing-timeout', 'ineffective-timeout'];
const SHOULD_BE_QUIET = ['bounded', 'look-alike', 'browser'];

interface Site {
  name: string;
  label: string;
  isReported: boolean;
}

/** Whether the call that ends its callee on this line has a finding. One in a wrapper beneath it does not count. */
function isReported(reviewer: Reviewer, place: string): boolean {
  const [, path, line] = /^(.+):(\d+)$/.exec(place) ?? [];
  const { workspace } = reviewer;
  const file = `${workspace.root}/${path}`;
  if (workspace.text(file) === undefined) throw new Error(`${file} is missing.`);
  return reviewer
    .review(file)
    .findings.some(
      ({ rule, at }) =>
        SAYS_UNBOUNDED.includes(rule) && workspace.position(file, at.end).line === Number(line),
    );
}

/** Scores the timeout findings against labels.json, and prints each site that they get wrong. */
export function measureAccuracy(): Figure[] {
  const sites = Object.entries(labels).flatMap(([name, places]) => {
    const reviewer = new Reviewer(openWorkspace(corpusFolder(name)));
    return Object.entries(places).map(([place, label]): Site => ({
      name: `${name} ${place}`,
      label,
      isReported: isReported(reviewer, place),
    }));
  });
  const unbounded = sites.filter(({ label }) => label === 'unbounded');
  const quiet = sites.filter(({ label }) => SHOULD_BE_QUIET.includes(label));
  const missed = unbounded.filter((site) => !site.isReported);
  const alarms = quiet.filter((site) => site.isReported);
  missed.forEach(({ name }) => console.log(`  missed: ${name}`));
  alarms.forEach(({ name, label }) => console.log(`  false alarm (${label}): ${name}`));
  const found = unbounded.length - missed.length;
  return [
    shareOf('recall', found, unbounded.length, { atLeast: 0.9 }),
    shareOf('precision', found, found + alarms.length),
    shareOf('false alarms', alarms.length, quiet.length, { atMost: 0.0133 }),
  ];
}
