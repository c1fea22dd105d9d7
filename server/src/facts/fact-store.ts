import type { Workspace } from '../workspace/workspace';
import type { FileFacts } from './file-facts';
import { readFacts } from './read-facts';

export interface StoredFacts {
  hash: string;
  facts: FileFacts;
}

/** Each file's facts, read once for each content hash. */
export class FactStore {
  /** How many files have been parsed for their facts. */
  filesRead = 0;

  constructor(
    private readonly workspace: Workspace,
    readonly byFile = new Map<string, StoredFacts>(),
  ) {}

  known(file: string): FileFacts | undefined {
    const stored = this.byFile.get(file);
    return stored?.hash === this.workspace.contentHash(file) ? stored.facts : undefined;
  }

  of(file: string): FileFacts | undefined {
    const known = this.known(file);
    if (known) return known;
    const source = this.workspace.syntax(file, 'if-room');
    if (!source) return undefined;
    this.filesRead++;
    const facts = readFacts(source);
    this.byFile.set(file, { hash: this.workspace.contentHash(file), facts });
    return facts;
  }
}
