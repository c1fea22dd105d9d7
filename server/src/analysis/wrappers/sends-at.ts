import type { Span, WrapperUse } from '../inventory';
import { sameSpan } from '../same-span';

/** Whether this library call is one of the ways in which the wrapper sends. */
export function sendsAt(wrapper: WrapperUse | undefined, libraryCall: Span): boolean {
  const ways = wrapper ? [wrapper.libraryCall, ...wrapper.otherLibraryCalls] : [];
  return ways.some((at) => sameSpan(at, libraryCall));
}
