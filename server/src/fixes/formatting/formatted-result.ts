import type { Position, Workspace } from '../../workspace/workspace';
import type { BulkResult } from '../fix-all';
import { formatted } from './formatted';

/** Formats the files of a bulk fix, and moves the places that it reports along with the code. */
export async function formattedResult(workspace: Workspace, result: BulkResult): Promise<BulkResult> {
  const files = await formatted(workspace, result.files);
  const skipped = result.skipped.map((skip) => {
    const [from, to] = [result.files, files].map(
      (list) => list.find(({ file }) => file === skip.file)?.after,
    );
    return from === undefined || to === undefined || from === to
      ? skip
      : { ...skip, ...moved(skip, from, to) };
  });
  return { ...result, files, skipped };
}

/** Formatting changes white space and punctuation, so the letters before a place are the same. */
function moved({ line, column }: Position, from: string, to: string): Position {
  const lines = from.split('\n');
  const head = lines.slice(0, line - 1).join('\n') + (lines[line - 1] ?? '').slice(0, column - 1);
  const count = head.match(/\p{L}/gu)?.length ?? 0;
  const above = to.slice(0, [...to.matchAll(/\p{L}/gu)][count]?.index).split('\n');
  return { line: above.length, column: (above.at(-1)?.length ?? 0) + 1 };
}
