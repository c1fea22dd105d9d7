import { holdsWord, WordTable } from './word-table';

/** Each word that is typed on the way to a name may be looked for, so answers are not kept for ever. */
const MAX_ANSWERS = 20_000;

/** Which files hold a word. An edit costs only the answers that it changes. */
export class WordIndex {
  private readonly texts: string[];
  private readonly table: WordTable;
  private readonly answers = new Map<string, { files: string[]; edits: number }>();
  /** For each edited file, how many edits there had been after its last. */
  private readonly edited = new Map<number, number>();
  private edits = 0;

  /** `textOf` gives the empty text for a file that is not to be searched. */
  constructor(
    private readonly files: readonly string[],
    private readonly textOf: (file: string) => string,
  ) {
    this.texts = files.map(textOf);
    this.table = new WordTable(files.length);
    this.texts.forEach((text, index) => this.table.add(index, text));
  }

  filesWith(word: string): readonly string[] {
    const known = this.answers.get(word);
    if (known?.edits === this.edits) return known.files;
    const holds = (index: number): boolean => holdsWord(this.texts[index] ?? '', word);
    const isCurrent =
      known &&
      [...this.edited].every(
        ([index, edits]) =>
          edits <= known.edits || holds(index) === known.files.includes(this.files[index] ?? ''),
      );
    const files = isCurrent
      ? known.files
      : this.table.candidates(word).flatMap((index) => (holds(index) && this.files[index]) || []);
    this.answers.set(word, { files, edits: this.edits });
    return files;
  }

  update(changed: readonly string[]): void {
    if (this.answers.size > MAX_ANSWERS) this.answers.clear();
    for (const file of changed) {
      const index = this.files.indexOf(file);
      if (index < 0) continue;
      this.table.add(index, (this.texts[index] = this.textOf(file)));
      this.edited.set(index, ++this.edits);
    }
  }
}
