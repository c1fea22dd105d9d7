import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { gatepassTraffic, withGatepass } from './gatepass';

const SEAWALL = path.resolve(__dirname, '../dist/seawall.js');

// Ctrl-C reaches the drill too. Outliving it lets the copy be removed.
process.on('SIGINT', () => undefined);

withGatepass((cwd, port) => {
  const seawall = (expected: number, ...args: string[]): void => {
    console.log(`\n$ seawall ${args.map((arg) => (/[\s{]/.test(arg) ? `'${arg}'` : arg)).join(' ')}\n`);
    const env = { ...process.env, PORT: String(port) };
    const { status } = spawnSync(process.execPath, [SEAWALL, ...args], { cwd, env, stdio: 'inherit' });
    if (status !== expected) throw new Error(`That was to exit with ${expected}, and exited with ${status}.`);
  };
  const drill = ['drill', 'bank', ...gatepassTraffic(port), '--', 'npm', 'start'];
  seawall(1, ...drill);
  seawall(0, 'fix', '--rule', 'missing-breaker');
  seawall(0, ...drill);
}).catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
