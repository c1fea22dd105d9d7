import type { Span } from '../analysis/inventory';
import type { Workspace } from '../workspace/workspace';
import { shownPath } from './targets';

export interface JsonPlace {
  file: string;
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
}

export function jsonPlace(workspace: Workspace, { file, start, end }: Span): JsonPlace {
  const last = workspace.position(file, end);
  return {
    file: shownPath(file),
    ...workspace.position(file, start),
    endLine: last.line,
    endColumn: last.column,
  };
}
