import type { OutboundCall, Span } from '../../analysis/inventory';
import type { CallNode } from '../../syntax/nodes';
import { callAround, urlsWrittenFor } from '../../syntax/written-urls';
import type { Workspace } from '../../workspace/workspace';
import { callPattern, isTelling, type Pattern } from './path-shapes';

const AFTER_BASE = /^(?:[a-z*]+:\/\/[^/?#]*|\*+(?=[a-z/])|(?=\/))([^?#]*)/i;

/**
 * The paths that callers pass down to a call, as in `ask('/quote')`, which its inventory leaves open. Each entry
 * point gives only one of its ways to the call, so there may be more. Empty unless every one can be read.
 */
export function pathsPassedTo(workspace: Workspace, { request, paths, at }: OutboundCall): Pattern[] {
  if (request.path !== undefined && !request.path.endsWith('*')) return [];
  const callAt = (span: Span): CallNode | undefined => {
    const source = workspace.syntax(span.file);
    return source && callAround(source, span);
  };
  const call = callAt(at);
  if (!call) return [];
  const patterns = new Map<string, Pattern>();
  for (const { entry, steps } of paths) {
    const sites = steps.flatMap((step) => callAt(step.at) ?? []);
    // A handler with no name is not among the steps, but lies in its route's registration.
    for (const url of urlsWrittenFor(call, sites, entry && callAt(entry.at))) {
      const pattern = callPattern(AFTER_BASE.exec(url)?.[1] ?? '');
      if (!isTelling(pattern)) return [];
      patterns.set(url, pattern);
    }
  }
  return [...patterns.values()];
}
