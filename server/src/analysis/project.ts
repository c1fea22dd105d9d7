import type ts from 'typescript';
import type { Workspace } from '../workspace/workspace';
import { getOrCreate } from '../collections';
import { Memo } from './values/memo';

/** Everything that has been worked out about one revision of a workspace. */
export class Project {
  readonly memo = new Memo();
  private readonly tables = new Map<unknown, Map<unknown, unknown>>();

  constructor(readonly workspace: Workspace) {}

  /** The table in which a function keeps its results. */
  table<Key, Item>(user: unknown): Map<Key, Item> {
    return getOrCreate(this.tables, user, () => new Map()) as Map<Key, Item>;
  }

  /** For questions that cannot lead back to themselves. The others go through `memo`. */
  remember<Item>(user: unknown, key: unknown, compute: () => Item): Item {
    return getOrCreate(this.table<unknown, Item>(user), key, compute);
  }

  /** Parses only the files that hold the word and, if a pattern is given, match it. */
  sourcesMentioning(word: string, pattern?: RegExp): readonly ts.SourceFile[] {
    return this.remember(Project, `${word} ${pattern}`, () =>
      this.workspace
        .filesMentioning(word)
        .filter((file) => !pattern || pattern.test(this.workspace.text(file) ?? ''))
        .flatMap((file) => this.workspace.syntax(file) ?? []),
    );
  }
}
