import { ALL_EXPORTS, exportedName, exportSymbol, WHOLE_MODULE, type Summary } from './file-facts';
import type { IndexedFile, LinkedFiles } from './indexed-file';
import { symbolTablesOf, type SymbolTables } from './symbol-tables';

/** A set of the marks below. */
export type Marks = number;
/** The code may reach a client or a policy. */
export const CLIENT: Marks = 1;
/** It may call a package that the catalog does not know, or an import that leads nowhere. */
export const UNKNOWN_MODULE: Marks = 2;
/** It may make or use a store's client. Only creations are looked for there, so queries are not evaluated. */
export const STORE: Marks = 4;
const REACHES: Marks = CLIENT | UNKNOWN_MODULE | STORE;
/** Each of these has a twin, `HANDED_SHIFT` bits higher, for code to which a caller may hand such a thing. */
const HANDED_ON: Marks = CLIENT | UNKNOWN_MODULE;
const HANDED_SHIFT = 8;

export interface FileReach {
  /** By the id of a summary. */
  statements: Marks[];
  symbols: Map<string, Marks>;
  /** For its reader to fill in. It is cleared when a mark is added. */
  fingerprint?: string;
}

export interface Seeds {
  /** For an import that leads to no indexed file. */
  ofImport(importer: IndexedFile, specifier: string): Marks;
  /** For everything in a file. */
  ofFile(file: IndexedFile): Marks;
}

interface State extends FileReach {
  indexed: IndexedFile;
  summaries: Map<Summary, Marks>;
  /** What other code has passed down to each symbol, which outlives an edit of this file. */
  received: Map<string, Marks>;
  tables?: SymbolTables;
}

/**
 * Spreads "may reach a client" from imports of clients up to the code that names them, and down to base classes and
 * to code that is handed something and calls or stores it. Marks only spare the evaluator work, so one too many does no harm,
 * and an edit only ever adds them to other files.
 */
export class Reach {
  private readonly states = new Map<string, State>();
  private readonly handedMethods = new Map<string, Marks>();
  private readonly pending: (() => void)[] = [];

  constructor(
    private readonly files: LinkedFiles,
    private readonly seeds: Seeds,
  ) {}

  of(file: string): FileReach | undefined {
    return this.states.get(file);
  }

  /** Takes in files that are new or have changed. */
  add(changed: readonly IndexedFile[]): void {
    const states = changed.map((indexed) => {
      const earlier = this.states.get(indexed.file)?.received ?? [];
      const state: State = {
        indexed,
        statements: [],
        symbols: new Map(),
        summaries: new Map(),
        received: new Map(),
      };
      this.states.set(indexed.file, state);
      for (const [symbol, marks] of earlier) this.pending.push(() => this.passDown(state, symbol, marks));
      return state;
    });
    states.forEach((state) => this.seed(state));
    for (let next = this.pending.pop(); next; next = this.pending.pop()) next();
    // They are as large as the facts, and an edit needs few of them again.
    for (const state of states) state.tables = undefined;
  }

  private seed(state: State): void {
    const { facts } = state.indexed;
    const own = this.seeds.ofFile(state.indexed);
    // Its comments are read even if it has no statements.
    state.statements[0] = own;
    for (const { symbol, specifier, imported } of facts.links)
      this.markSymbol(state, symbol, own | this.marksOfImport(state, specifier, imported));
    for (const specifier of facts.stars) {
      const target = this.targetOf(state, specifier);
      if (!target) this.markSymbol(state, ALL_EXPORTS, this.seeds.ofImport(state.indexed, specifier));
      else
        target.symbols.forEach(
          (marks, symbol) => exportedName(symbol) && this.markSymbol(state, symbol, marks),
        );
    }
    for (const summary of facts.summaries) {
      const loaded = summary.loads.reduce(
        (all, each) => all | this.marksOfImport(state, each, WHOLE_MODULE),
        0,
      );
      const handed = summary.methods.reduce((all, name) => all | (this.handedMethods.get(name) ?? 0), 0);
      const used = (summary.usesGlobalClient ? CLIENT : 0) | (summary.isInjected ? UNKNOWN_MODULE : 0);
      this.markSummary(state, summary, own | loaded | used | handed);
    }
  }

  private marksOfImport(state: State, specifier: string, imported: string): Marks {
    const symbols = this.targetOf(state, specifier)?.symbols;
    if (!symbols) return this.seeds.ofImport(state.indexed, specifier);
    if (imported === WHOLE_MODULE) return symbols.get(WHOLE_MODULE) ?? 0;
    return (symbols.get(exportSymbol(imported)) ?? 0) | (symbols.get(ALL_EXPORTS) ?? 0);
  }

