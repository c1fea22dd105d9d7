import { now } from './events';
import { type Exit, isAlive } from './run';
import type { RunLog } from './run-log';

/** Sees a server's process die, which the command may outlive: a cluster forks it again, and a watcher waits. */
export function watchForCrash(log: RunLog, countsSignals: boolean): () => Exit | undefined {
  const servers = new Set(log.listeners.map(({ pid }) => pid).filter(isAlive));
  let crash: Exit | undefined;
  return () => {
    for (const pid of crash ? [] : servers) {
      if (isAlive(pid)) continue;
      log.readNews();
      servers.delete(pid);
      const { at = now(), status } = log.exits.get(pid) ?? {};
      const how = status === undefined ? 'was killed' : `exited with status ${status}`;
      if (status === undefined ? countsSignals : status !== 0) crash ??= { at, how, isClean: false };
    }
    return crash;
  };
}
