import type { SettingsComment } from '../analysis/comments';
import type { Span } from '../analysis/inventory';
import type { Reviewer } from '../reviewer';

/** The nearest comment that gives a number for the first of these places that has one. */
export function statedFor(
  reviewer: Reviewer,
  field: 'slots' | 'perSecond' | 'p50Ms' | 'p99Ms',
  places: Span[],
): SettingsComment | undefined {
  for (const { file, start } of places) {
    const comment = reviewer
      .review(file)
      .inventory?.comments.settings.findLast(
        (each) => each[field] !== undefined && each.covers.start <= start && start < each.covers.end,
      );
    if (comment) return comment;
  }
  return undefined;
}
