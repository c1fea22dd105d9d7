import { createHash } from 'node:crypto';
import type { OutboundCall } from '../analysis/inventory';
import { sameSpan } from '../analysis/same-span';
import { identityAt, scopesIn, shapeAt } from '../syntax/code-identity';
import type { Workspace } from '../workspace/workspace';
import type { Bookmark, Marks } from './bookmark';

interface Likeness {
  marks: (keyof Marks)[];
  provided?(before: Marks, after: Marks, scopes: Set<string>): boolean;
}

/** The closest first. Each allows for one kind of edit; a call that is less alike is another call. */
const LIKENESSES: Likeness[] = [
  { marks: ['code', 'request', 'scope', 'result'] },
  // Its address or its dependency's name was changed elsewhere.
  { marks: ['code', 'scope', 'result'] },
  // Its variable was renamed.
  { marks: ['code', 'request', 'scope'] },
  // Its options were edited.
  { marks: ['head', 'request', 'scope', 'result'] },
  // It was wrapped, which may move an argument into a variable.
  { marks: ['request', 'scope', 'result'], provided: (before, after) => after.depth > before.depth },
  // Its function was renamed.
  { marks: ['code', 'request', 'result'], provided: (before, _, scopes) => !scopes.has(before.scope) },
];

/** `calls` are all those of the call's file. */
export function bookmarkOf(workspace: Workspace, call: OutboundCall, calls: OutboundCall[]): Bookmark {
  return {
    textHash: hashOf(workspace.text(call.at.file) ?? ''),
    calls: marksOf(workspace, calls),
    index: calls.findIndex(({ expression }) => sameSpan(expression, call.expression)),
  };
}

/** The bookmarked call among a file's calls of today. Nothing if it has gone, or if it cannot be told from another. */
export function followCall(
  workspace: Workspace,
  bookmark: Bookmark,
  calls: OutboundCall[],
): OutboundCall | undefined {
  const own = bookmark.calls[bookmark.index];
  const source = calls[0] && workspace.syntax(calls[0].at.file);
  if (!own || !source) return undefined;
  const today = marksOf(workspace, calls);
  const trustsOrder = !bookmark.wasLost || bookmark.textHash === hashOf(source.text);
  let [before, after] = [bookmark.calls, today];
  for (const { marks, provided } of LIKENESSES) {
    const keyOf = (call: Marks): string => JSON.stringify(marks.map((mark) => call[mark]));
    const isAlike = (call: Marks): boolean => keyOf(call) === keyOf(own);
    const [were, are] = [before.filter(isAlike), after.filter(isAlike)];
    const found = were.length === are.length && (trustsOrder || are.length === 1) && are[were.indexOf(own)];
    if (found && (provided?.(own, found, scopesIn(source)) ?? true)) return calls[today.indexOf(found)];

    // The other calls that are accounted for cannot stand in for this one.
    const earlier = new Set(before.map(keyOf));
    const kept = new Set(after.map(keyOf).filter((key) => earlier.has(key)));
    const isOpen = (call: Marks): boolean => isAlike(call) || !kept.has(keyOf(call));
    [before, after] = [before.filter(isOpen), after.filter(isOpen)];
  }
  return undefined;
}

function marksOf(workspace: Workspace, calls: OutboundCall[]): Marks[] {
  return calls.flatMap(({ at, client, dependency, request: { method, path } }) => {
    const source = workspace.syntax(at.file);
    const request = JSON.stringify([client, dependency.name, method, path]);
    return source ? { ...identityAt(source, at), ...shapeAt(source, at), request } : [];
  });
}

function hashOf(text: string): string {
  return createHash('sha256').update(text).digest('base64');
}
