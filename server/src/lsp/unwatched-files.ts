import { setTimeout as pause } from 'node:timers/promises';
import type { DiskWatch } from '../workspace/disk-watch';
import { isSourcePath, isWithin } from '../workspace/paths';
import { inTurn } from './in-turn';
import type { Session } from './session';

const SHORTEST_PAUSE_MS = 1000;
/** The pause grows with the project, so that a poll takes no more than this share of one core. */
const SHARE_OF_TIME = 0.01;

/**
 * An editor reports changes only in its own folders, and neither behind links nor reliably in node_modules.
 * Whatever else a review has read is polled. Watchers would need a handle for each folder of a monorepo.
 */
export function pollUnwatchedFiles(session: Session, watch: DiskWatch, clientWatches: boolean): void {
  const isReported = (path: string): boolean => {
    const folder = clientWatches ? session.folderAround(path) : undefined;
    if (folder === undefined) return false;
    return !/\/node_modules(\/|$)/.test(path.slice(folder.length)) && !watch.isLinked(folder, path);
  };
  const mayBeSettings = (path: string): boolean =>
    path.endsWith('.json') || (!isSourcePath(path) && session.folders.some((each) => isWithin(path, each)));

  const poll = async (includes: (path: string) => boolean): Promise<void> => {
    for (let tookMs = 0; ;) {
      await pause(Math.max(SHORTEST_PAUSE_MS, tookMs / SHARE_OF_TIME), undefined, { ref: false });
      const changes: string[] = [];
      tookMs = 0;
      await inTurn(
        watch.paths(),
        () => false,
        (path) => {
          const start = performance.now();
          if (includes(path) && !isReported(path)) changes.push(...watch.changesAt(path));
          tookMs += performance.now() - start;
        },
      );
      if (changes.length > 0) session.filesChanged([...new Set(changes)]);
    }
  };
  // Settings are few, so they need not wait for the sources of a large repository.
  for (const includes of [mayBeSettings, (path: string): boolean => !mayBeSettings(path)])
    poll(includes).catch((error: Error) => session.connection.console.error(String(error.stack)));
}
