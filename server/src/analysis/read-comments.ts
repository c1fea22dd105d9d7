import { closest, distance } from 'fastest-levenshtein';
import ts from 'typescript';
import type { CommentProblem, FileComments, IgnoreComment, SettingsComment } from './comments';
import type { Span } from './inventory';
import { spanOf } from '../syntax/nodes';
import { perNode } from '../syntax/per-node';

/** It takes near misses too, so that none is passed over in silence. Prose has no rule's id after its first two words. */
const DIRECTIVE =
  /(\/\/|\/\*+)[ \t]*(@?seaw\w{2,4}(?:[-_](?:ignore|disable)(?:[-_][\w-]*)?(?!\w)|:? ?(?:ignore|disable)(?= \w+-\w))|seawall:)/gi;
const KEYWORDS = ['seawall:', 'seawall-ignore', 'seawall-ignore-file', 'seawall-ignore-next-line'];
/** What people put before a reason in place of `--`. */
const BEFORE_REASON = /(?<=\w)(\s*:|,?\s+([-–#(]|\/\/))/;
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
  for (const match of /seaw/i.test(text) ? text.matchAll(DIRECTIVE) : []) {
    const [opening, , keyword] = match;
    const place = placeOfComment(source, match.index);
    // "Seawall: …" begins a sentence.
    if (!place || !keyword || (keyword.endsWith(':') && keyword !== 'seawall:')) continue;
    const bodyStart = match.index + opening.length;
    if (!KEYWORDS.includes(keyword)) {
      found.problems.push(
        unknownKeyword(keyword, { file, start: bodyStart - keyword.length, end: bodyStart }),
      );
      continue;
    }
    const [body = ''] = text.slice(bodyStart, place.end).split(/(?<![\w-])(?:--|—)|--\s|\*\/|[\r\n]/);
    const covers =
      keyword === 'seawall-ignore-file'
        ? { file, start: 0, end: text.length }
        : keyword === 'seawall-ignore-next-line'
          ? lineAfter(source, place.end)
          : place.covers;
    const directive = { at: { file, start: match.index, end: place.end }, covers, body, bodyStart };
    if (keyword === 'seawall:') readSettings(directive, found);
    else readIgnore(directive, found);
  }
  return found;
});

function unknownKeyword(keyword: string, at: Span): CommentProblem {
  const text = `seawall-ignore${/file$/i.test(keyword) ? '-file' : /next/i.test(keyword) ? '-next-line' : ''}`;
  const message = `"${keyword}" silences nothing. Write ${text}.`;
  return { at, message, correction: { title: `Change to ${text}`, at, text } };
}

function lineAfter(source: ts.SourceFile, offset: number): Span {
  const { line } = source.getLineAndCharacterOfPosition(offset);
  const [start = source.end, end = source.end] = source.getLineStarts().slice(line + 1, line + 3);
  return { file: source.fileName, start, end };
}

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
  const { index: reasonStart = Infinity, 0: separator = '' } = BEFORE_REASON.exec(body) ?? {};
  const rules: IgnoreComment['rules'] = [];
  for (const word of body.matchAll(/[^\s,:]+/g)) {
    const rule = { name: word[0], at: spanIn(directive, word) };
    if (word.index < reasonStart) rules.push(rule);
    // A colon may also stand between two rules.
    else if (separator.endsWith(':') && /^\w+-[\w-]+$/.test(rule.name))
      rules.push({ ...rule, mayBeReason: true });
    else break;
  }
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
  let wasProse = false;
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
    // Prose is one mistake, however long it is.
    const isProse = !setting && !pair[0].includes('=');
    const at = spanIn(directive, pair);
    const meant = closest(key, [...SETTINGS.keys()]);
    const isTypo = !setting && !isProse && distance(key, meant) <= meant.length / 3;
    const correction = isTypo
      ? { title: `Change to ${meant}`, at: { ...at, end: at.start + key.length }, text: meant }
      : undefined;
    if (!isProse || !wasProse) found.problems.push({ at, message, correction });
    wasProse = isProse;
  }
  found.settings.push(comment);
}
