import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { openWorkspace } from '../server/src/open-workspace';
import { check, differences, Unfinished } from './check';
import { copyOf, corpusFolder, emptyFolder, foldersIn } from './corpus';
import labels from './labels.json';
import { ratioOf, type Figure } from './measure';

const WANTED_LINES = 2_000_000;
const HEAP_MEGABYTES = 768;
const GOAL = 1.3;
/** The run together is stopped at this many times the parts' sum. */
const PATIENCE = 5;

/** All that Seawall lists, and those of them that it reviews as server code. */
function linesIn(folders: string[]): { listed: number; server: number } {
  const lines = { listed: 0, server: 0 };
  for (const folder of folders) {
    const workspace = openWorkspace(folder);
    for (const file of workspace.sourceFiles()) {
      const count = workspace.text(file)?.trimEnd().split('\n').length ?? 0;
      lines.listed += count;
      if (workspace.role(file) === 'server') lines.server += count;
    }
  }
  return lines;
}

/** Cold checks of the labelled packages and the applications, each alone and then all as one project. Runs once. */
export function measureTogether(): Figure[] {
  const originals = new Set([
    ...Object.keys(labels).map((name) => corpusFolder(name)),
    ...foldersIn('SEAWALL_BENCH_APP'),
    ...foldersIn('SEAWALL_BENCH_MORE'),
  ]);
  const root = emptyFolder();
  const parts = [...originals].map((folder, index) => copyOf(folder, path.join(root, `part${index + 1}`)));
  const { listed, server } = linesIn(parts);
  const shown = (count: number): string => count.toLocaleString('en-US');
  console.log(
    `${parts.length} code bases have ${shown(listed)} lines, ${shown(server)} of them server code.`,
  );
  if (listed < WANTED_LINES)
    console.log(
      `That is too few: the goal is for ${shown(WANTED_LINES)}. Name more folders in SEAWALL_BENCH_MORE.`,
    );

  const apart = parts.map((part) => check(part, { heapMegabytes: HEAP_MEGABYTES }));
  const apartSeconds = apart.reduce((sum, { seconds }) => sum + seconds, 0);
  // Only now, since a manifest above the parts makes them one project.
  writeFileSync(path.join(root, 'package.json'), '{}\n');
  const what = `${shown(listed)} lines together / apart, in a ${HEAP_MEGABYTES} MB heap`;
  const goal = listed < WANTED_LINES ? undefined : GOAL;
  try {
    const together = check(root, { heapMegabytes: HEAP_MEGABYTES, patienceSeconds: PATIENCE * apartSeconds });
    const expected = apart.flatMap(({ findings }) => findings);
    // One part may import another, so a difference is not always a fault.
    const changed = differences(expected, together.findings);
    console.log(
      `${expected.length} findings apart and ${together.findings.length} together, with ${changed.length} differences.`,
    );
    changed.slice(0, 10).forEach((line) => console.log(`  ${line}`));
    return [ratioOf(what, together.seconds, apartSeconds, 's', goal)];
  } catch (error) {
    if (!(error instanceof Unfinished)) throw error;
    const from = `unfinished: ${error.message} / ${apartSeconds.toFixed(0)} s`;
    return [{ what, ratio: Infinity, from, goal: { atMost: GOAL } }];
  }
}
