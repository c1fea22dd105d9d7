import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { corpusFolder, oxlintProgram, SCRATCH, sourcesOf } from './corpus';
import { median, ratioOf, SEAWALL, secondsToRun, type Figure } from './measure';

const ROUNDS = 5;

/** Whole processes on the corpus, each beside one that only parses it. */
export function measureColdReview(): Figure[] {
  const folder = corpusFolder();
  const sources = sourcesOf(folder);
  const list = path.join(SCRATCH, 'sources.json');
  writeFileSync(list, JSON.stringify(sources));
  const baseline = (name: string): number =>
    secondsToRun(folder, path.join(__dirname, 'baselines', name), list);
  const oxlint = [oxlintProgram(), '-A', 'all', '-D', 'no-debugger', '-D', 'eqeqeq', ...sources];

  // Taking turns spreads any drift of the machine over all three.
  const rounds = Array.from({ length: ROUNDS }, () => ({
    parse: baseline('parse.mjs'),
    seawall: secondsToRun(folder, SEAWALL, 'check'),
    oxlint: secondsToRun(folder, ...oxlint),
  }));
  const of = (tool: keyof (typeof rounds)[number]): number => median(rounds.map((round) => round[tool]));
  return [
    ratioOf(`seawall check / parsing ${sources.length} files`, of('seawall'), of('parse'), 's', 3),
    ratioOf('ESLint / parsing', baseline('eslint.mjs'), of('parse'), 's'),
    ratioOf('oxlint / parsing', of('oxlint'), of('parse'), 's'),
  ];
}
