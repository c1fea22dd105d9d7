import type { Span } from './inventory';

export function sameSpan(first: Span | undefined, second: Span | undefined): boolean {
  return !!first && first.file === second?.file && first.start === second.start && first.end === second.end;
}

/** Equal for the same span, to look one up in a map. */
export function spanKey({ file, start, end }: Span): string {
  return `${file} ${start} ${end}`;
}
