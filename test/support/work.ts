import { spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import type { Profiler } from 'node:inspector';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { SEAWALL } from './cli';

/** Runs the built command line, and counts how often each block of its code runs. A block goes by its offsets. */
export function countedRun(cwd: string, ...args: string[]) {
  const folder = mkdtempSync(path.join(tmpdir(), 'seawall-work-'));
  try {
    const { status, stdout } = spawnSync(process.execPath, [SEAWALL, ...args], {
      cwd,
      encoding: 'utf8',
      env: { ...process.env, NODE_V8_COVERAGE: folder, SEAWALL_CACHE_DIR: path.join(folder, 'cache') },
    });
    const blocks = readdirSync(folder)
      .filter((name) => name.endsWith('.json'))
      .flatMap(
        (name): Profiler.ScriptCoverage[] => JSON.parse(readFileSync(`${folder}/${name}`, 'utf8')).result,
      )
      .filter(({ url }) => url === pathToFileURL(SEAWALL).href)
      .flatMap(({ functions }) => functions.flatMap(({ ranges }) => ranges));
    const counts = new Map(blocks.map((block) => [`${block.startOffset}-${block.endOffset}`, block.count]));
    return { status, stdout, counts };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** The text of the bundle from a little before a block, to say which one is meant. */
export function codeAround(block: string): string {
  const start = parseInt(block);
  return readFileSync(SEAWALL, 'utf8').slice(Math.max(0, start - 100), start + 100);
}
