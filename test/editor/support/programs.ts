import { existsSync } from 'node:fs';
import path from 'node:path';

const installedByCi = (name: string) => path.resolve('.cache', name, 'bin');

function find(names: string[], folders: string[] = []): string | undefined {
  return [...folders, ...(process.env.PATH ?? '').split(path.delimiter)]
    .flatMap((folder) => names.map((name) => path.join(folder, name)))
    .find((file) => existsSync(file));
}

export const codeServer = process.env.CODE_SERVER ?? find(['code-server'], [installedByCi('code-server')]);
export const neovim = process.env.NEOVIM ?? find(['nvim'], [installedByCi('nvim')]);
export const browser = process.env.CHROMIUM ?? find(['chromium', 'chromium-browser', 'google-chrome']);

export function required(program: string | undefined, name: string, variable: string): string {
  if (program && existsSync(program)) return program;
  throw new Error(
    `These tests need ${name}. Put it on the PATH or set ${variable}; see docs/development.md.`,
  );
}
