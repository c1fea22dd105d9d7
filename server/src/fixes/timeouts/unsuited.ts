import type { OutboundCall, RenderPart } from '../../analysis/inventory';
import type { Bound } from '../../catalog/client-entry';
import { boundsOf, boundsOnCall } from '../../plan/bounds';
import type { Reviewer } from '../../reviewer';
import type { Draft } from '../edits/draft';
import { withhold } from '../fix';
import { allCalls } from '../site';

// Both follow "it" or "the call at a.ts:4".
export const CUTS_FEED =
  'is a stream that may never end, which a timeout would cut off while it is healthy; use a timer that you clear once the stream has opened';
export const ENDS_SHARING =
  "may be made several times in one render, and Next.js shares only a fetch that has no signal; wrap its function in React's cache first";

/** Withholds a timeout that would change what a call does with a healthy dependency. */
export function refuseUnsuited(draft: Draft, reviewer: Reviewer, call: OutboundCall): void {
  if (call.mayNeverEnd && !boundsOnCall(boundsOf(call), call.operation).some(endsAtHeaders))
    withhold(`it ${CUTS_FEED}`);
  if (!call.renderParts) return;
  if (isSharedInRender([call]) || isSharedInRender(allCalls(draft, reviewer).filter(isLike(call))))
    withhold(`it ${ENDS_SHARING}`);
}

export function endsAtHeaders(bound: Bound): boolean {
  return 'covers' in bound && bound.covers === 'headers';
}

/** Whether one render can make these equal calls more than once. */
export function isSharedInRender(calls: OutboundCall[]): boolean {
  const parts = calls.flatMap(({ renderParts = [], fanOut }): RenderPart[] =>
    fanOut ? [...renderParts, ...renderParts] : renderParts,
  );
  const pages = new Set(parts.map(({ page }) => page));
  return parts.length > 1 && (pages.has(undefined) || pages.size < parts.length);
}

function isLike({ dependency, request }: OutboundCall): (other: OutboundCall) => boolean {
  return (other) =>
    !other.leftToCallers.timeout &&
    !other.leftToCallers.dependency &&
    other.dependency.name === dependency.name &&
    other.request.path === request.path;
}
