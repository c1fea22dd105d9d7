import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { transformSync } from 'esbuild';
import { textAfter } from '../../../../server/src/fixes/fix';
import { fixAll } from '../../../../server/src/fixes/fix-all';
import { fixesFor, fixesOnCall } from '../../../../server/src/fixes/fixes-for';
import { workOut } from '../../../../server/src/fixes/work-out';
import { runsOf } from '../../../../server/src/plan/root';
import { Reviewer } from '../../../../server/src/reviewer';
import { openWorkspace } from '../../../../server/src/open-workspace';
import { normalisePath } from '../../../../server/src/workspace/paths';
import { TIMEOUT_RULES } from '../../../../server/src/rules/all-rules';
import { MODULES } from '../running';
import type { Kind } from './kinds';
import type { Row } from './rows';

const HELPERS = `
async function withStatus(response: Response) {
  return { status: response.status, body: await response.json() };
}

function withoutHeaders({ data, error }) {
  return { data, error };
}
`;

/** A Next.js route, so that it may state a deadline. */
const SOURCE = 'app/stock/route.ts';

export type Fixed = { notes: string[] } | { withheld: string };

/** One source file, in a package that has the row's releases installed and gives the dependency a p99. */
export function projectOf(folder: string, row: Row, code: string, timeoutMs: number, slots?: number) {
  const root = normalisePath(folder);
  const setup = typeof row.setup === 'string' ? row.setup : row.setup(timeoutMs);
  const source = `const base = process.env.STOCK_URL;\n${setup}\n\n${code}${HELPERS}`.replace(
    /^(const base.*\n)((?:import .*\n)+)/,
    '$2$1',
  );
  const write = (name: string, text: string) => {
    mkdirSync(path.dirname(path.resolve(root, name)), { recursive: true });
    writeFileSync(path.resolve(root, name), text);
  };
  const packages = [...setup.matchAll(/ from '((?:@[\w-]+\/)?[\w.-]+)(?:\/[\w./]+)?'/g)].map(
    ([, name]) => name!,
  );
  const dependencies: Record<string, string> = {};
  for (const name of new Set([...packages, 'cockatiel'])) {
    const installed = `${MODULES}/${row.releases?.[name] ?? name}`;
    dependencies[name] = JSON.parse(readFileSync(`${installed}/package.json`, 'utf8')).version;
    mkdirSync(path.dirname(`${root}/node_modules/${name}`), { recursive: true });
    symlinkSync(installed, `${root}/node_modules/${name}`, 'junction');
  }
  write('package.json', JSON.stringify({ type: 'module', dependencies }));
  write(SOURCE, source);

  const file = `${root}/${SOURCE}`;
  let reviewer = new Reviewer(openWorkspace(root));
  const calls = () => reviewer.review(file).inventory!.calls;
  const stock = {
    env: ['STOCK_URL', 'STOCK_PORT'],
    hosts: ['127.0.0.1'],
    sdks: [...new Set(calls().map(({ dependency }) => dependency.name))],
    p99Ms: timeoutMs / 2,
  };
  const services = slots && { services: { shop: { folder: '.', slots } } };
  write('seawall.json', JSON.stringify({ version: 1, dependencies: { stock }, ...services }));
  reviewer = new Reviewer(openWorkspace(root));

  function save(files: { file: string; after: string }[]) {
    for (const each of files) write(each.file, each.after);
    reviewer = new Reviewer(openWorkspace(root));
  }

  function inBulk(by: 'fix' | 'wrap'): Fixed | undefined {
    const { files, notes, skipped } = fixAll(reviewer, {
      files: [file],
      rules: by === 'fix' ? TIMEOUT_RULES : ['missing-breaker'],
    });
    if (files.length === 0) return skipped[0] && { withheld: skipped[0].reason };
    save(files);
    return { notes };
  }

  function byTitle(title: RegExp): Fixed | undefined {
    const offer = [
      ...reviewer.review(file).findings.flatMap((finding) => fixesFor(reviewer, finding)),
      ...calls().flatMap((call) => fixesOnCall(reviewer, call)),
    ].find((each) => title.test(each.title));
    const outcome = offer && workOut(reviewer, offer);
    if (!outcome || 'withheld' in outcome) return outcome;
    save(outcome.files.map((change) => ({ file: change.file, after: textAfter(change) })));
    return outcome;
  }

  const texts = () =>
    reviewer.workspace
      .sourceFiles()
      .flatMap((each) => (each.endsWith('.ts') ? [[each, readFileSync(each, 'utf8')] as const] : []));

  return {
    /** Gives nothing where no such fix is on offer. */
    fix: (by: Kind['by']) => (by instanceof RegExp ? byTitle(by) : inBulk(by)),
    /** The call that `run` makes. */
    call: () =>
      runsOf(
        reviewer,
        calls().find(({ wrapper }) => !wrapper)!,
      )[0]!,
    text: () =>
      texts()
        .map(([, text]) => text)
        .join('\n'),
    /** Compiles the project as it is now, beside its sources, and gives the file to import. */
    compile(side: string, edit = (text: string) => text) {
      for (const [each, text] of texts()) {
        const { code } = transformSync(edit(text), { loader: 'ts' });
        write(
          `dist/${side}/${path.relative(root, each).replace(/ts$/, 'js')}`,
          code.replace(/(resilience)"/, '$1.js"'),
        );
      }
      return `${root}/dist/${side}/${SOURCE.replace(/ts$/, 'js')}`;
    },
  };
}
