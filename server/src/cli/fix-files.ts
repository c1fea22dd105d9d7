import { isUtf8 } from 'node:buffer';
import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { shownPath } from './targets';
import { UsageError } from './usage-error';
import type { PendingWrite } from './write-files';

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
  const text = existsSync(file) ? readFileSync(file, 'utf8') : refuse('has been deleted');
  const mark = text.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : '';
  return text === mark + before
    ? { file, before: text, after: mark + after }
    : refuse('has changed since it was read');
}
