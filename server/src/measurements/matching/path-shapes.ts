/** In a shape: a word that the code does not have, which is most often an id. */
const UNKNOWN = '*';
/** In a shape or a pattern: a parameter, one that may be left out, and one that takes any number of segments. */
const [ONE, OPTIONAL, MANY] = [':', ':?', ':*'];
/** In a pattern, it begins a segment that is partly written out, as in `:~report-*.csv`. */
const PARTLY = ':~';
const MOST_SEGMENTS = 24;
/** What a proxy or a global prefix puts before the routes. */
const PREFIX_WORD = /^(api|v\d{1,2})$/;

/** The segments of a path in the code. */
export type Pattern = string[];

/** The words in the code's paths. A shape keeps only those, so that a million URLs have a few shapes. */
export class Vocabulary {
  private readonly words: Set<string>;
  private readonly partials: string[];

  constructor(patterns: Pattern[]) {
    this.words = new Set(patterns.flat().filter(isWord));
    this.partials = [...new Set(patterns.flat().filter(isPartial))];
  }

  shapeOfPath(path: string): string {
    return segmentsOf(path)
      .map((segment) => this.shapeOfSegment(segment))
      .join('/');
  }

  shapeOfRoute(route: string): string {
    return routePattern(route)
      .map((segment) => (isWord(segment) ? this.known(segment) : segment))
      .join('/');
  }

  /** An unknown word keeps only which of the partly written segments it fits. */
  private shapeOfSegment(segment: string): string {
    const known = this.known(segment);
    if (known !== UNKNOWN || this.partials.length === 0) return known;
    return this.partials.filter((partial) => spells(partial, segment)).join('\0') || UNKNOWN;
  }

  private known(segment: string): string {
    return this.words.has(segment) || PREFIX_WORD.test(segment) ? segment : UNKNOWN;
  }
}

export function routePattern(route: string): Pattern {
  // Express 5 writes what is optional as `{/:id}`.
  return segmentsOf(route.replaceAll(/\{\/:(\w+)\}/g, '/:$1?').replaceAll('{/*', '/{*')).map((segment) => {
    if (/^\{?\*|^\[+\.\.\.|^:\w+[*+]$|\+\}$|\(\.[*+]\)/.test(segment)) return MANY;
    if (/^:.*\?$|^\[\[/.test(segment)) return OPTIONAL;
    return /[:{[*]|^\$/.test(segment) ? ONE : segment;
  });
}

export function callPattern(path: string): Pattern {
  const pattern = segmentsOf(path).map((segment) => {
    if (/^\*+$|^:|^\{/.test(segment)) return ONE;
    return segment.includes('*') ? PARTLY + segment : segment;
  });
  // What is appended to a word may be a query string, or the rest of the path.
  return isPartial(pattern.at(-1) ?? '') && path.endsWith('*') ? [...pattern, MANY] : pattern;
}

export function segmentsOfShape(shape: string): string[] {
  return shape === '' ? [] : shape.split('/');
}

export function isWord(segment: string): boolean {
  return segment !== UNKNOWN && !segment.startsWith(ONE);
}

/** Whether enough of it is written out that a path can contradict it. */
export function isTelling(pattern: Pattern): boolean {
  return pattern.some((part) => isWord(part) || isPartial(part));
}

function isPartial(part: string): boolean {
  return part.startsWith(PARTLY);
}

function spells(partial: string, segment: string): boolean {
  const [first = '', ...pieces] = partial.slice(PARTLY.length).split('*');
  const last = pieces.pop() ?? '';
  if (!segment.startsWith(first)) return false;
  let at = first.length;
  for (const piece of pieces) {
    const found = segment.indexOf(piece, at);
    if (found < 0) return false;
    at = found + piece.length;
  }
  return segment.slice(at).endsWith(last);
}

function takes(part: string, segment = ''): boolean {
  if (!isPartial(part)) return !isWord(part) || part === segment;
  return isWord(segment) ? spells(part, segment) : segment.split('\0').includes(part);
}

export function isCatchAll(pattern: Pattern): boolean {
  return pattern.every((segment) => segment === MANY);
}

/** The segments as they are, and then with each of the leading words of a prefix left out. */
export function withoutPrefixes(segments: string[]): string[][] {
  return PREFIX_WORD.test(segments[0] ?? '') ? [segments, ...withoutPrefixes(segments.slice(1))] : [segments];
}

export function fits(pattern: Pattern, segments: string[]): boolean {
  let reached = new Set([0]);
  for (const part of pattern) {
    const next = new Set<number>();
    for (const at of reached) {
      if (part === OPTIONAL || part === MANY) next.add(at);
      const most = Math.min(part === MANY ? Infinity : at + 1, segments.length);
      if (takes(part, segments[at])) for (let end = at + 1; end <= most; end++) next.add(end);
    }
    reached = next;
  }
  return reached.has(segments.length);
}

/** A base URL that the code does not spell out may have a path of its own. */
export function fitsEnd(pattern: Pattern, segments: string[]): boolean {
  return fits([MANY, ...pattern], segments);
}

/** Sorts first the pattern that a router would choose. */
export function bySpecificity(first: Pattern, second: Pattern): number {
  const rank = (pattern: Pattern): string =>
    pattern.map((part) => (isWord(part) ? 0 : part === ONE ? 1 : part === OPTIONAL ? 2 : 3)).join('');
  return rank(first).localeCompare(rank(second));
}

function segmentsOf(path: string): string[] {
  return path.toLowerCase().split('/', MOST_SEGMENTS).filter(Boolean);
}
