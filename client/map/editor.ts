import type { FromMap } from './messages';

/** What outlives a reload. The name finds the dependency again once a fix has changed or ended its risk. */
export interface Choices {
  chosen?: { id: string; name: string };
  filter: string;
}

interface Editor {
  postMessage(message: FromMap): void;
  getState(): Choices | undefined;
  setState(state: Choices): void;
}

declare const acquireVsCodeApi: (() => Editor) | undefined;

/** Absent in an exported file. */
export const editor = typeof acquireVsCodeApi === 'function' ? acquireVsCodeApi() : undefined;
