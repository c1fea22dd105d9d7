import { DATABASES } from '../../catalog/databases';
import { STORES } from '../../catalog/stores';
import { callsWithin } from '../../syntax/file-index';
import { isCall, spanOf } from '../../syntax/nodes';
import { optionOf } from '../guards/settings';
import type { ConnectionGuard, OutboundCall, Span, TransactionGuard } from '../inventory';
import type { Project } from '../project';
import { query } from '../query';
import { sameSpan } from '../same-span';
import { invocationOf, openPoint } from '../values/frames';
import { numberIn } from '../values/value';
import { chooseEntry } from './choose-entry';
import { creationBehind, creationsIn, type Creation } from './creations';
import { isInScript } from './one-off';
import { borrowsClient } from './stores-in-file';
import { sizeOf } from './waits';

/** Gives each transaction around a call the pool that it draws on, where its size is known. */
export function withTransactionPools(project: Project, call: OutboundCall): OutboundCall {
  const paths = call.paths.map((path) => ({
    ...path,
    guards: path.guards.map((guard) =>
      guard.kind === 'transaction' || guard.kind === 'connection' ? withPool(project, guard) : guard,
    ),
  }));
  return { ...call, paths, transaction: call.transaction && withPool(project, call.transaction) };
}

type Hold = TransactionGuard | ConnectionGuard;

function withPool<Guard extends Hold>(project: Project, { clientAt, ...rest }: Guard): Guard {
  const guard = rest as Guard;
  const creation = (clientAt && creationAt(project, clientAt)) ?? injectedCreation(project, guard);
  const pool = creation && poolOf(creation);
  const timeout = timeoutOf(project, guard, creation);
  return { ...guard, ...(pool && { pool }), ...(timeout && { timeout }) };
}

function timeoutOf(project: Project, { library, at }: Hold, creation?: Creation): Hold['timeout'] {
  const entry = DATABASES.find(({ id }) => id === library)?.timeout;
  const source = entry && project.workspace.syntax(at.file);
  const node = source && callsWithin(source).find(({ expression }) => expression.end === at.end);
  if (!entry || !node) return undefined;
  const made = creation && isCall(creation.node) ? creation.node : undefined;
  const places = [
    { point: openPoint(project, node), argument: 1, option: 'timeout' },
    ...(made
      ? [{ point: openPoint(project, made), argument: 0, option: `${entry.clientOption}.timeout` }]
      : []),
  ];
  for (const { point, argument, option } of places) {
    const values = optionOf(invocationOf(point), argument, option);
    const ms = numberIn(values);
    if (ms !== undefined) return { ms, at: spanOf(point.node.expression) };
    if (values.some(({ kind }) => kind !== 'nothing')) return undefined;
  }
  return creation && { ms: entry.defaultMs };
}

function creationAt(project: Project, at: Span): Creation | undefined {
  return creationsOf(project, at.file).find(({ node }) => sameSpan(spanOf(node), at));
}

const creationsOf = query((project: Project, file: string): Creation[] => {
  const source = project.workspace.syntax(file);
  return source ? creationsIn(project, source, undefined) : [];
});

/** A client that is known only by its type is the library's only one. A module's comes before a migration tool's. */
function injectedCreation(project: Project, { library, at }: Hold): Creation | undefined {
  const all = creationsFor(project, library);
  const folderOf = (file: string): string | undefined => project.workspace.packageOf(file)?.folder;
  const near = all.filter(({ node }) => folderOf(node.getSourceFile().fileName) === folderOf(at.file));
  const possible = near.length > 0 ? near : all;
  const provided = possible.filter(({ candidates }) => candidates.some(({ form }) => form.hidesClient));
  const [only, rival] = provided.length > 0 ? provided : possible;
  return rival ? undefined : only;
}

const creationsFor = query((project: Project, library: string): Creation[] => {
  const { packages = [], pooledBy = [] } = DATABASES.find(({ id }) => id === library) ?? {};
  const entries = STORES.filter(
    (entry) => entry.pool && entry.packages.some((name) => [...packages, ...pooledBy].includes(name)),
  );
  const sources = entries.flatMap(({ packages: names, generatedClass }) =>
    generatedClass
      ? project.sourcesUsing(generatedClass)
      : names.flatMap((name) => project.sourcesImporting(name)),
  );
  return [...new Set(sources)]
    .flatMap(({ fileName }) => creationsOf(project, fileName))
    .filter((each) => each.candidates.some(({ entry }) => entries.includes(entry)) && !isInScript(each));
});

function poolOf(creation: Creation, borrowers: readonly Creation[] = []): TransactionGuard['pool'] {
  const choice = chooseEntry(creation);
  if (!choice?.entry.pool) return undefined;
  if (borrowsClient(choice)) {
    const given = choice.given.slots(choice.entry.wraps?.option ?? '').flatMap(({ values }) => values);
    const [lent, rival] = new Set(given.flatMap((value) => creationBehind(value) ?? []));
    const lender = lent && !rival ? creationAt(creation.frame.project, spanOf(lent)) : undefined;
    return lender && !borrowers.includes(lender) ? poolOf(lender, [...borrowers, creation]) : undefined;
  }
  const pool = sizeOf(choice.entry.pool, choice);
  const size = pool.state === 'unknown' ? undefined : pool.size;
  return size === undefined ? undefined : { size, at: spanOf(creation.node) };
}
