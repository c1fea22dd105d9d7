import ts from 'typescript';
import type { FileComments, SettingsComment } from './comments';
import type { Span } from './inventory';
import { spanOf } from '../syntax/nodes';
import { perNode } from '../syntax/per-node';

const DIRECTIVE = /(\/\/|\/\*+)[ \t]*(seawall-ignore-file|seawall-ignore|seawall:)(?<word>[\w-])?/g;
const SETTING = /([^\s,=]+)(?:\s*=\s*("[^"]*"|'[^']*'|[^\s,]*))?/g;

interface Directive {
  at: Span;
  covers: Span;
  /** What follows the keyword, up to the reason, and where that starts. */
  body: string;
  bodyStart: number;
}

/** The `seawall-ignore` and `seawall:` comments of a file. */
export const commentsIn = perNode((source: ts.SourceFile): FileComments => {
  const { text, fileName: file } = source;
  const found: FileComments = { ignores: [], settings: [], problems: [] };
  for (const match of text.includes('seawall') ? text.matchAll(DIRECTIVE) : []) {
    const [opening, , keyword] = match;
    const isOtherWord = match.groups?.word !== undefined && keyword !== 'seawall:';
    const place = isOtherWord ? undefined : placeOfComment(source, match.index);
    if (!place || !keyword) continue;
    const bodyStart = match.index + opening.indexOf(keyword) + keyword.length;
    const [body = ''] = text.slice(bodyStart, place.end).split(/(?<![\w-])(?:--|—)|--\s|\*\/|[\r\n]/);
    const covers = keyword === 'seawall-ignore-file' ? { file, start: 0, end: text.length } : place.covers;
    const directive = { at: { file, start: match.index, end: place.end }, covers, body, bodyStart };
    if (keyword === 'seawall:') readSettings(directive, found);
    else readIgnore(directive, found);
  }
  return found;
});

/** Nothing for text that only looks like a comment, in a string or in another comment. */
function placeOfComment(source: ts.SourceFile, start: number): { end: number; covers: Span } | undefined {
  const token = tokenAfter(source, start);
  const around = [
    ...(ts.getTrailingCommentRanges(source.text, token.pos) ?? []),
    ...(ts.getLeadingCommentRanges(source.text, token.pos) ?? []),
  ];
  const comment = ts.isJsxText(token) ? undefined : around.find(({ pos }) => pos === start);
  if (!comment) return undefined;
  const endsLine = /^[ \t]*([\r\n]|$)/.test(source.text.slice(comment.end, comment.end + 200));
  const followsCode = token.pos > 0 && !/[\r\n]/.test(source.text.slice(token.pos, start));
  if (followsCode && endsLine) {
    // At the end of a line of code, it can only mean that line.
    const covers = { file: source.fileName, start: source.text.lastIndexOf('\n', start) + 1, end: start };
    return { end: comment.end, covers };
  }
  return { end: comment.end, covers: spanOf(coveredFrom(token)) };
}

function tokenAfter(node: ts.Node, offset: number): ts.Node {
  const child = node.getChildren().find(({ end }) => end > offset);
  return child ? tokenAfter(child, offset) : node;
}

/** The statement, member or argument that starts at a token or, within a chain of calls, its statement. */
function coveredFrom(token: ts.Node): ts.Node {
  let node = token;
  while (node.parent.pos === node.pos && !ts.isSourceFile(node.parent)) node = node.parent;
  const isPunctuation = node === token && node.kind <= ts.SyntaxKind.LastPunctuation;
  const isClosing = token.kind === ts.SyntaxKind.CloseBraceToken;
  return (isPunctuation && !isClosing && ts.findAncestor(node, ts.isStatement)) || node;
}

function spanIn({ at, bodyStart }: Directive, word: RegExpExecArray): Span {
  return { file: at.file, start: bodyStart + word.index, end: bodyStart + word.index + word[0].length };
}

function readIgnore(directive: Directive, found: FileComments): void {
  const { at, covers, body } = directive;
  const rules = Array.from(body.matchAll(/[^\s,:]+/g), (word) => ({
    name: word[0],
    at: spanIn(directive, word),
  }));
  if (rules.length > 0) found.ignores.push({ at, covers, rules });
  else found.problems.push({ at, message: 'This ignore names no rule, so it silences nothing.' });
}

type Settings = Omit<SettingsComment, 'at' | 'covers'>;

const MILLISECONDS = new Map([
  ['ms', 1],
  ['s', 1000],
  ['min', 60_000],
]);
const PER_SECOND = new Map([
  ['/s', 1],
  ['/min', 1 / 60],
]);

function quantity(text: string, units: Map<string, number>): number | undefined {
  const [, digits = '', unit = ''] = /^(\d[\d_]*(?:\.\d+)?)(.*)$/.exec(text) ?? [];
  const amount = Number(digits.replaceAll('_', '')) * (units.get(unit.toLowerCase()) ?? NaN);
  return amount > 0 && Number.isFinite(amount) ? amount : undefined;
}

const SETTINGS = new Map<string, { example: string; read(text: string): Settings }>([
  [
    'dependency',
    { example: 'payments', read: (text) => ({ dependency: text.replace(/^(["'])(.*)\1$/, '$2') }) },
  ],
  ['p50', { example: '50ms', read: (text) => ({ p50Ms: quantity(text, MILLISECONDS) }) }],
  ['p99', { example: '200ms', read: (text) => ({ p99Ms: quantity(text, MILLISECONDS) }) }],
  ['rate', { example: '15/s', read: (text) => ({ perSecond: quantity(text, PER_SECOND) }) }],
  [
    'slots',
    { example: '20', read: (text) => ({ slots: /^\d{1,9}$/.test(text) ? Number(text) : undefined }) },
  ],
]);

function readSettings(directive: Directive, found: FileComments): void {
  const comment: SettingsComment = { at: directive.at, covers: directive.covers };
  for (const pair of directive.body.matchAll(SETTING)) {
    const [, key = '', text = ''] = pair;
    const setting = SETTINGS.get(key);
    const read = setting?.read(text);
    if (read && Object.values(read).every(Boolean)) {
      Object.assign(comment, read);
      continue;
    }
    const message = setting
      ? `${key} needs a value such as ${key}=${setting.example}.`
      : `"${key}" is not a setting. Use ${[...SETTINGS.keys()].join(', ')}.`;
    found.problems.push({ at: spanIn(directive, pair), message });
  }
  found.settings.push(comment);
}
