import path from 'node:path';

const SOURCE_FILE = /\.([cm]?[jt]s|[jt]sx)$/;

/** Absolute, with `/`. Editors and shells disagree on the case of a drive letter, so it is made upper case. */
export function normalisePath(file: string, platform: path.PlatformPath = path): string {
  return platform
    .resolve(file)
    .replaceAll(platform.sep, '/')
    .replace(/^[a-z]:/, (drive) => drive.toUpperCase());
}

export function isTypeScriptPath(file: string): boolean {
  return /\.[cm]?tsx?$/.test(file);
}

export function isSourcePath(file: string): boolean {
  return SOURCE_FILE.test(file);
}

export function folderOf(file: string): string {
  const folder = file.slice(0, file.lastIndexOf('/'));
  return folder.includes('/') ? folder : `${folder}/`;
}

export function inFolder(folder: string, name: string): string {
  return folder.endsWith('/') ? folder + name : `${folder}/${name}`;
}

export function isWithin(folder: string, file: string): boolean {
  return file === folder || file.startsWith(inFolder(folder, ''));
}

/** With `/`, and with `..` for a file outside the folder. */
export function relativePath(folder: string, file: string): string {
  const prefix = inFolder(folder, '');
  return file.startsWith(prefix) ? file.slice(prefix.length) : path.posix.relative(`/${folder}`, `/${file}`);
}

/** The folder and each one above it. */
export function foldersUpFrom(folder: string): string[] {
  const parent = folderOf(folder);
  return parent === folder || folder.endsWith('/') ? [folder] : [folder, ...foldersUpFrom(parent)];
}
