import type { CascadeTarget } from '../../server/src/lsp/protocol';
import type { Cascade, Edits, Protections, Source } from '../../simulation/study/cascade';

export interface Notice {
  about: 'apply' | 'save' | 'page';
  lines: string[];
}

export type ToPage =
  | { kind: 'cascade'; cascade: Cascade; target: CascadeTarget; visit: string; drillRefusal?: string }
  /** The call is no longer in the code. */
  | { kind: 'lost'; target: CascadeTarget }
  | ({ kind: 'notice' } & Notice);

export type ToHost =
  /** With what the page remembers, which after a reload is more than the host does. */
  | { kind: 'ready'; target?: CascadeTarget; visit: string }
  | { kind: 'choose-entry'; entry: string }
  | { kind: 'reveal'; source: Source }
  | { kind: 'drill'; fault?: DrillFault }
  | EditRequest;

export type DrillFault = { kind: 'slow'; delayMs: number } | { kind: 'down' };

export type EditRequest = { kind: 'apply'; protections: Protections } | { kind: 'save'; edits: Edits };
