import { existsSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { isMainThread } from 'node:worker_threads';
import { startStudying } from './call-sites';
import { reachChildren } from './children';
import { watchConnections } from './connections';
import { watchHttpCalls } from './http-calls';
import { watchRequests } from './requests';
import { report, runFolder } from './run-folder';

const CHECK_EVERY_MS = 200;

if (existsSync(runFolder)) {
  report({ type: 'loaded' });
  startStudying();
  watchRequests();
  watchHttpCalls();
  watchConnections();
  reachChildren();
  syncBuiltinESMExports();
  // A process that has left the command's process group must still end with the run.
  if (isMainThread)
    setInterval(() => existsSync(runFolder) || process.kill(process.pid, 'SIGKILL'), CHECK_EVERY_MS).unref();
}
