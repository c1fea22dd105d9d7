import type { Range } from 'vscode-languageserver';
import type { OutboundCall, Span } from '../analysis/inventory';
import { spanKey } from '../analysis/same-span';
import { isTimeoutRule } from '../fixes/timeouts/timeout-fixes';
import { libraryCallBehind } from '../plan/root';
import type { Finding } from '../rules/finding';
import { isBefore } from './positions';
import type { Session } from './session';

/**
 * The findings on the first place that the range touches, and on the innermost call or client whose arguments it
 * is in. Those that the baseline accepts are among them, as they can still be mended.
 */
export function findingsAt(session: Session, file: string, range: Range): Finding[] {
  const touches = (span: Span): boolean => {
    const { start, end } = session.rangeOf(span);
    return !isBefore(end, range.start) && !isBefore(range.end, start);
  };
  const { calls = [], stores = [] } = session.review(file).inventory ?? {};
  const all = findingsIn(session, file);
  const touched = all.find(({ at }) => touches(at));
  const around = [...calls, ...stores]
    .filter(
      ({ expression }) => touches(expression) && !isBefore(range.start, session.rangeOf(expression).start),
    )
    .sort((one, other) => one.at.end - other.at.end)
    .at(-1);
  return [
    ...all.filter(({ at }) => at.start === touched?.at.start),
    ...all.filter(({ at }) => at.start !== touched?.at.start && at.start === around?.at.start),
  ];
}

/** Where no caller decides a wrapper's timeout, it is reported inside the wrapper, and a caller has no finding. */
export function timeoutFindingsBehind(session: Session, call: OutboundCall): Finding[] {
  const library = call.wrapper && libraryCallBehind(session.reviewerOf(call.at.file), call);
  if (!library || !call.leftToCallers.timeout) return [];
  return findingsIn(session, library.at.file).filter(
    ({ rule, at }) => isTimeoutRule(rule) && spanKey(at) === spanKey(library.at),
  );
}

function findingsIn(session: Session, file: string): Finding[] {
  const { findings, accepted } = session.review(file);
  return [...findings, ...accepted].sort((one, other) => one.at.start - other.at.start);
}
