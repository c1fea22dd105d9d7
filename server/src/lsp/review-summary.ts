import type { FileReview } from '../reviewer';

export function shareOfFiles(reached: number, all: number): string {
  return `${reached.toLocaleString('en')} of ${amount(all, 'file')}`;
}

/** `reviews` are those of the files that were reached, skipped ones included, out of `listed` files. */
export function summaryOf(reviews: FileReview[], listed: number, isPartial: boolean): string {
  const cancelled = `Seawall's review was cancelled after ${shareOfFiles(reviews.length, listed)}`;
  if (reviews.length < listed && !isPartial) return `${cancelled}. The last finished review still applies.`;
  const reviewed = reviews.filter(({ inventory }) => inventory).length;
  const findings = reviews.flatMap((review) => review.findings).length;
  const flagged = reviews.filter((review) => review.findings.length > 0).length;
  const accepted = reviews.flatMap((review) => review.accepted).length;
  const notes = new Set(reviews.flatMap((review) => review.notes.map((note) => note.file + note.message)));
  const opening = isPartial
    ? `${cancelled}, so its findings are partial`
    : `Seawall reviewed ${amount(reviewed, 'file')}`;
  const found = findings > 0 ? `${amount(findings, 'finding')} in ${amount(flagged, 'file')}` : 'no findings';
  return [
    `${opening}: ${found}${isPartial ? ' so far' : ''}.`,
    accepted > 0 && `The baseline accepts ${accepted.toLocaleString('en')}${findings > 0 ? ' more' : ''}.`,
    notes.size > 0 &&
      `The log has ${amount(notes.size, 'warning')} about what could not be read or followed.`,
  ]
    .filter(Boolean)
    .join(' ');
}

function amount(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}
