/** What an answer rests on: one input, or the reads of several other answers. */
export type Read = Input | ReadSet;

/** Something outside the analysis, such as a file's content or where an import leads, as it was when it was read. */
export interface Input {
  key: string;
  fingerprint: string;
  /** The last revision at which it was known to hold. */
  checkedAt: number;
}

export interface ReadSet {
  members: readonly Read[];
  checkedAt: number;
}

export interface InputSource {
  readonly revision: number;
  /** Equal fingerprints mean that the input gives the same value. */
  fingerprintOf(key: string): string;
}

/** A read that has been seen to change is never trusted again, even if the change is undone. */
const CHANGED = -2;
export const UNCHECKED = -1;

/** Records what each computation reads, and tells whether that still holds. */
export class Tracker {
  private readonly inputs = new Map<string, Input>();
  /** The reads of every computation in progress, outermost first. */
  private readonly log: Read[] = [];
  private start = 0;

  constructor(private readonly source: InputSource) {}

  readInput(key: string): void {
    this.record(this.inputFor(key));
  }

  record(read: Read | undefined): void {
    if (read && (this.log.length === this.start || this.log.at(-1) !== read)) this.log.push(read);
  }

  /** Starts a computation. What it returns goes to `end`. */
  begin(): number {
    const outer = this.start;
    this.start = this.log.length;
    return outer;
  }

  /** What the computation read, which the one around it has then read too. */
  end(outer: number): Read | undefined {
    const { log, start } = this;
    this.start = outer;
    if (log.length === start) return undefined;
    const members = log.length === start + 1 ? undefined : [...new Set(log.splice(start))];
    const read = members ? { members, checkedAt: this.source.revision } : log.pop();
    this.record(read);
    return read;
  }

  /** For the outermost computation. Nothing is left behind if it throws. */
  track<Result>(compute: () => Result): { result: Result; read: Read } {
    try {
      const result = compute();
      return { result, read: { members: [...new Set(this.log)], checkedAt: this.source.revision } };
    } finally {
      this.log.length = this.start = 0;
    }
  }

  holds(read: Read | undefined): boolean {
    if (!read) return true;
    const { revision } = this.source;
    if (read.checkedAt === revision || read.checkedAt === CHANGED) return read.checkedAt === revision;
    const holds =
      'members' in read
        ? read.members.every((member) => this.holds(member))
        : this.inputFor(read.key).fingerprint === read.fingerprint && read.checkedAt !== CHANGED;
    read.checkedAt = holds ? revision : CHANGED;
    return holds;
  }

  private inputFor(key: string): Input {
    const { revision } = this.source;
    const known = this.inputs.get(key);
    if (known?.checkedAt === revision) return known;
    const fingerprint = this.source.fingerprintOf(key);
    const input = known?.fingerprint === fingerprint ? known : { key, fingerprint, checkedAt: revision };
    if (known) known.checkedAt = known === input ? revision : CHANGED;
    this.inputs.set(key, input);
    return input;
  }
}
