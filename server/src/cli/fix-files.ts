import { isUtf8 } from 'node:buffer';
import { accessSync, constants, existsSync, lstatSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { shownPath } from './targets';
import { UsageError } from './usage-error';

/** Both texts have the file's byte-order mark, if it has one. `before` is absent for a new file. */
export interface PendingWrite {
  file: string;
  before: string | undefined;
  after: string;
}

const BYTE_ORDER_MARK = '\uFEFF';

/** Writing any other encoding back as UTF-8 would damage it. */
export function whyUnwritable(file: string): string | undefined {
  return existsSync(file) && !isUtf8(readFileSync(file)) ? 'its file is not UTF-8' : undefined;
}

/** Refuses a file that is not, byte for byte, the one that the fix was worked out for. */
export function pendingWrite({ file, before, after }: PendingWrite): PendingWrite {
  const refuse = (cause: string): never => {
    throw new UsageError(`${shownPath(file)} ${cause}; nothing was changed`);
  };
  if (before === undefined) {
    return lstatSync(file, { throwIfNoEntry: false }) ? refuse('exists already') : { file, before, after };
  }
  const text = readFileSync(file, 'utf8');
  const mark = text.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : '';
  return text === mark + before
    ? { file, before: text, after: mark + after }
    : refuse('has changed since it was read');
}

/** Each file is written beside its place and then renamed, so an interruption leaves it whole. */
export function writeAll(writes: PendingWrite[]): void {
  for (const { file, before } of writes) {
    accessSync(dirname(file), constants.W_OK);
    if (before !== undefined) accessSync(file, constants.W_OK);
  }
  for (const { file, after } of writes) writeFileAtomic.sync(file, after);
}
