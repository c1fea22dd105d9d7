import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';

const CORPUS = '@lobehub/chat@1.143.3';
const OXLINT = 'oxlint@1.99.0';

/** Outside the checkout, since the corpus is other people's code. It is kept between runs. */
export const SCRATCH = path.join(tmpdir(), 'seawall-bench');

function inScratch(command: string, ...args: string[]): string {
  mkdirSync(SCRATCH, { recursive: true });
  return execFileSync(command, args, { cwd: SCRATCH, encoding: 'utf8' }).trim();
}

/** The unpacked package, which is never installed or run. */
export function corpusFolder(name = CORPUS): string {
  const folder = path.join(SCRATCH, name.replaceAll(/\W/g, '_'), 'package');
  if (!existsSync(folder)) {
    mkdirSync(path.dirname(folder), { recursive: true });
    inScratch(
      'tar',
      'xzf',
      inScratch('npm', 'pack', '--ignore-scripts', '-s', name),
      '-C',
      path.dirname(folder),
    );
  }
  return folder;
}

export function oxlintProgram(): string {
  const prefix = path.join(SCRATCH, 'oxlint');
  const program = path.join(prefix, 'node_modules/oxlint/bin/oxlint');
  if (!existsSync(program)) inScratch('npm', 'install', '--ignore-scripts', '-s', '--prefix', prefix, OXLINT);
  return program;
}

/** TypeScript without tests and declarations, so that no tool is timed on files that Seawall skips by name. */
export function sourcesOf(folder: string): string[] {
  return readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter(
    (file) =>
      /\.tsx?$/.test(file) && !/\.(d|test|spec)\.tsx?$|(^|[\\/])(__tests__|tests?|e2e)[\\/]/.test(file),
  );
}
