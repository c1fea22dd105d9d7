import type ts from 'typescript';
import { Memo } from '../queries/memo';
import { Tracker } from '../queries/reads';
import type { Workspace } from '../workspace/workspace';
import { query } from './query';

/** Everything that has been worked out about one revision of a workspace. */
export class Project {
  readonly project = this;
  readonly memo = new Memo(new Tracker({ revision: 0, fingerprintOf: () => '' }));
  readonly tables = new Map<unknown, unknown>();

  constructor(readonly workspace: Workspace) {}

  /** Parses only the files that hold the word and, if a pattern is given, match it. */
  sourcesMentioning(word: string, pattern?: RegExp): readonly ts.SourceFile[] {
    return sourcesMentioning(this, word, pattern?.source, pattern?.flags);
  }
}

const sourcesMentioning = query((project: Project, word: string, pattern?: string, flags?: string) =>
  project.workspace
    .filesMentioning(word)
    .filter((file) => !pattern || new RegExp(pattern, flags).test(project.workspace.text(file) ?? ''))
    .flatMap((file) => project.workspace.syntax(file) ?? []),
);
