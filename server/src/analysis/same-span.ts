import type { Span } from './inventory';

export function sameSpan(first: Span | undefined, second: Span | undefined): boolean {
  return !!first && first.file === second?.file && first.start === second.start && first.end === second.end;
}
