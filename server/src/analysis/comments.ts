import type { Span } from './inventory';

export interface FileComments {
  ignores: IgnoreComment[];
  settings: SettingsComment[];
  problems: { at: Span; message: string }[];
}

export interface IgnoreComment {
  at: Span;
  /** The next statement, or the whole file. */
  covers: Span;
  /** As written, known or not. */
  rules: { name: string; at: Span }[];
}

export interface SettingsComment {
  at: Span;
  covers: Span;
  dependency?: string;
  p50Ms?: number;
  p99Ms?: number;
  perSecond?: number;
  slots?: number;
}
