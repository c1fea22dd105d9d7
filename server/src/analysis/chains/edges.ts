import ts from 'typescript';
import { calleeName, isAwaited } from '../../syntax/nodes';
import { decoratedEntry } from '../entry-points/decorated';
import { entryExporting, exportedEntry } from '../entry-points/exported';
import { entryByShape, guessedEntry } from '../entry-points/guessed';
import { heldEntry } from '../entry-points/held';
import { rearmedEntry } from '../entry-points/rearmed-timer';
import { entryOfHandler, registeredBy } from '../entry-points/registrations';
import { topLevelEntry } from '../entry-points/top-level';
import type { StoredUse } from '../graph/container-flow';
import { emitsFor } from '../graph/events';
import { STORES, type Use } from '../graph/function-flow';
import { storedUsesOf } from '../graph/indirect-calls';
import { flowOf } from '../graph/resolve';
import { dispatchesTo, type Condition } from '../graph/run-conditions';
import { untracedCallsOf } from '../graph/untraced-calls';
import { fanOutByGraphql } from '../guards/field-resolvers';
import { BARE, imposedBy, imposedByDecorators, nest, type Surroundings } from '../guards/surroundings';
import type { EntryPoint } from '../inventory';
import { query } from '../query';
import { frameOf, type Frame } from '../values/frames';
import type { Invocation } from '../values/value';
import { aroundMethod, aroundRoute } from './middleware/around-entry';

/** A way up from a function: to a call of it, to an entry point or, with neither, to code that cannot be seen. */
export interface Edge extends Surroundings {
  call?: Invocation;
  entry?: EntryPoint;
  /** It runs at some later time, so what surrounds the call that takes it does not surround it. */
  isDeferred?: boolean;
  /** The call picks its callee at run time, and this is one that it may pick. */
  isPossible?: boolean;
  /** A library may keep it and run it at any time, long after the start-up that handed it over. */
  isKept?: boolean;
  condition?: Condition;
}

const LISTENS = /^(on|once|addListener|prependListener|addEventListener|subscribe|consume)$/;
const RUNS_LATER = /^(setTimeout|setImmediate|nextTick|queueMicrotask|afterCommit|runOnTransactionCommit)$/;
const RUNS_AT_ONCE = /^(map|flatMap|forEach|reduce|then|catch|finally|Promise|listen)$/;

export const edgesFrom = query((frame: Frame): Edge[] => {
  const { owner, closure, call } = frame;
  if (!closure) return [into(topLevelEntry(frame))];
  const resolved = fanOutByGraphql(owner);
  const own = nest(
    resolved ? { guards: [resolved] } : BARE,
    imposedByDecorators({ node: owner, frame: closure }),
  );
  const edges = call ? [{ ...imposedBy(call), call }] : edgesOfAnyRun(frameOf(owner, closure), closure);
  if (own === BARE) return edges;
  return edges.length > 0 ? edges.map((edge) => ({ ...edge, ...pick(nest(edge, own)) })) : [own];
});

function pick({ guards, uncertainty }: Surroundings): Surroundings {
  return { guards, uncertainty };
}

function into(entry: EntryPoint): Edge {
  return { ...BARE, entry };
}

function edgesOfAnyRun(frame: Frame, closure: Frame): Edge[] {
  const { owner } = frame;
  const decorated = decoratedEntry(owner, closure);
  const { uses, holders } = flowOf(frame);
  // A router that takes the object itself knows its prefix too.
  const held = uses.some(isRouteOption) ? [] : holders.flatMap((holder) => heldEntry(holder) ?? []);
  // The call that takes the object is how the framework hears of the handler, not another way to it.
  const others = held.length > 0 ? uses.filter(({ kind }) => kind === 'called') : uses;
  const edges = [...held.map(into), ...others.flatMap((use) => edgesFor(use, frame))];
  if (decorated) {
    const around = ts.isMethodDeclaration(owner) ? aroundMethod(decorated, owner, closure) : BARE;
    return [{ ...around, entry: decorated }, ...edges];
  }
  return held.length > 0 ? edges : withIndirectEdges(edges, frame, closure);
}

function isRouteOption(use: Use): boolean {
  return use.kind === 'handed' && use.isOption === true && registeredBy(use.call)?.path !== undefined;
}

/** Adds the ways through registries and, where no way is known, those that only names suggest. */
function withIndirectEdges(edges: Edge[], frame: Frame, closure: Frame): Edge[] {
  const { owner } = frame;
  const stored = storedUsesOf(frame).flatMap((use) => edgesForStored(use, frame));
  // To put a function into a registry is not to run it.
  const isStoring = ({ node }: Invocation): boolean =>
    stored.length > 0 && STORES.test(calleeName(node) ?? '');
  const known = [...edges.filter(({ call, entry }) => (call ? !isStoring(call) : entry)), ...stored];
  // A task goes by its own name too where only a worker that runs every task calls it.
  const guessed =
    known.every(({ isPossible, condition }) => isPossible ?? condition) &&
    guessedEntry(owner, closure, flowOf(frame).holders);
  if (guessed) return [into(guessed), ...known];
  // A function that is seen to go into a registry was not handed to code that cannot be seen.
  if (known.length > 0) return stored.length > 0 ? known : edges;
  const untraced = untracedCallsOf(frame).map((call) => ({ ...BARE, call, isPossible: true }));
  const assumed = untraced.length === 0 && entryByShape(owner, closure);
  return assumed ? [into(assumed)] : [...edges, ...untraced];
}

function edgesFor(use: Use, from: Frame): Edge[] {
  if (use.kind === 'exported') {
    const entry = exportedEntry(from.project, use.name, use.node);
    return entry ? [into(entry)] : [];
  }
  const { call } = use;
  if (use.kind === 'called') return [{ ...imposedBy(call), call, condition: dispatchesTo(call, from.owner) }];
  const entry = entryTaking(call, from, use.isOption) ?? rearmedEntry(call, from);
  if (entry) return [{ ...aroundRoute(entry, call, from.owner), entry }];
  const emits = emitsFor(call);
  if (emits.length > 0) return emits.map((emit) => ({ ...BARE, call: emit, isDeferred: true }));
  const imposed = imposedBy(call);
  const name = calleeName(call.node) ?? '';
  if (RUNS_LATER.test(name)) return [{ ...imposed, call, isDeferred: true }];
  if (LISTENS.test(name)) return [imposed];
  if (RUNS_AT_ONCE.test(name)) return [{ ...imposed, call }];
  // At the top of a module, a function that is handed to an unknown library is being registered, not run.
  if (ts.isSourceFile(call.frame.owner)) return [{ ...imposed, entry: entryExporting(call) }];
  const isKept = imposed === BARE && !isAwaited(call.node) && (use.isOption ?? ts.isNewExpression(call.node));
  return [{ ...imposed, call, isKept }];
}

function edgesForStored({ kind, call, layers, condition }: StoredUse, from: Frame): Edge[] {
  if (kind === 'called') return [{ ...imposedBy(call), call, condition, isPossible: true }];
  const entry = entryTaking(
    call,
    from,
    layers.some((layer) => layer.kind !== 'list'),
  );
  return entry ? [into(entry)] : [];
}

/** A plug-in runs at start-up, but a function among its options may run at any time. */
function entryTaking(call: Invocation, { owner }: Frame, isOption = false): EntryPoint | undefined {
  const entry = entryOfHandler(call, owner);
  return isOption && entry?.kind === 'start-up' ? undefined : entry;
}
