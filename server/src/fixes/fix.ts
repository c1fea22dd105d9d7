import type { Switch } from '../../../simulation/study/cascade';
import type { Finding } from '../rules/finding';
import type { Draft } from './edits/draft';

/** Thrown where a fix cannot be placed safely. The message is the reason, for the user. */
export class Withheld extends Error {}

/** Thrown in a quick draft by a fix that has to review the whole workspace first. */
export class TooSlow extends Error {}

export function withhold(reason: string): never {
  throw new Withheld(reason);
}

/** The finding that a fix is for. */
export type Mended = Pick<Finding, 'rule' | 'at'>;

/** A fix on offer. Nothing is worked out until it is written into a draft. */
export interface Fix {
  title: string;
  isPreferred?: boolean;
  mends?: Mended;
  /** Why a person has to choose it. It is offered, and never applied in bulk. */
  decision?: string;
  /** The dependency whose values the user chose. */
  chosenFor?: string;
  /** What the user chose to take from that dependency's calls. */
  removes?: Switch;
  /** It changes no code, so there is nothing to check. */
  isComment?: boolean;
  /** Throws `Withheld`. */
  write(draft: Draft): void;
}

export interface TextEdit {
  start: number;
  end: number;
  text: string;
}

export interface FileChange {
  file: string;
  /** The text that the edits apply to. Absent for a new file. */
  before: string | undefined;
  /** In order, and none overlaps another. */
  edits: TextEdit[];
}

export interface Changes {
  /** New files come first, so that no import is ever written before its target. */
  files: FileChange[];
  /** What the user still has to do or know. */
  notes: string[];
}

export function textAfter({ before = '', edits }: FileChange): string {
  const kept = edits.map(({ start, text }, index) => before.slice(edits[index - 1]?.end ?? 0, start) + text);
  return kept.join('') + before.slice(edits.at(-1)?.end ?? 0);
}
