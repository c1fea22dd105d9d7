import { basename } from 'node:path/posix';
import { MarkupKind, Range, type Position } from 'vscode-languageserver';
import { URI } from 'vscode-uri';
import { append } from '../collections';
import type { BlindSpot, OutboundCall, Span } from '../analysis/inventory';
import { factsAbout } from '../summary/call-facts';
import { blindSpotIn } from './blind-spot-actions';
import { offersAt } from './fix-offers';
import { isBefore } from './positions';
import type { Session } from './session';

export function registerHover(session: Session): void {
  session.capabilities.hoverProvider = true;
  session.connection.onHover(({ textDocument: { uri }, position }) => {
    const call = session.callAt({ uri, position });
    const range = call && session.rangeOf(call.at);
    // The arguments have hovers of their own.
    const isOnCallee = call && range && !isBefore(range.end, position);
    const file = session.fileOf(uri);
    if (file === undefined || (call && !isOnCallee)) return null;
    const spot = call ? undefined : blindSpotIn(session, file, { start: position, end: position });
    const parts = [
      ...(spot ? [describeBlindSpot(spot)] : []),
      ...(call ? [describe(session, call)] : []),
      ...withheldAt(session, uri, position),
    ];
    if (parts.length === 0) return null;
    return { range, contents: { kind: MarkupKind.Markdown, value: parts.join('\n\n') } };
  });
}

/** The editor shows no reason on a disabled action, so the reasons stand here. */
function withheldAt(session: Session, uri: string, position: Position): string[] {
  const titles = new Map<string, string[]>();
  const line = session.documents.get(uri)?.getText(Range.create(position.line, 0, position.line + 1, 0));
  // A policy module's additions are on offer all through it, so their reasons stand only on its exports.
  const isOnItem = session.callAt({ uri, position }) !== undefined || /^export/.test(line ?? '');
  const offers = offersAt(session, uri, { start: position, end: position });
  for (const { fix, outcome } of offers.filter(({ findings }) => isOnItem || findings.length > 0)) {
    const result = outcome(true);
    if (result && 'withheld' in result) append(titles, result.withheld, fix.title);
  }
  const lines = [...titles].map(
    ([reason, all]) => `- ${all.map((each) => `"${asText(each)}"`).join(', ')}: ${asText(reason)}`,
  );
  return lines.length > 0 ? ['Fixes that Seawall withholds:', lines.join('\n')] : [];
}

function describe(session: Session, call: OutboundCall): string {
  const link = (at: Span): string => {
    const line = session.rangeOf(at).start.line + 1;
    return `[${asText(basename(at.file))}:${line}](<${URI.file(at.file).toString()}#L${line}>)`;
  };
  const lines = factsAbout(call).map(
    ({ label, text, at }) => `- ${label}: ${asText(text)}${at ? `, at ${link(at)}` : ''}`,
  );
  return [`Seawall: a call to **${asText(call.dependency.name)}**`, '', ...lines].join('\n');
}

function describeBlindSpot({ module, reason }: BlindSpot): string {
  return `Seawall: this call into **${asText(module)}** is not reviewed: ${asText(reason)}. A quick fix declares it.`;
}

/** Names come from the user's code, and must not turn into links, images or icons. */
function asText(text: string): string {
  return text.replaceAll(/\p{Cc}/gu, ' ').replaceAll(/[\\`*_[\]<>()!#&|~$@]|:(?=\/\/)|(?<=www)\./g, '\\$&');
}
