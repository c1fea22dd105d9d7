import { execFileSync } from 'node:child_process';
import { readFileSync, statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { withCopyOf } from '../../server/src/cli/commit-copy';
import { forkPointOf, repositoryAround } from '../../server/src/cli/git';
import type { ReportedRisk } from '../../server/src/cli/risk-report';
import { risksAsMarkdown } from '../../server/src/cli/risks-markdown';
import { app, MANIFEST, route } from '../risks/support';
import { seawall } from '../support/cli';
import { project, type Files } from '../support/project';

const call = (name: string) => `export const ${name} = () => fetch('https://${name}.example.com/x');\n`;
const routes = (...names: string[]) =>
  app(`import { tax } from './tax';`, ...names.map((name) => route(`/${name}`, 'await tax()')));
const FILES = {
  'package.json': MANIFEST,
  'tax.ts': call('tax'),
  'old.ts': call('old'),
  'app.ts': routes('cart'),
};

function repository(files: Files) {
  const made = project(files);
  const settings = ['user.name=test', 'user.email=test@example.com', 'commit.gpgsign=false'].flatMap(
    (each) => ['-c', each],
  );
  const git = (...args: string[]) =>
    execFileSync('git', [...settings, ...args], { cwd: made.root, encoding: 'utf8', stdio: 'pipe' }).trim();
  const commit = () => {
    git('add', '-A');
    git('commit', '--allow-empty', '-m', 'work');
    return git('rev-parse', 'HEAD');
  };
  git('init', '-b', 'main');
  return { ...made, git, commit, first: commit() };
}

test('risks gives the worst first, and check ends with the top three', () => {
  const { root } = project({ ...FILES, 'more.ts': call('a') + call('b') });
  const { stdout, status } = seawall(root, 'risks', '--format', 'json', '--top', '1');
  expect(JSON.parse(stdout)).toMatchObject({
    version: 1,
    total: 4,
    risks: [
      {
        rank: 1,
        dependency: 'tax.example.com',
        file: 'tax.ts',
        line: 1,
        calls: [{ file: 'tax.ts', line: 1 }],
        entryPoints: ['GET /cart'],
      },
    ],
  });
  expect(status).toBe(0);
  expect(seawall(root, 'check').stdout).toMatch(
    /Top 3 risks of 4.*\n1\. When tax.example.com is slow.*\n +tax.ts:1 .*\n2\. .*\n.*\n3\. .*\n.*\n$/,
  );
  expect(seawall(root, 'risks', '--top', '0')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('whole number'),
  });
});

test('--since sees committed, staged and untracked work, ignores what main did meanwhile, and changes nothing', () => {
  const { root, git, commit, write } = repository(FILES);
  write('later.ts', call('later'));
  commit();
  git('checkout', '-b', 'work', 'HEAD~');
  git('rm', 'old.ts');
  commit();
  write('app.ts', routes('cart', 'pay'));
  git('add', 'app.ts');
  write('fresh.ts', call('fresh'));
  const state = () => [
    git('--no-optional-locks', 'status', '--short'),
    readFileSync(`${root}/.git/index`),
    statSync(`${root}/.git/index`).mtimeMs,
  ];
  const before = state();

  expect(JSON.parse(seawall(root, 'risks', '--since', 'main', '--format', 'json').stdout)).toMatchObject({
    risks: [
      { change: 'worsened', dependency: 'tax.example.com', changes: ['It is newly reached from GET /pay.'] },
      { change: 'added', dependency: 'fresh.example.com' },
    ],
    removed: [{ dependency: 'old.example.com', file: 'old.ts' }],
  });
  expect(seawall(root, 'risks', '--since', 'main', '--format', 'markdown').stdout).toMatch(
    /1 added, 1 worsened, 1 removed[^]*### Added[^]*fresh[^]*### Worsened[^]*tax[^]*### Removed[^]*old\.ts:1/,
  );
  expect(state()).toEqual(before);
});

test('--since lists a risk that is smaller and still there as improved', () => {
  const timed = (ms: number) =>
    FILES['tax.ts'].replace(/(fetch\([^)]*)\)/, `$1, { signal: AbortSignal.timeout(${ms}) })`);
  const { root, write } = repository(FILES);
  write('tax.ts', timed(240_000));
  expect(JSON.parse(seawall(root, 'risks', '--since', 'main', '--format', 'json').stdout)).toMatchObject({
    risks: [],
    improved: [{ change: 'improved', dependency: 'tax.example.com' }],
    removed: [],
  });
  expect(seawall(root, 'risks', '--since', 'main').stdout).toMatch(/Improved[^]*for 4 min[^]*: 1 improved\./);
});

test('a wrong ref, a shallow clone and no repository each get their cause', () => {
  const { root, git, commit, first } = repository(FILES);
  commit();
  for (const ref of ['nothing', '--all', '', 'HEAD:tax.ts'])
    expect(() => forkPointOf(root, ref)).toThrow(`no commit, branch or tag is named "${ref}"`);
  const shallow = `${project({}).root}/clone`;
  git('clone', '--depth', '1', `file://${root}`, shallow);
  expect(() => forkPointOf(shallow, first)).toThrow(/shallow clone.*fetch-depth: 0/);
  git('update-ref', 'refs/remotes/origin/trunk', first);
  expect(() => forkPointOf(root, 'trunk')).toThrow('Did you mean "origin/trunk"?');
  expect(() => repositoryAround(project({}).root)).toThrow('needs a git repository');
});

test("a commit's copy has its bytes, and is removed afterwards", () => {
  const text = '\uFEFF// é\r\n';
  const { root, first } = repository({ 'a b/ü.ts': text, 'empty.ts': '', 'z.ts': 'z' });
  const copy = withCopyOf(root, first, (folder) => {
    expect(['a b/ü.ts', 'empty.ts', 'z.ts'].map((name) => readFileSync(`${folder}/${name}`, 'utf8'))).toEqual(
      [text, '', 'z'],
    );
    return folder;
  });
  expect(statSync(copy, { throwIfNoEntry: false })).toBeUndefined();
});

test('names stay text in Markdown', () => {
  const name = '<b>[a](b)</b> `c` *d* _e_ | TAX_URL @f\n# g';
  const risk = { rank: 1, summary: name, reasons: [], fix: 'Fix.', file: 'pages/[id]/__a__.ts', line: 1 };
  const lines = risksAsMarkdown({
    version: 1,
    total: 1,
    blindSpots: 0,
    risks: [risk as unknown as ReportedRisk],
  });
  expect(lines).toContain(
    '#### 1\\. &lt;b&gt;\\[a\\](b)&lt;/b&gt; \\`c\\` \\*d\\* \\_e\\_ \\| TAX_URL @&#8288;f \\# g',
  );
  expect(lines).toContain('- **Fix** at pages/\\[id\\]/\\_\\_a\\_\\_.ts:1: Fix.');
});
