import { appendFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { check, differences, filesOf } from './check';
import { copyOf, corpusFolder, emptyFolder, oxlintProgram, sourcesOf } from './corpus';
import { evenlySpaced, median, ratioOf, secondsToRun, type Figure, type Trial } from './measure';

/** Times a program of `baselines` on a folder's sources. */
function baselineOn(folder: string, sources: string[], name: string): () => number {
  const list = path.join(emptyFolder(), 'sources.json');
  writeFileSync(list, JSON.stringify(sources));
  return () => secondsToRun(folder, path.join(__dirname, 'baselines', name), list);
}

/** The median of each measurement. Taking turns spreads any drift of the machine over all of them. */
function inTurns<Name extends string>(
  rounds: number,
  round: (index: number) => Record<Name, number>,
): (name: Name) => number {
  const results = Array.from({ length: rounds }, (_, index) => round(index));
  return (name) => median(results.map((result) => result[name]));
}

/** A whole process with an empty cache, beside one that only parses. */
export function measureColdReview({ folder, rounds }: Trial): Figure[] {
  const sources = sourcesOf(folder);
  const parse = baselineOn(folder, sources, 'parse.mjs');
  const of = inTurns(rounds, () => ({ parse: parse(), cold: check(folder).seconds }));
  return [ratioOf(`cold check / parsing ${sources.length} files`, of('cold'), of('parse'), 's', 1.5)];
}

/** Whole processes that share one cache. Each edit adds a call without a timeout to a file that has findings. */
export function measureReruns({ folder: original, rounds }: Trial): Figure[] {
  const folder = copyOf(original);
  const sources = sourcesOf(folder);
  const parse = baselineOn(folder, sources, 'parse.mjs');
  const cache = emptyFolder();
  let { findings } = check(folder, { cache });
  const files = evenlySpaced(filesOf(findings), rounds);
  const faults: string[] = [];

  const of = inTurns(rounds, (index) => {
    const file = files[index % files.length];
    if (!file) throw new Error(`${original} has no findings, so there is no file to edit.`);
    const unchanged = check(folder, { cache });
    faults.push(...differences(findings, unchanged.findings).map((line) => `An unchanged rerun ${line}`));
    appendFileSync(file, `\nconst edit${index} = () => fetch('https://edit${index}.example.com');\n`);
    const edited = check(folder, { cache });
    findings = edited.findings;
    return { parse: parse(), unchanged: unchanged.seconds, edited: edited.seconds };
  });
  const stale = differences(check(folder).findings, findings).map(
    (line) => `Beside a cold check, a rerun ${line}`,
  );
  return [
    {
      ...ratioOf(
        `rerun, unchanged / parsing ${sources.length} files`,
        of('unchanged'),
        of('parse'),
        's',
        0.3,
      ),
      faults,
    },
    { ...ratioOf('rerun after one edit / the same', of('edited'), of('parse'), 's', 0.3), faults: stale },
  ];
}

/** Other tools on the corpus, for scale. ESLint runs once. */
export function measureLinters(rounds: number): Figure[] {
  const folder = corpusFolder();
  const sources = sourcesOf(folder);
  const parse = baselineOn(folder, sources, 'parse.mjs');
  const oxlint = [oxlintProgram(), '-A', 'all', '-D', 'no-debugger', '-D', 'eqeqeq', ...sources];
  const of = inTurns(rounds, () => ({ parse: parse(), oxlint: secondsToRun(folder, ...oxlint) }));
  return [
    ratioOf('ESLint / parsing', baselineOn(folder, sources, 'eslint.mjs')(), of('parse'), 's'),
    ratioOf('oxlint / parsing', of('oxlint'), of('parse'), 's'),
  ];
}
