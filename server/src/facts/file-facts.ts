/**
 * What one file says, as plain data. It depends on the file's text alone and holds no offsets, so a comment or a
 * change of layout leaves it equal.
 *
 * A symbol is a top-level name, `export:name` for one export, or `exports` for all that a CommonJS module exports.
 */
export interface FileFacts {
  /** Every module that it imports, requires or exports from, once each. */
  imports: Import[];
  links: Link[];
  /** The specifiers of `export *`. */
  stars: string[];
  summaries: Summary[];
  /** The names that it reads or calls on something, imports or destructures: how it may refer to another file's code. */
  names: string[];
  /** The names in its `extends` and `implements` clauses. */
  heritage: string[];
  /** What it calls the default export, or the whole, of each module that it imports so. */
  defaultNames: { specifier: string; name: string }[];
  /** It says `'use server'` or imports `server-only`. */
  isServerOnly: boolean;
  /** It may hold one of Seawall's comments. */
  namesSeawall: boolean;
}

export interface Import {
  specifier: string;
  /** The compiler drops it. */
  isTypeOnly: boolean;
}

/** A symbol that stands for another module's export, or with `*` for all of them. */
export interface Link {
  symbol: string;
  specifier: string;
  imported: string;
}

/** One top-level function, class or other statement. */
export interface Summary {
  /** Its place among the file's statements, which an edit inside any of them leaves as it is. */
  id: number;
  /** The symbols that it declares, or may write to. */
  defines: string[];
  mentions: string[];
  /** The modules that it loads by `require` or `import()`. */
  loads: string[];
  /** The symbols that it extends or implements. */
  bases: string[];
  /** The symbols that it may hand a value to, and as `.name` the methods. */
  handsTo: string[];
  /** The methods and function-valued properties in it. */
  methods: string[];
  /** It uses a global that is a client, such as `fetch`, or loads a module whose name is computed. */
  usesGlobalClient: boolean;
  /** It may call or store something that it was handed, whose declared type does not say what that is. */
  usesParameter: boolean;
  /** A container gives it something by a token, which may be anything. */
  isInjected: boolean;
}

export const ALL_EXPORTS = 'exports';
export const WHOLE_MODULE = '*';
const EXPORT = 'export:';

export function exportSymbol(name: string): string {
  return EXPORT + name;
}

/** The name that a symbol is exported under, with `*` for a CommonJS module's. */
export function exportedName(symbol: string): string | undefined {
  if (symbol === ALL_EXPORTS) return WHOLE_MODULE;
  return symbol.startsWith(EXPORT) ? symbol.slice(EXPORT.length) : undefined;
}
