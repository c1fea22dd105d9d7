import { spawnSync } from 'node:child_process';
import { normalisePath } from '../workspace/paths';
import { causeOf, UsageError } from './usage-error';

/** A file, a link or a submodule of a commit. */
export interface TreeEntry {
  kind: 'file' | 'link' | 'submodule';
  id: string;
  path: string;
}

interface Answer {
  isOk: boolean;
  output: Buffer;
  complaint: string;
}

/** Only commands that read objects are run. They start no hook or filter, and may fetch nothing that is missing. */
function git(folder: string, args: string[], input?: string): Answer {
  const { status, stdout, stderr, error } = spawnSync('git', ['-C', folder, ...args], {
    input,
    maxBuffer: Infinity,
    env: {
      ...process.env,
      GIT_ALLOW_PROTOCOL: '',
      GIT_NO_LAZY_FETCH: '1',
      GIT_OPTIONAL_LOCKS: '0',
      LC_ALL: 'C',
    },
  });
  if (error && status === null)
    throw new UsageError(`--since needs git, which could not be run: ${causeOf(error)}`);
  return {
    isOk: status === 0,
    output: stdout,
    complaint: stderr
      .toString()
      .trim()
      .replace(/^fatal: /, ''),
  };
}

function lineOf({ isOk, output }: Answer): string | undefined {
  return isOk ? output.toString().replace(/\r?\n$/, '') : undefined;
}

export function repositoryAround(folder: string): string {
  const answer = git(folder, ['rev-parse', '--show-toplevel']);
  const top = lineOf(answer);
  if (top) return normalisePath(top);
  throw new UsageError(
    answer.complaint.startsWith('not a git repository')
      ? `--since needs a git repository, and ${folder} is not in one`
      : `git cannot read the repository of ${folder}: ${answer.complaint}`,
  );
}

export function commitNamed(repository: string, ref: string): string | undefined {
  // No ref starts with a dash, and git would take it for an option.
  if (ref === '' || /^[-^]/.test(ref)) return undefined;
  const resolve = (name: string): string | undefined =>
    lineOf(git(repository, ['rev-parse', '--verify', '--quiet', '--end-of-options', name]));
  const id = resolve(ref);
  return id && resolve(`${id}^{commit}`);
}

/** Where the checked-out branch left the ref, so that what others have merged since is not counted as its work. */
export function forkPointOf(repository: string, ref: string): string {
  const commit = commitNamed(repository, ref);
  const fork = commit && lineOf(git(repository, ['merge-base', commit, 'HEAD']));
  if (fork) return fork;
  const problem = commit
    ? `"${ref}" and HEAD share no history`
    : `no commit, branch or tag is named "${ref}"`;
  if (!commit && commitNamed(repository, `origin/${ref}`))
    throw new UsageError(`${problem}. Did you mean "origin/${ref}"?`);
  if (lineOf(git(repository, ['rev-parse', '--is-shallow-repository'])) !== 'true')
    throw new UsageError(problem);
  throw new UsageError(
    `${problem} in this shallow clone. Fetch the history first, as "fetch-depth: 0" does in actions/checkout`,
  );
}

const KINDS: Record<string, TreeEntry['kind']> = { '120000': 'link', '160000': 'submodule' };

export function entriesOf(repository: string, commit: string): TreeEntry[] {
  const { isOk, output, complaint } = git(repository, ['ls-tree', '-r', '-z', '--full-tree', commit]);
  if (!isOk) throw unreadable(commit, complaint);
  return [...output.toString().matchAll(/(\d+) \w+ (\w+)\t([^\0]+)\0/g)].map(
    ([, mode = '', id = '', path = '']) => ({
      kind: KINDS[mode] ?? 'file',
      id,
      path,
    }),
  );
}

/** In the order of the entries. */
export function contentsOf(repository: string, commit: string, entries: TreeEntry[]): Buffer[] {
  const ids = entries.map(({ id }) => `${id}\n`).join('');
  const { isOk, output, complaint } = git(repository, ['cat-file', '--batch=%(objectsize)'], ids);
  if (!isOk) throw unreadable(commit, complaint);
  let end = -1;
  return entries.map(({ path }) => {
    const start = output.indexOf('\n', end + 1) + 1;
    end = start + Number(output.toString('latin1', end + 1, start));
    if (Number.isNaN(end)) throw unreadable(commit, `${path} is missing`);
    return output.subarray(start, end);
  });
}

function unreadable(commit: string, complaint: string): UsageError {
  return new UsageError(
    `the files of commit ${commit.slice(0, 10)} are not all in this clone, and Seawall fetches nothing (${complaint.split('\n').at(-1)}). Clone without --filter`,
  );
}
