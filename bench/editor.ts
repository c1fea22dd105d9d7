import { readFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { check, filesOf } from './check';
import { corpusFolder } from './corpus';
import {
  evenlySpaced,
  median,
  percentile,
  ratioOf,
  residentMegabytes,
  timed,
  type Figure,
  type Trial,
} from './measure';
import { startSeawall, startTsserver, type Server } from './servers';

const OPEN_FILES = 10;
/** The corpus's costliest file: OpenAI calls in a factory that dozens of providers use. */
const HARDEST_FILE = 'packages/model-runtime/src/core/openaiCompatibleFactory/index.ts';
const TIMED_EDITS = 100;
const MORE_EDITS = 1000;
/** A fast typist's gap between keys. */
const KEY_GAP_MS = 100;

interface Sitting {
  firstMs: number;
  hardestMs: number;
  megabytes: number;
}

/** Each edit adds a declaration, and the files take turns. */
async function edit(server: Server, files: string[], from: number, to: number): Promise<number[]> {
  const times: number[] = [];
  for (let index = from; index < to; index++) {
    await sleep(KEY_GAP_MS);
    const file = files[index % files.length] ?? '';
    times.push(await timed(() => server.typeAt(file, 0, `const edit${index} = ${index};\n`)));
  }
  return times;
}

async function sit(server: Server, startedAt: number, files: string[]): Promise<Sitting> {
  const hardest = path.join(corpusFolder(), HARDEST_FILE);
  const openedAt: number[] = [];
  for (const file of files) {
    await server.open(file, readFileSync(file, 'utf8'));
    openedAt.push(performance.now());
  }
  await edit(server, files, 0, TIMED_EDITS);
  const megabytes = residentMegabytes(server.process.pid);
  await server.open(hardest, readFileSync(hardest, 'utf8'));
  const hardestMs = median(await edit(server, [hardest], 0, OPEN_FILES));
  return {
    hardestMs,
    firstMs: (openedAt[0] ?? NaN) - startedAt,
    megabytes,
  };
}

function filesWithFindings(folder: string): string[] {
  const files = evenlySpaced(filesOf(check(folder).findings), OPEN_FILES);
  if (files.length === 0) throw new Error(`${folder} has no findings, so there is no file to edit.`);
  return files;
}

/** From an edit to the edited file's diagnostics, in the language server and in tsserver. */
export async function measureEdits({ folder }: Trial): Promise<Figure[]> {
  const files = filesWithFindings(folder);
  const editsMs = async (server: Server): Promise<number[]> => {
    try {
      for (const file of files) await server.open(file, readFileSync(file, 'utf8'));
      return await edit(server, files, 0, TIMED_EDITS);
    } finally {
      server.process.kill();
    }
  };
  const theirs = await editsMs(startTsserver());
  const ours = await editsMs(await startSeawall(folder));
  return [
    ratioOf('findings after an edit, median / tsserver', median(ours), median(theirs), 'ms', 0.25),
    ratioOf(
      'findings after an edit, p95 / tsserver',
      percentile(ours, 0.95),
      percentile(theirs, 0.95),
      'ms',
      0.25,
    ),
  ];
}

/** The language server beside tsserver, on the same files and edits. */
export async function measureEditor(): Promise<Figure[]> {
  const folder = corpusFolder();
  const files = filesWithFindings(folder);

  const tsserverStart = performance.now();
  const tsserver = startTsserver();
  const theirs = await sit(tsserver, tsserverStart, files).finally(() => tsserver.process.kill());

  const seawallStart = performance.now();
  const seawall = await startSeawall(folder);
  try {
    const ours = await sit(seawall, seawallStart, files);
    const earlyMegabytes = residentMegabytes(seawall.process.pid);
    await edit(seawall, files, TIMED_EDITS, TIMED_EDITS + MORE_EDITS);
    const finalMegabytes = residentMegabytes(seawall.process.pid);

    const hoversMs: number[] = [];
    let isReviewing = true;
    const review = timed(seawall.reviewWorkspace).finally(() => (isReviewing = false));
    while (isReviewing) {
      hoversMs.push(await timed(() => seawall.hover(files[0] ?? '')));
      await sleep(KEY_GAP_MS / 5);
    }
    return [
      ratioOf('first findings / tsserver', ours.firstMs, theirs.firstMs, 'ms', 1),
      ratioOf(
        'after an edit in the costliest file, median / tsserver',
        ours.hardestMs,
        theirs.hardestMs,
        'ms',
      ),
      ratioOf('memory / tsserver', ours.megabytes, theirs.megabytes, 'MB', 0.5),
      ratioOf(
        `memory after ${MORE_EDITS} more edits / before them`,
        finalMegabytes,
        earlyMegabytes,
        'MB',
        1.1,
      ),
      ratioOf(
        'slowest hover during a workspace review / the review',
        Math.max(...hoversMs),
        await review,
        'ms',
      ),
    ];
  } finally {
    seawall.process.kill();
  }
}
