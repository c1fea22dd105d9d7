/** Offsets into a file's text. */
export interface Span {
  file: string;
  start: number;
  end: number;
}
