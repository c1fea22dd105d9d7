import type ts from 'typescript';
import { storesOf } from '../../catalog/lookup';
import type { WaitName } from '../../catalog/store-entry';
import type { FileReach } from '../../facts/reach';
import { spanOf } from '../../syntax/nodes';
import type { Project } from '../project';
import type { StoreClient } from '../store-client';
import { asDeclared } from '../values/declared-types';
import type { Value } from '../values/value';
import { chooseEntry, type Choice } from './choose-entry';
import { NOT_FOLLOWED } from './client-use';
import { creationBehind, creationsIn, type Creation } from './creations';
import { exempt, judge } from './pile-up';
import { storeDependency } from './store-dependency';
import { falseBoundsOf, sizeOf, waitOf } from './waits';

/** The clients of stores, queues and sockets that a file makes, in source order. */
export function storesIn(
  project: Project,
  source: ts.SourceFile,
  reach: FileReach | undefined,
): StoreClient[] {
  return creationsIn(project, source, reach).flatMap((creation) => {
    const choice = chooseEntry(creation);
    return (choice && describe(creation, choice)) ?? [];
  });
}

function describe(creation: Creation, choice: Choice): StoreClient | undefined {
  const { entry, form, given } = choice;
  const borrows = borrowsClient(choice);
  if (borrows && !entry.wraps?.isStillListed) return undefined;
  const listed = {
    at: spanOf(creation.node.expression),
    expression: spanOf(creation.node),
    library: entry.id,
    form: entry.creations.indexOf(form),
    kind: entry.kind,
    dependency: storeDependency(creation, choice),
    concurrency: form.concurrency && sizeOf(form.concurrency, choice),
    options: given.place(),
  };
  if (borrows) {
    const pileUp = exempt('it uses a client that is made elsewhere');
    return { ...listed, waits: {}, pileUp, falseBounds: [], use: NOT_FOLLOWED };
  }
  const waits: StoreClient['waits'] = {};
  for (const [name, wait] of Object.entries(entry.waits)) waits[name as WaitName] = waitOf(wait, choice);
  const verdict = judge(creation, choice, waits);
  const falseBounds = verdict.pileUp.state === 'unbounded' ? entry.pileUp?.falseBounds : undefined;
  return {
    ...listed,
    pool: entry.pool && sizeOf(entry.pool, choice),
    waits,
    ...verdict,
    falseBounds: falseBoundsOf(falseBounds ?? [], choice),
  };
}

export function borrowsClient({ entry: { wraps }, given }: Choice): boolean {
  if (!wraps) return false;
  if (wraps.option && !wraps.isStillListed) return given.written(wraps.option).length > 0;
  return given.slots(wraps.option ?? '').some(({ values }) => asDeclared(values).some(isClient));
}

/** Made by a store's library, or declared as one of its classes. */
function isClient(value: Value): boolean {
  if (value.kind !== 'external') return value.kind === 'instance';
  const isDeclared = storesOf(value.module).some(({ creations }) =>
    creations.some(({ paths }) => paths.some((path) => value.path === `${path}!`)),
  );
  return isDeclared || creationBehind(value) !== undefined;
}
