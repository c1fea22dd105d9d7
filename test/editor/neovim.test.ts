import { execFile } from 'node:child_process';
import { chmodSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { SEAWALL } from '../support/cli';
import { project } from '../support/project';
import { neovim, required } from './support/programs';

test("the manual's recipe gives Neovim a finding, a hover and fixes", async () => {
  const program = required(neovim, 'Neovim 0.11 or later', 'NEOVIM');
  const [, recipe] = /```lua\n(.*?)```/s.exec(readFileSync('docs/editor.md', 'utf8'))!;
  const home = project({
    'init.lua': recipe!,
    'bin/seawall': `#!/bin/sh\nexec '${process.execPath}' '${SEAWALL}' "$@"\n`,
  }).root;
  chmodSync(`${home}/bin/seawall`, 0o755);
  const { root } = project({
    'package.json': '{}\n',
    'pay.ts': `export const pay = () => fetch('https://pay.example.com');\n`,
  });
  const read = (name: string) => readFileSync(`${root}/${name}`, 'utf8');

  const folders = ['CONFIG', 'DATA', 'STATE', 'CACHE'].map((kind) => [`XDG_${kind}_HOME`, home]);
  const PATH = [`${home}/bin`, process.env.PATH].join(path.delimiter);
  const script = path.resolve('test/editor/support/neovim-user.lua');
  await promisify(execFile)(program, ['--headless', '-u', `${home}/init.lua`, 'pay.ts', '-S', script], {
    cwd: root,
    env: { ...process.env, ...Object.fromEntries(folders), PATH },
    timeout: 150_000,
  });

  const seen = JSON.parse(read('seen.json'));
  expect(seen.findings).toContain('missing-timeout');
  expect(seen.hover).toContain('Seawall: a call to **pay.example.com**');
  expect(seen.timed).toContain("fetch('https://pay.example.com', { signal: AbortSignal.timeout(10000) })");
  expect(read('pay.ts')).toContain('Policy.run(');
  expect(read('resilience.ts')).toContain('pay.example.com');
  expect(seen.messages).toContain('The fix also changed resilience.ts, package.json.');
});
