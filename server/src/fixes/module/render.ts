import ts from 'typescript';
import { ENGINES, type Engine } from '../../catalog/policies/engines';
import type { Addition } from './additions';
import { inDialect, type Dialect } from './dialects';
import { parse, partsOf, type Part } from './parts';
import { SOURCE_TEXTS } from './source-texts';

export interface Variant {
  engine: Engine;
  dialect: Dialect;
  additions: readonly Addition[];
  /** For TypeScript that compiles to CommonJS without `esModuleInterop`. */
  lacksInterop?: boolean;
}

/** The files of source/ also export to each other. */
const PUBLIC = /^(createPolicy|hostOf|allMetrics|retryAfterSeconds|answerRejections)$/;

/** A module without policies, in Prettier's default style. */
export function render({ engine, dialect, additions, lacksInterop }: Variant): string {
  const parts = new Map<string, Part>();
  for (const text of [SOURCE_TEXTS.base, SOURCE_TEXTS[engine], SOURCE_TEXTS.additions]) {
    for (const part of partsOf(parse(withRegions(text, [engine, ...additions])))) {
      if (/^import .*"\.\//s.test(part.code)) continue;
      // An addition's part takes the place of the plain one.
      const comment = part.comment || (parts.get(part.name)?.comment ?? '');
      const code = PUBLIC.test(part.name) ? part.code : part.code.replace(/^export /, '');
      parts.set(part.name, { ...part, comment, code });
    }
  }
  let code = [...parts.values()]
    .sort((first, second) => rankOf(first) - rankOf(second))
    .map((part) => gapAbove(part) + part.comment + part.code)
    .join('')
    .trimStart();
  if (ENGINES[engine].providesBulkhead) code = code.replaceAll('= bulkhead(', `= ${engine}.bulkhead(`);
  if (lacksInterop) code = code.replace(/^import (\w+) from (.+);/, 'import $1 = require($2);');
  return inDialect(`${code}\n`, dialect);
}

export function gapAbove({ name }: Part): string {
  return /^(Report|Tuning|Limits|Options|exports\..*)$/.test(name) ? '\n' : '\n\n';
}

/** Constants go above the factory, so that they are set before any policy is made. */
function rankOf({ name, node }: Part): number {
  if (ts.isImportDeclaration(node)) return 0;
  if (ts.isTypeAliasDeclaration(node)) return 1;
  return ts.isVariableStatement(node) && !PUBLIC.test(name) ? 2 : 3;
}

const LINES = /^ *\/\/ <(!?[a-z|-]+)>\n(.*?)^ *\/\/ <\/\1>\n/gms;
const WITHIN_LINE = /\/\*<(!?[a-z|-]+)>\*\/(.*?)\/\*<\/\1>\*\//g;

/** A region `<a|b>` is kept where `a` or `b` is wanted, and `<!a|b>` where neither is. */
export function withRegions(text: string, wanted: readonly string[]): string {
  const choose = (_: string, tag: string, inside: string): string => {
    const isNamed = tag.split(/[!|]/).some((name) => wanted.includes(name));
    return isNamed === tag.startsWith('!') ? '' : withRegions(inside, wanted);
  };
  return text.replace(LINES, choose).replace(WITHIN_LINE, choose);
}
