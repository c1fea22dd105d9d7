import type { Frame } from './events';

type Position = Pick<Frame, 'line' | 'column'>;

/** An expression in the user's source. */
export interface Place {
  file: string;
  start: Position;
  end: Position;
}

export function isFileOf(frame: Pick<Frame, 'file'>, file: string): boolean {
  return frame.file.startsWith('/') ? file === frame.file : file.endsWith(`/${frame.file}`);
}

/** The places that hold the nearest frame that is in any. Several, where they cannot be told apart. */
export function placesHolding<Found extends Place>(frames: Frame[], places: readonly Found[]): Found[] {
  for (const frame of frames) {
    // A frame that waits stands at its `await`, just before the expression.
    const onLine = places.filter(
      ({ file, start, end }) => start.line <= frame.line && frame.line <= end.line && isFileOf(frame, file),
    );
    const around = onLine.filter(({ start, end }) => compare(start, frame) <= 0 && compare(frame, end) < 0);
    const [innermost] = around.sort((a, b) => compare(b.start, a.start) || compare(a.end, b.end));
    if (innermost)
      return around.filter(
        ({ start, end }) => !compare(start, innermost.start) && !compare(end, innermost.end),
      );
    if (onLine.length > 0) return onLine;
  }
  return [];
}

function compare(first: Position, second: Position): number {
  return first.line - second.line || first.column - second.column;
}
