import type { CascadeTarget } from '../../server/src/lsp/protocol';
import type { ToHost } from './messages';
import type { Settings } from './settings';

/** What outlives a reload. */
interface Remembered {
  target?: CascadeTarget;
  visit: string;
  settings: Settings;
}

interface Editor {
  postMessage(message: ToHost): void;
  getState(): Remembered | undefined;
  setState(state: Remembered): void;
}

declare const acquireVsCodeApi: (() => Editor) | undefined;

/** Absent in an exported file. */
export const editor = typeof acquireVsCodeApi === 'function' ? acquireVsCodeApi() : undefined;
