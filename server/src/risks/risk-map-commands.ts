import type { OutboundCall } from '../analysis/inventory';
import type { StoreClient } from '../analysis/store-client';
import { coverageOf } from '../summary/coverage';
import type { Place } from './risk-map';

/** Beyond this, a command names the folder that holds the files. */
const MOST_FILES = 3;

export function cascadeCommand({ path, line, column }: Place): string {
  return `seawall simulate ${asArgument(`${path}:${line}:${column}`)} --format html > cascade.html`;
}

/** For the first protection that is missing. Nothing where all are there. */
export function fixCommand(subjects: (OutboundCall | StoreClient)[], sites: Place[]): string | undefined {
  const options = optionsFor(subjects);
  const [worst] = subjects;
  if (!options || !worst) return undefined;
  const files = [...new Set(sites.map(({ path }) => path))];
  const paths = files.length > MOST_FILES ? [sharedFolder(files) || '.'] : files;
  const dependency = `--dependency ${quoted(worst.dependency.name)}`;
  return ['seawall fix', ...paths.map(asArgument), ...options, dependency, '--dry-run'].join(' ');
}

function optionsFor(subjects: (OutboundCall | StoreClient)[]): string[] | undefined {
  if (subjects.some((each) => 'pileUp' in each && each.pileUp.state === 'unbounded'))
    return ['--rule unbounded-client'];
  const coverages = subjects.flatMap((each) => ('pileUp' in each ? [] : coverageOf(each)));
  if (coverages.some(({ timeout }) => timeout === 'absent')) return [];
  if (coverages.some(({ breaker }) => breaker === 'absent')) return ['--rule missing-breaker'];
  return coverages.some(({ bulkhead }) => bulkhead === 'absent') ? ['--rule missing-bulkhead'] : undefined;
}

/** The longest path that all of them are, or are within. */
export function sharedFolder(paths: string[]): string {
  const [first = [], ...others] = paths.map((path) => path.split('/'));
  const differs = first.findIndex((segment, index) => others.some((other) => other[index] !== segment));
  return (differs < 0 ? first : first.slice(0, differs)).join('/');
}

function asArgument(path: string): string {
  return quoted(path.startsWith('-') ? `./${path}` : path);
}

/** The reader pastes these into a POSIX shell. */
function quoted(word: string): string {
  return /^[\w./:@-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}
