import type { CodeActionKind } from 'vscode-languageserver';
import type { Outcome } from '../fixes/work-out';
import type { Finding } from '../rules/finding';

/** A line of the light bulb's menu. */
export interface Choice {
  title: string;
  kind: CodeActionKind;
  findings?: Finding[];
  isPreferred?: boolean;
  /** It is never withheld once it is chosen, though its changes may be put off. */
  isCertain?: boolean;
  /** With `mayDefer`, absent where that would take long. */
  outcome(mayDefer: boolean): Outcome | undefined;
}
