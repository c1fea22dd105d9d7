import fs from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { isSourcePath, normalisePath } from '../workspace/paths';
import { commitNamed, contentsOf, entriesOf, type TreeEntry } from './git';

/** Beside source files, the analysis reads settings, lock files and deployment files. */
const SETTINGS = /(\.(jsonc?|json5|ya?ml|toml|lock)|(^|\/)(\.gitignore|\.env[^/]*|Dockerfile))$/;
const FILES_AT_ONCE = 2000;

/** Runs on a commit's files in a temporary folder, which is then removed. The repository is only read. */
export function withCopyOf<Result>(
  repository: string,
  commit: string,
  use: (copy: string) => Result,
): Result {
  const holder = fs.realpathSync(fs.mkdtempSync(path.join(tmpdir(), 'seawall-since-')));
  try {
    // A package with no name is called after its folder.
    const copy = normalisePath(path.join(holder, path.basename(repository) || 'root'));
    // An empty one keeps the search for settings inside the copy.
    fs.mkdirSync(`${copy}/.git`, { recursive: true });
    const links = writeFiles(repository, commit, copy);
    // They come last, so that no file is written through one.
    for (const { file, target } of links) if (!fs.existsSync(file)) fs.symlinkSync(target, file);
    return use(copy);
  } finally {
    fs.rmSync(holder, { recursive: true, force: true });
  }
}

/** Returns the links, which it leaves to be made. */
function writeFiles(repository: string, commit: string, copy: string): { file: string; target: string }[] {
  const entries = entriesOf(repository, commit).filter(
    (entry) => !/(^|[/\\])(\.\.|\.git|node_modules)([/\\]|$)/.test(entry.path),
  );
  const wanted = entries.filter(isRead);
  const links = [];
  for (let start = 0; start < wanted.length; start += FILES_AT_ONCE) {
    const batch = wanted.slice(start, start + FILES_AT_ONCE);
    const contents = contentsOf(repository, commit, batch);
    for (const [index, entry] of batch.entries()) {
      const [file, content = ''] = [`${copy}/${entry.path}`, contents[index]];
      fs.mkdirSync(path.dirname(file), { recursive: true });
      if (entry.kind === 'file') fs.writeFileSync(file, content);
      // Where git could make no link, as on Windows, the review sees none either.
      else if (isLink(`${repository}/${entry.path}`)) links.push({ file, target: content.toString() });
    }
  }
  for (const { kind, id, path: folder } of entries) {
    const inner = `${repository}/${folder}`;
    if (kind !== 'submodule' || !fs.existsSync(`${inner}/.git`)) continue;
    links.push(...writeFiles(inner, commitNamed(inner, id) ?? 'HEAD', `${copy}/${folder}`));
  }
  return links;
}

function isRead({ kind, path: file }: TreeEntry): boolean {
  return kind === 'link' || (kind === 'file' && (isSourcePath(file) || SETTINGS.test(file)));
}

function isLink(file: string): boolean {
  return fs.lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink() ?? false;
}
