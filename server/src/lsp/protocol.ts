import type { Position, Range } from 'vscode-languageserver';
import type { Coverage, ProtectionName } from '../summary/protections';
import type { FileRole } from '../workspace/workspace';

/** What the extension asks of the server beyond the standard protocol. The two ship together. */
export interface Requests {
  'seawall/dependencies': { params: object; result: DependencyOverview[] };
  'seawall/fileStatus': { params: { uri: string }; result: FileStatus | null };
}

/** Sent each time the server has caught up with a change. */
export const DID_REVIEW = 'seawall/didReview';
export const REVIEW_WORKSPACE = 'seawall.reviewWorkspace';

export interface Cursor {
  uri: string;
  position: Position;
}

export interface DependencyOverview {
  name: string;
  /** The worst first. */
  calls: CallOverview[];
}

export interface CallOverview {
  uri: string;
  range: Range;
  callee: string;
  coverage: Record<ProtectionName, Coverage>;
}

export interface FileStatus {
  role: FileRole;
  calls: number;
  findings: number;
  /** Imports that could not be followed and may reach the network. */
  blindSpots: string[];
  notes: string[];
}
