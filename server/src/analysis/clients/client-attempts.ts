import type { Effect, Retries } from '../../catalog/client-entry';
import { packageNameOf } from '../../catalog/lookup';
import { isWithin } from '../../catalog/signatures';
import type { Attempts } from '../attempts';
import { numberFrom, ValueReader } from '../graph/value-reader';
import { calleesOf, resolve } from '../graph/resolve';
import { optionOf } from '../guards/settings';
import { callsWithin } from '../../syntax/file-index';
import { spanOf } from '../../syntax/nodes';
import type { Project } from '../project';
import { query } from '../query';
import { argumentOf } from '../values/evaluate';
import { invocationOf, openPoint } from '../values/frames';
import { elementsOf } from '../values/members';
import { madeBy, ofKind, type Invocation } from '../values/value';
import type { LibraryCall } from './library-call';
import { methodOf } from './operation';
import { optionAt, writtenOption } from './options';

export function attemptsOf(found: LibraryCall, effect: Effect): Attempts {
  const retries = found.form.retries ?? found.entry.retries;
  if (!retries) return pluginAttempts(found, effect) ?? { count: 1, afterTimeout: false };
  const { afterTimeout, backoff, backoffOptions = [], retryAfter } = retries;
  const counted =
    retries.readsOnly && !isRepeatable(found, effect, retries) ? { count: 1 } : countOf(found, retries);
  counted.count = Math.min(counted.count, retries.mostUnanswered ?? Infinity);
  if (counted.count === 1 && retryAfter !== 'always') return { ...counted, afterTimeout };
  const hasOwnBackoff = backoffOptions.some(
    (option) => writtenOption(found, option, new ValueReader('all-callers')).length > 0,
  );
  return {
    ...counted,
    afterTimeout,
    backoff: hasOwnBackoff ? 'custom' : backoff,
    obeysRetryAfter: retryAfter && true,
    sleepsThroughSignal: sleepsThroughSignal(found, retries) || undefined,
  };
}

function isRepeatable(
  found: LibraryCall,
  effect: Effect,
  { alsoMethods = [], chosenBy }: Pick<Retries, 'alsoMethods' | 'chosenBy'>,
): boolean {
  const method = methodOf(found);
  const listed = chosenBy && listedInRetryOption(found, chosenBy.methods);
  if (listed && method) return listed.includes(chosenBy.isLowerCase ? method.toLowerCase() : method);
  return effect === 'read' || alsoMethods.includes(method ?? '');
}

/** The items of a list among the options. Absent unless there is one list, and it is written out. */
export function listedInRetryOption(found: LibraryCall, option: string): unknown[] | undefined {
  const reader = new ValueReader('all-callers');
  const lists = writtenOption(found, option, reader).flatMap(({ values }) => values);
  const items = lists.length === 1 ? reader.read(elementsOf(lists)) : undefined;
  return items?.every((item) => item.kind === 'constant') ? items.map(({ value }) => value) : undefined;
}

/** Where the version is unknown, it may. */
function sleepsThroughSignal(
  { call, client, entry }: LibraryCall,
  { sleepsThroughSignal: versions }: Retries,
): boolean {
  if (typeof versions !== 'string') return versions === true;
  const file = call.node.getSourceFile().fileName;
  const version = call.frame.project.workspace.versionOf(
    entry.versionedBy ?? packageNameOf(client.value.module),
    file,
  );
  return version === undefined || isWithin(version, versions);
}

function countOf(found: LibraryCall, retries: Retries): Pick<Attempts, 'count' | 'setAt'> {
  const byPlace = retries.options.toSorted(
    (first, second) => Number(second.on === 'call') - Number(first.on === 'call'),
  );
  for (const { on, option, counts, ignoresZero } of byPlace) {
    const slot = optionAt(found, on, option, new ValueReader('all-callers')).find(({ node }) => node);
    const isOff = slot?.values.every((value) => value.kind === 'constant' && value.value === false);
    if (counts === 'switch' && !isOff) continue;
    const number = isOff ? 0 : slot && numberFrom(slot.values);
    if (!slot?.node || number === undefined || (ignoresZero && number === 0)) continue;
    return { count: Math.max(1, counts === 'retries' ? number + 1 : number), setAt: spanOf(slot.node) };
  }
  return { count: retries.attempts };
}

const pluginInstalls = query((project: Project, name: string): Invocation[] =>
  project
    .sourcesImporting(name)
    .flatMap((source) => callsWithin(source).map((node) => invocationOf(openPoint(project, node))))
    .filter((each) =>
      ofKind(calleesOf(each), 'external').some(({ module, path }) => module === name && path === ''),
    ),
);

/** A call such as `axiosRetry(client, { retries })`, which makes a client retry its idempotent requests. */
export function retryPlugInOf({ call, client, entry }: LibraryCall): Invocation | undefined {
  if (!entry.retryPlugIn) return undefined;
  return pluginInstalls(call.frame.project, entry.retryPlugIn.package).find((each) =>
    ofKind(resolve(argumentOf(each, 0)), 'external').some(
      (target) =>
        target.module === client.value.module && madeBy(target)?.node === madeBy(client.value)?.node,
    ),
  );
}

function pluginAttempts(found: LibraryCall, effect: Effect): Attempts | undefined {
  const { entry } = found;
  if (!entry.retryPlugIn) return undefined;
  const { defaultRetries, options } = entry.retryPlugIn;
  const install = retryPlugInOf(found);
  const retriesWrites =
    install && optionOf(install, 1, options.condition).some(({ kind }) => kind !== 'nothing');
  if (!install || !(retriesWrites || isRepeatable(found, effect, entry.retryPlugIn))) return undefined;
  const retries = numberFrom(optionOf(install, 1, options.retries)) ?? defaultRetries;
  const hasOwnDelay = optionOf(install, 1, options.delay).some(({ kind }) => kind !== 'nothing');
  return {
    count: retries + 1,
    afterTimeout: false,
    setAt: spanOf(install.node),
    backoff: hasOwnDelay ? 'custom' : undefined,
  };
}
