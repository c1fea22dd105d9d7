import { append, getOrCreate } from '../collections';
import type { Link, Summary } from './file-facts';
import type { IndexedFile } from './indexed-file';

/** One file's facts, arranged for looking up. */
export interface SymbolTables {
  mentioning: Map<string, Summary[]>;
  defining: Map<string, Summary[]>;
  links: Map<string, Link>;
  /** By the file that is used. */
  uses: Map<string, ModuleUse>;
}

interface ModuleUse {
  /** By the imported name. */
  links: Map<string, Link[]>;
  loaders: Summary[];
  isReexported: boolean;
}

export function symbolTablesOf({ facts, targets }: IndexedFile): SymbolTables {
  const tables: SymbolTables = {
    mentioning: new Map(),
    defining: new Map(),
    links: new Map(),
    uses: new Map(),
  };
  const useOf = (specifier: string): ModuleUse => {
    const target = targets.get(specifier);
    const file = target?.kind === 'file' ? target.file : '';
    return getOrCreate(tables.uses, file, () => ({ links: new Map(), loaders: [], isReexported: false }));
  };
  for (const summary of facts.summaries) {
    summary.mentions.forEach((symbol) => append(tables.mentioning, symbol, summary));
    summary.defines.forEach((symbol) => append(tables.defining, symbol, summary));
    summary.loads.forEach((specifier) => useOf(specifier).loaders.push(summary));
  }
  for (const link of facts.links) {
    tables.links.set(link.symbol, link);
    append(useOf(link.specifier).links, link.imported, link);
  }
  for (const specifier of facts.stars) useOf(specifier).isReexported = true;
  return tables;
}
