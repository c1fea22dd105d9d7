import type { Bound } from '../../catalog/client-entry';
import { policyById } from '../../catalog/lookup';
import { doubtAbout } from '../clients/client-versions';
import { withInjectedClients } from '../clients/injected-clients';
import type { LibraryCall } from '../clients/library-call';
import { optionAt } from '../clients/options';
import { optionsArgumentOf } from '../clients/options-argument';
import { numberFrom, type ValueReader } from '../graph/value-reader';
import { optionOf } from '../guards/settings';
import { surroundingsOf } from '../guards/surroundings';
import { callsWithin } from '../../syntax/file-index';
import { calleeName, ownerOf, spanOf } from '../../syntax/nodes';
import type { Project } from '../project';
import { query } from '../query';
import { invocationOf, openPoint } from '../values/frames';
import { madeBy, type Values } from '../values/value';
import { isOn, judgeBound, judgeNumber } from './bounds';
import { misplacedBound } from './misplaced-bound';
import { ABSENT, acrossBranches, FORWARDED, strongest, type TimeoutStatus } from './timeout-status';
import { isZeroInForce } from './zero';

/** A library's default above this is no protection. */
const LONGEST_USEFUL_DEFAULT_MS = 30_000;

/** What a call's own options and its client do to bound it, whatever surrounds it. */
export function ownTimeout(calls: LibraryCall[], reader: ValueReader): TimeoutStatus {
  const statuses = calls.flatMap(withInjectedClients).map((found) => judge(found, reader));
  // That one of a factory's clients cannot be read does not bound the others.
  const legible = areAlternatives(calls)
    ? statuses.filter((status) => status.state !== 'unknown' || status === FORWARDED || status.isMixed)
    : [];
  return acrossBranches(legible.length > 0 ? legible : statuses);
}

/** Whether the clients are made side by side in one function, as a transport for each kind of mail service is. */
function areAlternatives(calls: LibraryCall[]): boolean {
  const nodes = calls.map(({ client }) => client.creations.at(-1)?.made.node);
  const owners = new Set(nodes.map((node) => node && ownerOf(node)));
  return new Set(nodes).size > 1 && owners.size === 1;
}

function judge(found: LibraryCall, reader: ValueReader): TimeoutStatus {
  const { entry, form, client } = found;
  const bounds = form.bounds ?? entry.bounds;
  if (entry.zeroMeansNever && isZeroInForce(bounds, found, reader)) return ABSENT;
  // A signal on a client expires once, so an injected client stays certain.
  const plausible = bounds.filter(
    (bound) => !(client.declaredAt && bound.mechanism === 'signal-option' && bound.on === 'client'),
  );
  const judged = plausible.map((bound) => ({ bound, status: judgeBound(bound, found, reader) }));
  const onCall = judged.flatMap(({ bound, status }) =>
    bound.mechanism === 'number-option' && bound.on === 'call' && status.state === 'present' ? bound : [],
  );
  const inForce = judged.filter(({ bound }) => !onCall.some((each) => isDefaultFor(bound, each)));
  const status = strongest([...inForce.map((each) => each.status), unsubscribed(found)]);
  const position = optionsArgumentOf(found);
  if (status.state === 'unknown' && position?.uncertainty && position.indexes.length > 1)
    return { ...status, reason: position.uncertainty };
  if (status.state === 'present' || status.state === 'unknown') return status;

  // A number in the wrong unit has taken the place of the default.
  if (status.state === 'ineffective' && status.defaultMs !== undefined) return status;

  const dispatcher = globalDispatcher(found, reader);
  const isEndless = isSetToZero(found, reader) || dispatcher === ENDLESS;
  if (dispatcher.state === 'present' && !isEndless) return dispatcher;
  const defaultMs = isEndless ? undefined : entry.defaultTimeout?.ms;
  if (
    entry.defaultTimeout &&
    entry.defaultTimeout.ms <= LONGEST_USEFUL_DEFAULT_MS &&
    !isSwitchedOff(found, reader)
  ) {
    return { state: 'present', ...entry.defaultTimeout, perAttempt: true };
  }
  const flawed =
    status.state === 'absent' ? (decoyIn(found, reader) ?? misplacedBound(found, reader) ?? status) : status;
  if (flawed.state === 'unknown') return flawed;
  return defaultMs !== undefined && defaultMs > LONGEST_USEFUL_DEFAULT_MS ? { ...flawed, defaultMs } : flawed;
}

