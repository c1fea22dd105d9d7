import { execFileSync } from 'node:child_process';
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  realpathSync,
  rmSync,
  statSync,
  symlinkSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { openWorkspace } from '../server/src/open-workspace';

export const CORPUS = '@lobehub/chat@1.143.3';
const OXLINT = 'oxlint@1.99.0';

/** Outside the checkout, since the corpus is other people's code. It is kept between runs. */
export const SCRATCH = path.join(tmpdir(), 'seawall-bench');

const temporary: string[] = [];
process.on('exit', () => temporary.forEach((folder) => rmSync(folder, { recursive: true, force: true })));

function inScratch(command: string, ...args: string[]): string {
  mkdirSync(SCRATCH, { recursive: true });
  return execFileSync(command, args, { cwd: SCRATCH, encoding: 'utf8' }).trim();
}

/** A new folder that is removed when the benchmark ends. */
export function emptyFolder(): string {
  mkdirSync(SCRATCH, { recursive: true });
  const folder = realpathSync(mkdtempSync(path.join(SCRATCH, 'run-')));
  temporary.push(folder);
  return folder;
}

/** Edits go to a copy, so that not even an interrupted run can change the original. */
export function copyOf(folder: string, copy = emptyFolder()): string {
  const filter = (from: string, to: string): boolean => {
    const name = path.basename(from);
    if (name === 'node_modules') symlinkSync(from, to, 'junction');
    return name !== 'node_modules' && name !== '.git';
  };
  cpSync(folder, copy, { recursive: true, preserveTimestamps: true, verbatimSymlinks: true, filter });
  return copy;
}

/** The folders that an environment variable names, separated as in PATH. */
export function foldersIn(variable: string): string[] {
  return (process.env[variable] ?? '')
    .split(path.delimiter)
    .filter(Boolean)
    .map((folder) => {
      if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory())
        throw new Error(`${variable} names ${folder}, which is not a folder.`);
      return realpathSync(folder);
    });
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
  const sources = openWorkspace(folder)
    .sourceFiles()
    .map((file) => path.relative(folder, file))
    .filter(
      (file) =>
        /\.tsx?$/.test(file) && !/\.(d|test|spec)\.tsx?$|(^|[\\/])(__tests__|tests?|e2e)[\\/]/.test(file),
    );
  if (sources.length === 0) throw new Error(`${folder} has no TypeScript source files.`);
  return sources;
}
