import { applyPatch, diffLines, structuredPatch } from 'diff';
import type { Workspace } from '../../workspace/workspace';
import { textAfter, type Changes, type TextEdit } from '../fix';
import { prettierConfigFor, usesPrettier } from './prettier-config';

interface Rewrite {
  file: string;
  /** Absent for a new file. */
  before: string | undefined;
  after: string;
}

/** Lays out what a fix wrote as the project's Prettier would. Code that the fix left alone stays as it is. */
export function formatted(workspace: Workspace, files: Rewrite[]): Promise<Rewrite[]> {
  return Promise.all(files.map(async (each) => ({ ...each, after: await formattedText(workspace, each) })));
}

/** It waits for no I/O, so no document can change before it is done. */
export async function formattedChanges(workspace: Workspace, changes: Changes): Promise<Changes> {
  const files = changes.files.map(async (change) => {
    const after = textAfter(change);
    const text = await formattedText(workspace, { ...change, after });
    return text === after ? change : { ...change, edits: editsBetween(change.before ?? '', text) };
  });
  return { ...changes, files: await Promise.all(files) };
}

async function formattedText(workspace: Workspace, { file, before, after }: Rewrite): Promise<string> {
  if (!usesPrettier(workspace, file)) return after;
  const { parseYaml, prettify } = await import('./bundled-prettier');
  const { options, isComplete } = prettierConfigFor(workspace, file, parseYaml);
  const tidyAfter = await prettify(after, file, options);
  if (tidyAfter === undefined || tidyAfter === after) return after;
  if (before === undefined) return isComplete ? tidyAfter : after;
  const tidyBefore = await prettify(before, file, options);
  if (tidyBefore === before) return tidyAfter;
  if (tidyBefore === undefined || !isComplete) return after;

  // The file differs elsewhere, perhaps only between versions of Prettier. The fix is taken alone, as a patch.
  const patch = structuredPatch(file, file, tidyBefore, tidyAfter, undefined, undefined, { context: 1 });
  const patched = applyPatch(before, patch);
  return patched !== false && (await prettify(patched, file, options)) === tidyAfter ? patched : after;
}

/** One for each run of changed lines, so that cursors and marks elsewhere stay in place. */
function editsBetween(before: string, after: string): TextEdit[] {
  const edits: TextEdit[] = [];
  let offset = 0;
  for (const { added, removed, value } of diffLines(before, after)) {
    const end = added ? offset : offset + value.length;
    if (added || removed) {
      const open = edits.at(-1)?.end === offset ? edits.pop() : undefined;
      edits.push({ start: open?.start ?? offset, end, text: (open?.text ?? '') + (added ? value : '') });
    }
    offset = end;
  }
  return edits;
}
