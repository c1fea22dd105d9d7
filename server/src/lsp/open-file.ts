import { kindOnDisk, readContents } from '../workspace/disk';

/** A document that is open in the editor, and how it stands to its file on the disk. */
export class OpenFile {
  /** What the disk last held. Nothing for a new file that was never saved. */
  private saved: string | undefined;
  private isOnDisk = false;
  private isModified = true;

  /** `wasSaved` says that the editor read the text from the disk, even if the file has gone since. */
  constructor(
    private readonly file: string,
    readonly uri: string,
    private text: string,
    wasSaved: boolean,
  ) {
    if (wasSaved) this.saved = withoutMark(text);
    this.lookAtDisk();
  }

  /** The editor keeps the tab of a moved or deleted file. Without changes in it, it is no part of the project. */
  get isDeleted(): boolean {
    return !this.isOnDisk && !this.isModified;
  }

  get textToReview(): string | undefined {
    return this.isDeleted ? undefined : this.text;
  }

  edit(text: string): void {
    this.text = text;
    this.isModified = withoutMark(text) !== this.saved;
  }

  lookAtDisk(): void {
    this.isOnDisk = kindOnDisk(this.file) === 'file';
    if (this.isOnDisk) this.saved = readContents(this.file).text;
    // Text that the editor has not yet reloaded is behind the disk, which does not make it modified.
    this.isModified &&= withoutMark(this.text) !== this.saved;
  }
}

function withoutMark(text: string): string {
  return text.replace(/^\uFEFF/, '');
}
