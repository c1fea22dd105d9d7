import { existsSync } from 'node:fs';
import path from 'node:path';

const INSTALLED_BY_CI = path.resolve('.cache/code-server/bin');

function find(names: string[], folders: string[] = []): string | undefined {
  return [...(process.env.PATH ?? '').split(path.delimiter), ...folders]
    .flatMap((folder) => names.map((name) => path.join(folder, name)))
    .find((file) => existsSync(file));
}

export const codeServer = process.env.CODE_SERVER ?? find(['code-server'], [INSTALLED_BY_CI]);
export const browser = process.env.CHROMIUM ?? find(['chromium', 'chromium-browser', 'google-chrome']);

export function required(program: string | undefined, name: string, variable: string): string {
  if (program && existsSync(program)) return program;
  throw new Error(
    `These tests need ${name}. Put it on the PATH or set ${variable}; see docs/development.md.`,
  );
}
