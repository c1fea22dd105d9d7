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

/** Runs it in a shell where no file can grow past 8 blocks, as on a disk that fills up. `words` may redirect. */
export function seawallOnFullDisk(cwd: string, words: string) {
  const script = `ulimit -f 8; exec "$0" "$1" ${words}`;
  const { status, stderr } = spawnSync('sh', ['-c', script, process.execPath, SEAWALL], {
    cwd,
    encoding: 'utf8',
  });
  return { status, stderr };
}
