/** In a shape: a word that the code does not have, which is most often an id. */
const UNKNOWN = '*';
/** In a shape or a pattern: a parameter, one that may be left out, and one that takes any number of segments. */
const [ONE, OPTIONAL, MANY] = [':', ':?', ':*'];
const MOST_SEGMENTS = 24;
/** What a proxy or a global prefix puts before the routes. */
const PREFIX_WORD = /^(api|v\d{1,2})$/;

/** The segments of a path in the code. */
export type Pattern = string[];

/** The words in the code's paths. A shape keeps only those, so that a million URLs have a few shapes. */
export class Vocabulary {
  private readonly words: Set<string>;

  constructor(patterns: Pattern[]) {
    this.words = new Set(patterns.flat().filter(isWord));
  }

  shapeOfPath(path: string): string {
    return segmentsOf(path)
      .map((segment) => this.known(segment))
      .join('/');
  }

  shapeOfRoute(route: string): string {
    return routePattern(route)
      .map((segment) => (isWord(segment) ? this.known(segment) : segment))
      .join('/');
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
  return segmentsOf(path).map((segment) => (/\*|^:|^\{/.test(segment) ? ONE : segment));
}

export function segmentsOfShape(shape: string): string[] {
  return shape === '' ? [] : shape.split('/');
}

export function isWord(segment: string): boolean {
  return segment !== UNKNOWN && !segment.startsWith(ONE);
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
      if (!isWord(part) || part === segments[at]) for (let end = at + 1; end <= most; end++) next.add(end);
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