  private markSymbol(state: State, symbol: string, marks: Marks): void {
    if (!addMarks(state.symbols, symbol, marks)) return;
    state.fingerprint = undefined;
    this.pending.push(() => {
      tablesOf(state)
        .mentioning.get(symbol)
        ?.forEach((summary) => this.markSummary(state, summary, marks));
      const name = exportedName(symbol);
      if (name === undefined) return;
      addMarks(state.symbols, WHOLE_MODULE, marks);
      for (const { file } of this.files.importersOf(state.indexed.file))
        this.passUp(this.states.get(file), state, symbol, name, marks);
    });
  }

  private passUp(importer: State | undefined, from: State, symbol: string, name: string, marks: Marks): void {
    const use = importer && tablesOf(importer).uses.get(from.indexed.file);
    if (!use) return;
    const links =
      name === WHOLE_MODULE
        ? [...use.links.values()].flat()
        : [...(use.links.get(name) ?? []), ...(use.links.get(WHOLE_MODULE) ?? [])];
    links.forEach((link) => this.markSymbol(importer, link.symbol, marks));
    if (use.isReexported) this.markSymbol(importer, symbol, marks);
    use.loaders.forEach((summary) => this.markSummary(importer, summary, marks));
  }

  private markSummary(state: State, summary: Summary, given: Marks): void {
    const before = state.summaries.get(summary) ?? 0;
    const marks = given | (summary.usesParameter ? given >> HANDED_SHIFT : 0);
    if (!addMarks(state.summaries, summary, marks)) return;
    state.fingerprint = undefined;
    const reaches = marks & ~before & REACHES;
    state.statements[summary.id] = (state.statements[summary.id] ?? 0) | reaches;
    summary.defines.forEach((symbol) => this.markSymbol(state, symbol, reaches));
    this.pending.push(() => {
      if (reaches) summary.bases.forEach((base) => this.passDown(state, base, reaches));
      // What is written to an import is written to the other file's export.
      for (const symbol of reaches ? summary.defines : [])
        if (tablesOf(state).links.has(symbol)) this.passDown(state, symbol, reaches);
      const handed = handedOnBy(marks) & ~handedOnBy(before);
      if (!handed) return;
      summary.loads.forEach((each) => this.passDown(this.targetOf(state, each), ALL_EXPORTS, handed));
      for (const target of summary.handsTo)
        if (target.startsWith('.')) this.handToMethod(target.slice(1), handed);
        else this.passDown(state, target, handed);
    });
  }

  private handToMethod(name: string, handed: Marks): void {
    if (!addMarks(this.handedMethods, name, handed)) return;
    for (const { file, facts } of this.files.definersOf(name)) {
      const state = this.states.get(file);
      for (const summary of facts.summaries)
        if (state && summary.methods.includes(name)) this.markSummary(state, summary, handed);
    }
  }

  /** To the statements that define a symbol, in whichever file that is. */
  private passDown(state: State | undefined, symbol: string, marks: Marks): void {
    if (!state || !addMarks(state.received, symbol, marks)) return;
    const { defining, links } = tablesOf(state);
    const into = (specifier: string, name: string): void =>
      void this.pending.push(() =>
        this.passDown(
          this.targetOf(state, specifier),
          name === WHOLE_MODULE ? ALL_EXPORTS : exportSymbol(name),
          marks,
        ),
      );
    const name = exportedName(symbol);
    const symbols =
      name === WHOLE_MODULE
        ? [...defining.keys(), ...links.keys()].filter(exportedName)
        : [symbol, ...(name ? [ALL_EXPORTS] : [])];
    for (const each of symbols) {
      for (const summary of defining.get(each) ?? []) {
        this.markSummary(state, summary, marks);
        summary.loads.forEach((specifier) => into(specifier, WHOLE_MODULE));
      }
      const link = links.get(each);
      if (link) into(link.specifier, link.imported);
    }
    if (name && (name === WHOLE_MODULE || !(defining.has(symbol) || links.has(symbol))))
      state.indexed.facts.stars.forEach((specifier) => into(specifier, name));
  }

  private targetOf({ indexed }: State, specifier: string): State | undefined {
    const target = indexed.targets.get(specifier);
    return target?.kind === 'file' && this.files.get(target.file) ? this.states.get(target.file) : undefined;
  }
}

/** Code can hand on both what it reaches and what it was handed. */
function handedOnBy(marks: Marks): Marks {
  return ((marks & HANDED_ON) << HANDED_SHIFT) | (marks & ~REACHES);
}

/** Whether any of them is new. */
function addMarks<Key>(marked: Map<Key, Marks>, key: Key, marks: Marks): boolean {
  if (marks === 0) return false;
  const before = marked.get(key) ?? 0;
  marked.set(key, before | marks);
  return (before | marks) !== before;
}

function tablesOf(state: State): SymbolTables {
  return (state.tables ??= symbolTablesOf(state.indexed));
}
