import { spawnSync } from 'node:child_process';
import path from 'node:path';

export const SEAWALL = path.resolve(__dirname, '../../dist/seawall.js');

/** Runs the built command line. */
export function seawall(cwd: string, ...args: string[]) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [SEAWALL, ...args], {
    cwd,
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
  return { status, stdout, stderr };
}
