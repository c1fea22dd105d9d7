import { posix } from 'node:path';
import { findNodeAtLocation, modify, parseTree } from 'jsonc-parser';
import type { Workspace } from '../../workspace/workspace';
import { withhold } from '../fix';
import type { Draft } from './draft';

const LOCK_FILES = {
  'pnpm-lock.yaml': 'pnpm',
  'pnpm-workspace.yaml': 'pnpm',
  'yarn.lock': 'yarn',
  'bun.lock': 'bun',
  'package-lock.json': 'npm',
};

/** Declares a library in the package.json nearest to a file, unless it is there. Nothing is installed. */
export function declareLibrary(draft: Draft, file: string, name: string, range: string): void {
  const { workspace } = draft;
  const own = workspace.packageOf(file);
  if (!own) return draft.note(`The fix needs ${name}: run "npm install ${name}@${range}".`);
  if (Object.hasOwn(own.dependencies, name)) return;

  draft.once(`library ${own.manifest} ${name}`, () => {
    const text = workspace.text(own.manifest) ?? '';
    const errors: [] = [];
    const tree = parseTree(text, errors);
    const section = tree && findNodeAtLocation(tree, ['dependencies']);
    if (tree?.type !== 'object' || errors.length > 0 || (section && section.type !== 'object')) {
      withhold('its package.json is not valid');
    }
    const indent = /^[ \t]+/m.exec(text)?.[0];
    const ranges = Object.values(own.dependencies);
    const isPinned =
      ranges.length > 3 && ranges.filter((each) => /^\d+\.\d+\.\d/.test(each)).length > 0.9 * ranges.length;
    const edits = modify(text, ['dependencies', name], isPinned ? range.replace('^', '') : range, {
      formattingOptions: indent
        ? { insertSpaces: !indent.includes('\t'), tabSize: indent.length }
        : undefined,
      getInsertionIndex: (names) => (section ? names.filter((other) => other < name).length : names.length),
    });
    for (const { offset, length, content } of edits)
      draft.edit(own.manifest, offset, offset + length, content);
    const manifest = posix.relative(workspace.root, own.manifest);
    draft.note(`${name} is now in ${manifest}: run "${packageManagerOf(own.folder, workspace)} install".`);
  });
}

function packageManagerOf(folder: string, workspace: Workspace): string {
  const manifest = workspace.text(posix.join(folder, 'package.json')) ?? '';
  const declared = /"packageManager"\s*:\s*"(npm|pnpm|yarn|bun)@/.exec(manifest)?.[1];
  const locked = Object.entries(LOCK_FILES).find(
    ([lock]) => workspace.text(posix.join(folder, lock)) !== undefined,
  )?.[1];
  const parent = posix.dirname(folder);
  return declared ?? locked ?? (parent === folder ? 'npm' : packageManagerOf(parent, workspace));
}
