import type { Project } from '../../analysis/project';
import type { CallNode } from '../../syntax/nodes';
import type { Draft } from '../edits/draft';
import type { Site } from '../site';
import type { Answer } from './answer';

/** A read whose answer is only shown, and so may get a fallback. */
export interface Read {
  draft: Draft;
  project: Project;
  site: Site;
  /** The expression whose value the fallback stands in for. */
  result: CallNode;
  answer: Answer;
}
