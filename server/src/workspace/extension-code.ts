import { matches } from '../catalog/lookup';
import { EXTENSION_IMPORTS, EXTENSION_PACKAGES, SERVER_FRAMEWORKS } from '../catalog/runtimes';
import type { Folders } from './disk';
import { foldersUpFrom, inFolder } from './paths';
import type { PackageInfo } from './workspace';

const EXTENSION_IMPORT = new RegExp(String.raw`(from |require\()['"](${EXTENSION_IMPORTS.source})['"/]`);
const EXTENSION_API = /^[^/*'"`\n]*(?<![.\w])(chrome|browser)\.(runtime|tabs|storage|scripting|alarms)\.\w/m;
const EXTENSION_MANIFEST = /"manifest_version"\s*:\s*[23]\b/;

/** Code that a browser or an editor runs for one person, where nothing piles up. */
export function usesExtensionApi(text: string): boolean {
  return EXTENSION_IMPORT.test(text) || (/chrome\.|browser\.runtime/.test(text) && EXTENSION_API.test(text));
}

const extensionPackages = new WeakMap<PackageInfo, boolean>();

export function isExtensionPackage(owner: PackageInfo): boolean {
  if (!extensionPackages.has(owner)) {
    const uses = (pattern: RegExp): boolean =>
      Object.keys(owner.dependencies).some((name) => matches(pattern, name));
    extensionPackages.set(
      owner,
      uses(EXTENSION_PACKAGES) && !uses(SERVER_FRAMEWORKS) && !owner.hasWorkspaces,
    );
  }
  return extensionPackages.get(owner) === true;
}

/** Whether a browser extension's manifest stands in this folder or above it, within its package. */
export function isUnderManifest(
  folder: string,
  top: string,
  folders: Folders,
  textOf: (file: string) => string | undefined,
): boolean {
  return foldersUpFrom(folder)
    .filter((each) => each.length >= top.length && folders.has(each, 'manifest.json'))
    .some((each) => EXTENSION_MANIFEST.test(textOf(inFolder(each, 'manifest.json')) ?? ''));
}
