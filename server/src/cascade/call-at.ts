import type { OutboundCall } from '../analysis/inventory';
import type { Reviewer } from '../reviewer';
import type { Position } from '../workspace/workspace';

/** The innermost call at a position or, failing that, the first that touches its line. */
export function callAt(
  reviewer: Reviewer,
  file: string,
  { line, column }: Position,
): OutboundCall | undefined {
  const onLine = (reviewer.review(file).inventory?.calls ?? []).flatMap((call) => {
    const start = reviewer.workspace.position(file, call.expression.start);
    const end = reviewer.workspace.position(file, call.expression.end);
    const isAround =
      (start.line < line || start.column <= column) && (line < end.line || column <= end.column);
    return start.line <= line && line <= end.line ? [{ call, isAround }] : [];
  });
  return (onLine.findLast(({ isAround }) => isAround) ?? onLine[0])?.call;
}
