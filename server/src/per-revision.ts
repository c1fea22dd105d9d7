import type { Reviewer } from './reviewer';

/** Keeps what is worked out from many reviews, until the workspace changes. */
export function perRevision<Result>(compute: (reviewer: Reviewer) => Result): (reviewer: Reviewer) => Result {
  const kept = new WeakMap<Reviewer, { revision: number; result: Result }>();
  return (reviewer) => {
    const { revision } = reviewer.workspace;
    let known = kept.get(reviewer);
    if (known?.revision !== revision) kept.set(reviewer, (known = { revision, result: compute(reviewer) }));
    return known.result;
  };
}
