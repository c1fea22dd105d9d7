import { applyEdits, modify, type ParseError, parse } from 'jsonc-parser';
import type { Cascade, Edits } from '../../../simulation/study/cascade';
import { demandOf } from '../../../simulation/study/demand';
import { contradictionIn, withEdits } from '../../../simulation/study/edits';
import { Topology } from '../../../simulation/topology';
import { RULE_IDS } from '../rules/all-rules';
import { configSchemaFor } from '../workspace/config/schema';
import { inFolder } from '../workspace/paths';
import type { Workspace } from '../workspace/workspace';
import type { Ledger, Store } from './ledger';

/** `before` is absent for a new file. */
export interface Rewrite {
  file: string;
  before: string | undefined;
  after: string;
}

type Change<Kind extends Store['kind']> = { store: Extract<Store, { kind: Kind }>; value: number };

/** Writes edited numbers back to where they came from, or to the seawall.json that applies to `near`. */
export function saveFigures(
  workspace: Workspace,
  near: string,
  { cascade, ledger }: { cascade: Cascade; ledger: Ledger },
  edits: Edits,
): Rewrite[] | { withheld: string } {
  const shown = withEdits(cascade, edits);
  const contradiction = contradictionIn(shown);
  if (contradiction) return { withheld: contradiction };
  const edited = shown.figures.filter(({ origin, editedAs }) => origin === 'edited' && !editedAs);
  const changes = edited.map(({ id, value }) => ({ store: ledger.get(id)?.store, value }));
  const comments: Change<'comment'>[] = [];
  const fields: Change<'configuration'>[] = [];
  for (const { store, value } of [...changes, ...(edited.length > 0 ? movedTotals(shown, ledger) : [])]) {
    if (store?.kind === 'comment') comments.push({ store, value });
    else if (store) fields.push({ store, value });
  }
  if (comments.some(({ value }) => !(value > 0)))
    return { withheld: 'A number in a comment must be above 0.' };
  const rewrites = rewriteComments(workspace, comments);
  if (fields.length === 0) return rewrites;

  const config = workspace.configFor(near);
  const file = config.file ?? inFolder(config.folder, 'seawall.json');
  const before = workspace.text(file);
  const earlier = problemIn(before || '{}');
  if (earlier) return { withheld: `Fix seawall.json first: ${earlier}.` };
  const after = rewriteConfiguration(before || '{}\n', fields);
  const problem = problemIn(after);
  return problem
    ? { withheld: `That would make seawall.json invalid: ${problem}.` }
    : [...rewrites, { file, before, after }];
}

/** A called route's stated rate is its callers' and its own together, so what is left over must stay as shown. */
function movedTotals({ scenario }: Cascade, { totals }: Ledger): { store?: Store; value: number }[] {
  const demand = demandOf(new Topology(scenario));
  return [...totals].flatMap(([route, { store, value: stated }]) => {
    const value = Number((demand.get(route)?.perSecond ?? 0).toPrecision(6));
    const hasOwn = scenario.traffic.some(({ to }) => to === route);
    return value < stated || (hasOwn && value > stated) ? { store, value } : [];
  });
}

function problemIn(text: string): string | undefined {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true });
  if (errors.length > 0) return 'it is not valid JSON';
  const [issue] = configSchemaFor(RULE_IDS).safeParse(value).error?.issues ?? [];
  return issue && `${issue.path.join('.')}: ${issue.message}`;
}

function rewriteConfiguration(text: string, changes: Change<'configuration'>[]): string {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const formattingOptions = { insertSpaces: !indent.includes('\t'), tabSize: indent.length };
  const settings = changes.flatMap(({ store, value }) => [
    ...store.needs,
    ...store.fields.map((field) => ({ field, value })),
  ]);
  return settings.reduce((current, { field, value }) => {
    const asWritten = modify(current, field, value, {});
    // Replacing a value leaves the user's layout alone; only what is new gets formatted.
    const isReplacement = asWritten.every(
      ({ length, content }) => length > 0 && content === JSON.stringify(value),
    );
    return applyEdits(
      current,
      isReplacement ? asWritten : modify(current, field, value, { formattingOptions }),
    );
  }, text);
}

function rewriteComments(workspace: Workspace, changes: Change<'comment'>[]): Rewrite[] {
  const rewrites = new Map<string, Rewrite>();
  // From the end, so that the offsets of earlier comments stay true.
  for (const { store, value } of changes.sort((a, b) => b.store.at.start - a.store.at.start)) {
    const { file, start } = store.at;
    const before = workspace.text(file) ?? '';
    const text = rewrites.get(file)?.after ?? before;
    const rest = text
      .slice(start)
      .replace(
        new RegExp(`([\\s,:]${store.key}\\s*=\\s*)[\\w./]+`),
        (_, key: string) => key + value + store.unit,
      );
    rewrites.set(file, { file, before, after: text.slice(0, start) + rest });
  }
  return [...rewrites.values()];
}
