import { basename } from 'node:path/posix';
import { MarkupKind } from 'vscode-languageserver';
import { URI } from 'vscode-uri';
import type { OutboundCall, Span } from '../analysis/inventory';
import { factsAbout } from '../summary/call-facts';
import { isBefore } from './positions';
import type { Session } from './session';

export function registerHover(session: Session): void {
  session.capabilities.hoverProvider = true;
  session.connection.onHover(({ textDocument: { uri }, position }) => {
    const call = session.callAt({ uri, position });
    const range = call && session.rangeOf(call.at);
    // The arguments have hovers of their own.
    if (!call || !range || isBefore(range.end, position)) return null;
    return { range, contents: { kind: MarkupKind.Markdown, value: describe(session, call) } };
  });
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

/** Names come from the user's code, and must not turn into links, images or icons. */
function asText(text: string): string {
  return text.replaceAll(/\p{Cc}/gu, ' ').replaceAll(/[\\`*_[\]<>()!#&|~$@]|:(?=\/\/)|(?<=www)\./g, '\\$&');
}
