import ignore, { type Ignore } from 'ignore';
import { readContents, realPathOf, type Folders } from './disk';
import { foldersUpFrom, inFolder, isSourcePath, isWithin, relativePath } from './paths';

export interface Listing {
  /** Sorted. */
  sources: string[];
  /** Every package.json and seawall.json. */
  manifests: string[];
  configs: string[];
  yaml: string[];
}

interface IgnoreFile {
  folder: string;
  rules: Ignore;
}

/** Dot folders hold tools' caches and settings. */
const NEVER_ENTERED = /^(node_modules$|bower_components$|\.(?!server$|well-known$))/;

export function listFiles(root: string, folders: Folders): Listing {
  const listing: Listing = { sources: [], manifests: [], configs: [], yaml: [] };
  const entered = [realPathOf(root)];

  /** A link into what is listed anyway, or to a folder above it, would list files twice or for ever. */
  const leadsElsewhere = (link: string): boolean => {
    const target = realPathOf(link);
    const isNew = entered.every((folder) => !isWithin(folder, target) && !isWithin(target, folder));
    if (isNew) entered.push(target);
    return isNew;
  };

  const visit = (folder: string, inherited: IgnoreFile[]): void => {
    const ignores = [...inherited, ...ignoreFileIn(folder, folders)];
    for (const [name, kind] of folders.entries(folder)) {
      const path = inFolder(folder, name);
      if (kind === 'file') {
        const list = listFor(name, listing);
        if (list && !isIgnored(path, ignores)) list.push(path);
      } else if (!NEVER_ENTERED.test(name) && !isIgnored(`${path}/`, ignores)) {
        if (kind === 'folder' || leadsElsewhere(path)) visit(path, ignores);
      }
    }
  };

  const above = ignoreFilesAbove(root, folders);
  // Whoever asks for a review of an ignored folder means it.
  visit(root, isIgnored(`${root}/`, above) ? [] : above);
  listing.sources.sort();
  listing.manifests.sort();
  return listing;
}

/** Whether the root's listing goes into a folder, given that it goes into the folder's parent. */
export function isEntered(root: string, folder: string, folders: Folders): boolean {
  const [, ...parents] = foldersUpFrom(folder).filter((each) => isWithin(root, each));
  const above = ignoreFilesAbove(root, folders);
  const ignores = [
    ...(isIgnored(`${root}/`, above) ? [] : above),
    ...parents.toReversed().flatMap((each) => ignoreFileIn(each, folders)),
  ];
  return !NEVER_ENTERED.test(folder.slice(folder.lastIndexOf('/') + 1)) && !isIgnored(`${folder}/`, ignores);
}

function listFor(name: string, listing: Listing): string[] | undefined {
  if (name === 'package.json') return listing.manifests;
  if (name === 'seawall.json') return listing.configs;
  if (/(?<!-lock)\.ya?ml$/.test(name)) return listing.yaml;
  return isSourcePath(name) ? listing.sources : undefined;
}

function ignoreFileIn(folder: string, folders: Folders): IgnoreFile[] {
  const { text } = folders.has(folder, '.gitignore') ? readContents(inFolder(folder, '.gitignore')) : {};
  return text ? [{ folder, rules: ignore({ allowRelativePaths: true }).add(text) }] : [];
}

/** Those of the repository that the root is in, outermost first. */
function ignoreFilesAbove(root: string, folders: Folders): IgnoreFile[] {
  const above = foldersUpFrom(root);
  const top = above.findIndex((folder) => folders.has(folder, '.git'));
  return above
    .slice(1, top + 1)
    .toReversed()
    .flatMap((folder) => ignoreFileIn(folder, folders));
}

function isIgnored(path: string, ignores: IgnoreFile[]): boolean {
  return ignores.reduce((wasIgnored, { folder, rules }) => {
    const { ignored, unignored } = rules.test(relativePath(folder, path));
    return ignored || (wasIgnored && !unignored);
  }, false);
}
