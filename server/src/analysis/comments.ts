import type { Span } from './inventory';

export interface FileComments {
  ignores: IgnoreComment[];
  settings: SettingsComment[];
  problems: CommentProblem[];
}

export interface CommentProblem {
  at: Span;
  message: string;
  correction?: { title: string; at: Span; text: string };
}

export interface IgnoreComment {
  at: Span;
  /** The next statement or line, or the whole file. */
  covers: Span;
  /** As written, known or not. A word after a colon is a rule if it is known, and else begins the reason. */
  rules: { name: string; at: Span; mayBeReason?: true }[];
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
