import { basename } from 'node:path/posix';
import { Range } from 'vscode-languageserver';
import { URI } from 'vscode-uri';
import { append } from '../collections';
import type { BlindSpot, Span } from '../analysis/inventory';
import { factsAbout, type Fact } from '../summary/call-facts';
import { measuredFacts } from '../summary/measured-facts';
import { factsAboutStore } from '../summary/store-facts';
import { blindSpotIn } from './blind-spot-actions';
import { supportOf } from './client-support';
import { offersAt } from './fix-offers';
import { MARKDOWN, PLAIN_TEXT, type Markup } from './markup';
import { isBefore } from './positions';
import type { Cursor } from './protocol';
import type { Session } from './session';

interface Subject {
  at: Span;
  /** What it is to the dependency. */
  relation: string;
  name: string;
  facts: Fact[];
}

export function registerHover(session: Session): void {
  session.capabilities.hoverProvider = true;
  session.connection.onHover(({ textDocument: { uri }, position }) => {
    const file = session.fileOf(uri);
    if (file === undefined) return null;
    const subject = subjectAt(session, file, { uri, position });
    const range = subject && session.rangeOf(subject.at);
    // The arguments have hovers of their own.
    if (range && isBefore(range.end, position)) return null;
    const spot = subject ? undefined : blindSpotIn(session, file, { start: position, end: position });
    const markup = supportOf(session).markdownHover ? MARKDOWN : PLAIN_TEXT;
    const parts = [
      ...(spot ? [describeBlindSpot(spot, markup)] : []),
      ...(subject ? [describe(session, subject, markup)] : []),
      ...withheldAt(session, { uri, position }, markup),
    ];
    if (parts.length === 0) return null;
    return { range, contents: { kind: markup.kind, value: parts.join('\n\n') } };
  });
}

function subjectAt(session: Session, file: string, cursor: Cursor): Subject | undefined {
  const client = session.review(file).inventory?.stores.findLast(({ expression }) => {
    const { start, end } = session.rangeOf(expression);
    return !isBefore(cursor.position, start) && !isBefore(end, cursor.position);
  });
  const call = session.callAt(cursor);
  if (client && !(call && call.at.start > client.at.start))
    return {
      at: client.at,
      relation: 'a client of',
      name: client.dependency.name,
      facts: factsAboutStore(client),
    };
  if (!call) return undefined;
  const facts = [...factsAbout(call), ...measuredFacts(session.reviewerOf(file).workspace, call)];
  return { at: call.at, relation: 'a call to', name: call.dependency.name, facts };
}

/** The editor shows no reason on a disabled action, so the reasons stand here. */
function withheldAt(session: Session, { uri, position }: Cursor, markup: Markup): string[] {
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
    ([reason, all]) => `- ${all.map((each) => `"${markup.text(each)}"`).join(', ')}: ${markup.text(reason)}`,
  );
  return lines.length > 0 ? ['Fixes that Seawall withholds:', lines.join('\n')] : [];
}

function describe(session: Session, { relation, name, facts }: Subject, markup: Markup): string {
  const link = (at: Span): string => {
    const line = session.rangeOf(at).start.line + 1;
    return markup.link(
      `${markup.text(basename(at.file))}:${line}`,
      `${URI.file(at.file).toString()}#L${line}`,
    );
  };
  const lines = facts.map(
    ({ label, text, at }) => `- ${label}: ${markup.text(text)}${at ? `, at ${link(at)}` : ''}`,
  );
  return [`Seawall: ${relation} ${markup.strong(markup.text(name))}`, '', ...lines].join('\n');
}

function describeBlindSpot({ module, reason }: BlindSpot, markup: Markup): string {
  return `Seawall: this call into ${markup.strong(markup.text(module))} is not reviewed: ${markup.text(reason)}. A quick fix declares it.`;
}
