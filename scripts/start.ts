import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { name, version } from '../package.json';

const root = path.resolve(__dirname, '..');
const EXAMPLE = 'examples/gatepass';
const CHECKOUT_CALL = `${EXAMPLE}/booking/payments-client.ts:10`;

function seawall(...args: string[]): void {
  console.log(`\n$ seawall ${args.join(' ')}\n`);
  const { status } = spawnSync(process.execPath, ['dist/seawall.js', ...args], {
    cwd: root,
    stdio: 'inherit',
  });
  if (status !== 0) process.exit(status ?? 1);
}

function openInEditor(): boolean {
  // On Windows, `code` is a batch file, which only a shell can start.
  const shell = process.platform === 'win32';
  const args = [`--extensionDevelopmentPath=${root}`, path.join(root, EXAMPLE), '--goto', CHECKOUT_CALL];
  return spawnSync('code', shell ? args.map((arg) => `"${arg}"`) : args, { cwd: root, shell }).status === 0;
}

seawall('check', EXAMPLE, '--fail-on', 'never');
seawall('simulate', CHECKOUT_CALL);
console.log(
  openInEditor()
    ? '\nOpened the example in VS Code, with Seawall loaded.'
    : `
"code" is not on the PATH. To see the same in VS Code:
  1. Run "npm run package", which writes ${name}-${version}.vsix.
  2. In VS Code, run "Extensions: Install from VSIX…" and choose that file.
  3. Open ${EXAMPLE}.`,
);
