import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { uniqueBy } from '../collections';
import { normalisePath } from '../workspace/paths';
import { shownPath } from './targets';
import { causeOf, UsageError } from './usage-error';

/** Both texts have the file's byte-order mark, if it has one. `before` is absent for a new file. */
export interface PendingWrite {
  file: string;
  before: string | undefined;
  after: string;
}

interface Replacement extends PendingWrite {
  /** Where `file` leads, so that a symbolic link stays one. */
  target: string;
  temporary: string;
}

const INTERRUPTS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/**
 * Writes every file or none. All are written in full beside their places before the first is renamed into its
 * own, and a file that no longer holds `before` is never replaced. A file's imports must come before it.
 */
export function writeAll(writes: PendingWrite[]): void {
  const replacements = onePerTarget(writes.map(replacementFor));
  const done: Replacement[] = [];
  const forEach = (step: (each: Replacement) => void): void =>
    replacements.forEach((each) => {
      try {
        step(each);
      } catch (error) {
        const kept = undo(done).map(({ file }) => shownPath(file));
        const outcome =
          kept.length > 0 ? `only these were changed: ${kept.join(', ')}` : 'nothing was changed';
        throw new UsageError(`cannot write ${shownPath(each.file)}: ${causeOf(error)}; ${outcome}`);
      }
    });

  // A listener keeps Ctrl+C from ending the process between two files.
  const finishFirst = (): void => undefined;
  INTERRUPTS.forEach((signal) => process.on(signal, finishFirst));
  try {
    forEach(stage);
    forEach(refuseIfChanged);
    forEach((each) => {
      replace(each);
      done.push(each);
    });
  } finally {
    replacements.forEach(({ temporary }) => fs.existsSync(temporary) && fs.rmSync(temporary));
    INTERRUPTS.forEach((signal) => process.off(signal, finishFirst));
  }
}

function replacementFor(write: PendingWrite): Replacement {
  const target = fs.existsSync(write.file) ? normalisePath(fs.realpathSync(write.file)) : write.file;
  return { ...write, target, temporary: path.join(path.dirname(target), `.seawall-${randomUUID()}.tmp`) };
}

/** Of a file and a link to it, the file's own text wins: its imports are resolved from where it really is. */
function onePerTarget(replacements: Replacement[]): Replacement[] {
  const files = new Set(replacements.map(({ file }) => file));
  return uniqueBy(
    replacements.filter(({ file, target }) => file === target || !files.has(target)),
    ({ target }) => target,
  );
}

function stage({ target, temporary, after }: Replacement): void {
  const original = fs.statSync(target, { throwIfNoEntry: false });
  // A rename would replace a read-only file.
  if (original) fs.accessSync(target, fs.constants.W_OK);
  fs.writeFileSync(temporary, after, { flag: 'wx', flush: true, mode: original?.mode });
  if (!original) return;
  try {
    fs.chownSync(temporary, original.uid, original.gid);
  } catch {
    // Only root may give a file to someone else.
  }
  fs.chmodSync(temporary, original.mode);
}

function refuseIfChanged({ target, before }: Replacement): void {
  if (before === undefined) {
    if (fs.lstatSync(target, { throwIfNoEntry: false })) throw new Error('it exists already');
  } else if (fs.readFileSync(target, 'utf8') !== before) throw new Error('it has changed since it was read');
}

function replace(replacement: Replacement): void {
  refuseIfChanged(replacement);
  fs.renameSync(replacement.temporary, replacement.target);
}

/** Goes backwards and stops at a file that cannot be put back, which may need the earlier ones. Returns those left. */
function undo(done: Replacement[]): Replacement[] {
  const last = done.findLastIndex(({ before, after, ...places }) => {
    const reverse = { ...places, before: after, after: before ?? '' };
    try {
      if (before === undefined) {
        refuseIfChanged(reverse);
        fs.rmSync(reverse.target);
      } else {
        stage(reverse);
        replace(reverse);
      }
      return false;
    } catch {
      return true;
    }
  });
  return done.slice(0, last + 1);
}
