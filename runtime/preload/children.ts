import { ChildProcess } from 'node:child_process';
import { RUN_VARIABLE } from '../events';
import { withPreload } from '../node-options';
import { wrap } from './patch';
import { report, runFolder } from './run-folder';

const OVERWRITES =
  /\bNODE_OPTIONS=(?![^;&|]*\$\{?NODE_OPTIONS)|\benv (-i|-u NODE_OPTIONS)\b|\bunset NODE_OPTIONS\b/;

/** What `spawn`, `fork` and `exec` all end in. */
type Spawner = { spawn(options: { args?: string[]; envPairs?: string[] }): unknown };

/** A child that is given an environment of its own would lose the preload. */
export function reachChildren(): void {
  wrap(ChildProcess.prototype as unknown as Spawner, 'spawn', (_, [given], spawn) => {
    const options = given as Parameters<Spawner['spawn']>[0];
    const { args = [], envPairs = [] } = options;
    if (OVERWRITES.test(args.join(' '))) report({ type: 'overwritten' });
    const own = envPairs.find((pair) => pair.startsWith('NODE_OPTIONS='));
    options.envPairs = [
      ...envPairs.filter((pair) => pair !== own && !pair.startsWith(`${RUN_VARIABLE}=`)),
      `NODE_OPTIONS=${withPreload(own?.slice('NODE_OPTIONS='.length), __filename)}`,
      `${RUN_VARIABLE}=${runFolder}`,
    ];
    return spawn([options]);
  });
}