/** A call's option takes the place of the client's, even where it is the longer, if both time the same thing. */
function isDefaultFor(
  bound: Bound,
  { option, covers }: Extract<Bound, { mechanism: 'number-option' }>,
): boolean {
  if (bound.mechanism === 'setter') return bound.member === `defaults.${option}`;
  if (bound.mechanism !== 'number-option' || bound.on !== 'client') return false;
  return bound.covers === covers && (bound.overriddenBy ?? bound.option) === option;
}

function isSwitchedOff(found: LibraryCall, reader: ValueReader): boolean {
  const isReplaced = (option: string): boolean =>
    !!found.entry.unsetClearsTimeout && optionAt(found, 'call', option, reader).every(({ node }) => node);
  return (found.form.bounds ?? found.entry.bounds).some(
    (bound) =>
      bound.mechanism === 'number-option' &&
      !(bound.on === 'client' && isReplaced(bound.option)) &&
      optionAt(found, bound.on, bound.option, reader).every(({ values }) =>
        values.every((value) => value.kind === 'constant' && value.value === false),
      ),
  );
}

function isSetToZero(found: LibraryCall, reader: ValueReader): boolean {
  return (found.form.bounds ?? found.entry.bounds).some(
    (bound) =>
      bound.mechanism === 'number-option' &&
      bound.zeroIsEndless &&
      optionAt(found, bound.on, bound.option, reader).every(({ values }) => isZero(values)),
  );
}

function isZero(values: Values): boolean {
  return values.length > 0 && values.every((value) => value.kind === 'constant' && value.value === 0);
}

function decoyIn(
  found: LibraryCall,
  reader: ValueReader,
): Extract<TimeoutStatus, { state: 'ineffective' | 'unknown' }> | undefined {
  for (const decoy of found.form.decoys ?? found.entry.decoys ?? []) {
    const { on, option, because } = decoy;
    const slot = optionAt(found, on, option, reader).find(({ node, values }) => node && values.some(isOn));
    if (!slot?.node) continue;
    const doubt = doubtAbout(decoy, found);
    if (doubt) return { state: 'unknown', reason: doubt };
    return {
      state: 'ineffective',
      flaw: 'ignored-option',
      reason: `${option} ${because}`,
      at: spanOf(slot.node),
      ms: numberFrom(slot.values),
    };
  }
  return undefined;
}

/** An observable's request ends when RxJS's `timeout` unsubscribes from it. */
function unsubscribed({ form, call }: LibraryCall): TimeoutStatus {
  const guard =
    form.returns === 'observable'
      ? surroundingsOf(call).guards.find(
          (each) => each.kind === 'timeout' && policyById(each.library)?.unsubscribes,
        )
      : undefined;
  return guard?.kind === 'timeout'
    ? { state: 'present', ms: guard.ms, setAt: guard.at, covers: 'total', perAttempt: false }
    : ABSENT;
}

/** No timeout, and not even the library's default. */
const ENDLESS: TimeoutStatus = { state: 'absent' };

/** undici's `setGlobalDispatcher` also reaches the global fetch, unless the call brings a dispatcher. */
function globalDispatcher(found: LibraryCall, reader: ValueReader): TimeoutStatus {
  const { entry, call } = found;
  const { project } = call.frame;
  const isReached =
    entry.usesGlobalDispatcher ??
    entry.bounds.some((bound) => 'option' in bound && bound.option.endsWith('headersTimeout'));
  const hasOwn = (): boolean =>
    optionAt(found, 'call', 'dispatcher', reader).every(({ values }) => values.every(madeBy));
  if (!isReached || hasOwn()) return ABSENT;
  return dispatcherOfPackage(
    project,
    project.workspace.packageOf(call.node.getSourceFile().fileName)?.folder,
  );
}

const dispatcherOfPackage = query((project: Project, own: string | undefined): TimeoutStatus => {
  const setters = project
    .sourcesUsing('setGlobalDispatcher')
    .filter(({ fileName }) => project.workspace.packageOf(fileName)?.folder === own)
    .flatMap((source) => callsWithin(source).filter((node) => calleeName(node) === 'setGlobalDispatcher'));
  const settings = setters.map((node) => ({
    node,
    values: optionOf(invocationOf(openPoint(project, node)), 0, 'headersTimeout'),
  }));
  if (settings.length > 0 && settings.every(({ values }) => isZero(values))) return ENDLESS;
  return strongest(
    settings.map(({ node, values }) =>
      values.some(({ kind }) => kind === 'constant') ? judgeNumber(values, node, 'idle', true) : ABSENT,
    ),
  );
});
