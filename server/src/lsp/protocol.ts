import type { Position, Range, WorkspaceEdit } from 'vscode-languageserver';
import type { Cascade, Editing, Edits, Protections } from '../../../simulation/study/cascade';
import type { Bookmark } from '../cascade/bookmark';
import type { StoreKind } from '../catalog/store-entry';
import type { RiskMap } from '../risks/risk-map';
import type { Coverage, ProtectionName } from '../summary/protections';
import type { FileRole } from '../workspace/workspace';

/** What the extension asks of the server beyond the standard protocol. The two ship together. */
export interface Requests {
  'seawall/dependencies': { params: object; result: (DependencyOverview | StoreOverview)[] };
  'seawall/riskMap': { params: object; result: RiskMap };
  'seawall/cascade': {
    params: CascadeTarget;
    /** `dependency` is the name that `seawall calls` gives. The cascade's own may be that of the service which answers. */
    result: { cascade: Cascade; target: CascadeTarget; dependency: string } | null;
  };
  /** Slower and more complete than the cascade's own `editing`. */
  'seawall/reviewSwitches': { params: CascadeTarget; result: Editing | null };
  'seawall/saveFigures': {
    params: CascadeTarget & { edits: Edits };
    result: { edit: WorkspaceEdit } | { withheld: string };
  };
  'seawall/protect': {
    params: CascadeTarget & { values: Protections };
    result: { edit: WorkspaceEdit; notes: string[] } | { withheld: string };
  };
  'seawall/importTraces': {
    params: { folderUri: string; uris: string[]; sampleRate?: number; services?: string[] };
    result:
      | { summary: string; report: string[]; unmatchedHosts: number; isRateUnknown: boolean }
      | { refused: string; choices?: string[] };
  };
  /** The URI of the file's project, or of its workspace folder where that lies inside the project. */
  'seawall/projectFolder': { params: { uri: string }; result: string | null };
  'seawall/fileStatus': { params: { uri: string }; result: FileStatus | null };
  'seawall/reviewWorkspace': { params: { progressToken: string }; result: ReviewOutcome };
}

/** Sent each time the server has caught up with a change. */
export const DID_REVIEW = 'seawall/didReview';
export const REVIEW_WORKSPACE = 'seawall.reviewWorkspace';

export interface Cursor {
  uri: string;
  position: Position;
}

/** The call that a cascade is about. Once it has a `bookmark`, that alone finds it, wherever edits have moved it. */
export interface CascadeTarget extends Cursor {
  bookmark?: Bookmark;
  /** The name of the chosen entry point. */
  entry?: string;
}

/** The worst risk that a dependency has a part in. */
export interface RiskOverview {
  rank: number;
  summary: string;
  reasons: string[];
}

export interface DependencyOverview {
  name: string;
  risk?: RiskOverview;
  /** The worst first. */
  calls: CallOverview[];
}

export interface CallOverview {
  uri: string;
  range: Range;
  callee: string;
  /** What tells it from the dependency's other calls, such as its function or its request. */
  label: string;
  coverage: Record<ProtectionName, Coverage>;
}

export interface StoreOverview {
  name: string;
  kind: StoreKind;
  risk?: RiskOverview;
  /** The worst first. */
  clients: ClientOverview[];
}

export interface ClientOverview {
  uri: string;
  range: Range;
  callee: string;
  label: string;
  /** Whether the wait in which callers would pile up has a limit. */
  bounded: Coverage;
  /** Its pool size and that wait. */
  summary: string;
  facts: string[];
}

export interface ReviewOutcome {
  summary: string;
  /** It was cancelled, and no other review has covered the remaining files. */
  isPartial: boolean;
  hasWarnings: boolean;
}

export interface FileStatus {
  role: FileRole;
  isDeleted: boolean;
  calls: number;
  stores: number;
  findings: number;
  /** The findings that the baseline hides. */
  accepted: number;
  /** Imports that could not be followed and may reach the network. */
  blindSpots: string[];
  notes: string[];
}
