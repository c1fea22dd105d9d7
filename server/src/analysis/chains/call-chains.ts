import ts from 'typescript';
import { getOrCreate } from '../../collections';
import { LIMITS, stoppedAt, type Limit } from '../../limits';
import { withLimit } from '../cuts';
import { decoratedEntry } from '../entry-points/decorated';
import { exportedEntry } from '../entry-points/exported';
import { heldEntry } from '../entry-points/held';
import { registeredBy } from '../entry-points/registrations';
import { topLevelEntry } from '../entry-points/top-level';
import {
  BARE,
  imposedBy,
  imposedByDecorators,
  nest,
  surroundingsOf,
  type Surroundings,
} from '../guards/surroundings';
import { fanOutByGraphql } from '../guards/field-resolvers';
import { query } from '../query';
import { firedBy } from '../values/policy-values';
import type { EntryPoint } from '../inventory';
import { isLeftRunning } from '../../syntax/control-flow';
import { calleeName, type CallNode } from '../../syntax/nodes';
import { frameOf, pointOf, type Frame } from '../values/frames';
import type { Invocation, ProgramPoint } from '../values/value';
import type { Use } from '../graph/function-flow';
import { calleesOf, flowOf } from '../graph/resolve';
import { aroundMethod, aroundRoute } from './middleware/around-entry';
import { endsInUntakenBranch } from './untaken-branches';

/** One way from an entry point, or from a function with no known caller, down to a call. */
export interface CallChain extends Surroundings {
  entry?: EntryPoint;
  /** The outermost call on it, which leads through `below` to the call that was asked about. */
  top: CallLink;
  /** A call on it is left to run on its own, or its branch is not taken, so that the transactions further up do not wait for it. */
  isDetached?: boolean;
  /** It stands for the callers of its top that this limit kept from being found. */
  cutAt?: Limit;
}

export interface CallLink extends ProgramPoint<CallNode> {
  below?: CallLink;
}

/** A way up from a function: to a call of it or, for an entry point, out of the project. */
interface Edge extends Surroundings {
  call?: Invocation;
  entry?: EntryPoint;
  /** It runs at some later time, so what surrounds the call that takes it does not surround it. */
  isDeferred?: boolean;
}

const DEFERS =
  /^(on|once|addListener|addEventListener|subscribe|setTimeout|setImmediate|nextTick|consume|afterCommit|runOnTransactionCommit)$/;

/**
 * The chains to a call, shortest first. Of the chains through one function, only those that differ in their
 * kinds of guard are kept, so that their number grows with the code and not with the paths through it.
 */
export function callChainsTo(point: Invocation): CallChain[] {
  const chains = searchFrom(point, false);
  // Reading each caller's arguments is slow, and only a transaction is reported on the strength of one chain.
  const isHeld = chains.some(({ guards }) => guards.some(({ kind }) => kind === 'transaction'));
  return isHeld ? searchFrom(point, true) : chains;
}

function searchFrom(point: Invocation, readsBranches: boolean): CallChain[] {
  const fired = firedBy(calleesOf(point)).length > 0 ? imposedBy(point) : BARE;
  const pending: CallChain[] = [climb(point, fired)];
  const seen = new Map<Frame, Set<string>>();
  const runs = new HelperRuns();
  const chains: CallChain[] = [];
  for (const chain of pending) {
    const { top } = chain;
    const { result: edges, limit } = withLimit(top.frame.project, () => {
      if (runs.admits(top.frame)) return edgesFrom(top.frame);
      top.frame.project.memo.cut('helperRuns');
      return [];
    });
    if (limit) chains.push({ ...chain, cutAt: limit, uncertainty: stoppedAt(limit) });
    else if (edges.length === 0) chains.push(chain);
    for (const edge of edges) {
      const inner = nest(chain.isDetached ? withoutTransactions(edge) : edge, chain);
      if (!edge.call || edge.isDeferred) {
        chains.push({ guards: inner.guards, uncertainty: inner.uncertainty, entry: edge.entry, top });
        continue;
      }
      const next = climb(edge.call, inner, chain, readsBranches);
      const kinds = getOrCreate(seen, edge.call.frame, () => new Set());
      const signature = signatureOf(next);
      if (!kinds.has(signature)) pending.push(next);
      kinds.add(signature);
    }
  }
  // Functions that only call each other have no way out. The last chain has passed the most guards.
  return chains.length > 0 ? chains : pending.slice(-1);
}

/** Helpers that each wrap a function twice, as in `(f) => inner(inner(f))`, double the layers around it. */
class HelperRuns {
  private readonly byFirstCall = new Map<Invocation, number>();

  admits(frame: Frame): boolean {
    let first: Invocation | undefined;
    for (let each: Frame | undefined = frame; each?.isSpecific; each = each.call?.frame ?? each.closure)
      first = each.call ?? first;
    if (!first) return true;
    const count = (this.byFirstCall.get(first) ?? 0) + 1;
    this.byFirstCall.set(first, count);
    return count <= LIMITS.helperRuns.value;
  }
}

function signatureOf({ guards, uncertainty, isDetached }: CallChain): string {
  // A fan-out of a known size must not hide one over a list of any length.
  const names = guards.map((guard) => (guard.kind === 'fan-out' && !guard.size ? 'open' : guard.kind));
  const kinds = names.length > 0 ? [...new Set(names)].sort().join() : '';
  return kinds + (uncertainty === undefined ? '' : '?') + (isDetached ? '&' : '');
}

function climb(call: Invocation, inner: Surroundings, below?: CallChain, readsBranches = false): CallChain {
  const top = { node: call.node, frame: call.frame, below: below?.top };
  const isDetached =
    below?.isDetached === true || isLeftRunning(call.node) || (readsBranches && endsInUntakenBranch(top));
  const around = surroundingsOf(call);
  const { guards, uncertainty } = nest(isDetached ? withoutTransactions(around) : around, inner);
  return { guards, uncertainty, isDetached, top };
}

function withoutTransactions({ guards, uncertainty }: Surroundings): Surroundings {
  return { guards: guards.filter(({ kind }) => kind !== 'transaction'), uncertainty };
}

const edgesFrom = query((frame: Frame): Edge[] => {
  const { owner, closure, call } = frame;
  if (!closure) return [{ ...BARE, entry: topLevelEntry(frame) }];
  const resolved = fanOutByGraphql(owner);
  const own = nest(
    resolved ? { guards: [resolved] } : BARE,
    imposedByDecorators({ node: owner, frame: closure }),
  );
  const entry = ts.isMethodDeclaration(owner) && !call ? decoratedEntry(owner, closure) : undefined;
  const { uses, holders } = call
    ? { uses: [{ kind: 'called', call } as const], holders: [] }
    : flowOf(frameOf(owner, closure));
  const held = holders.flatMap((holder) => heldEntry(holder) ?? []);
  // The call that takes the object is how the framework hears of the handler, not another way to it.
  const others = held.length > 0 ? uses.filter(({ kind }) => kind === 'called') : uses;
  const edges: Edge[] = [
    ...(entry && ts.isMethodDeclaration(owner) ? [{ ...aroundMethod(entry, owner, closure), entry }] : []),
    ...held.map((each) => ({ ...BARE, entry: each })),
    ...others.flatMap((use) => edgeFor(use, frame) ?? []),
  ];
  if (own === BARE) return edges;
  return edges.length > 0
    ? edges.map((edge) => ({ ...edge, ...nest(edge, own), call: edge.call, entry: edge.entry }))
    : [own];
});

function edgeFor(use: Use, from: Frame): Edge | undefined {
  if (use.kind === 'exported') {
    const entry = exportedEntry(from.project, use.name, use.node);
    return entry && { ...BARE, entry };
  }
  const { call } = use;
  const entry = use.kind === 'handed' ? registeredBy(call) : undefined;
  if (entry) return { ...aroundRoute(entry, call, from.owner), entry };
  const imposed = imposedBy(call);
  if (use.kind === 'called') return { ...imposed, call };
  const name = calleeName(call.node) ?? '';
  // At the top of a module, a function that is handed to an unknown library is being registered, not run.
  const isRegistered = !pointOf(call.node, call.frame).frame.closure && !RUNS_AT_ONCE.test(name);
  return { ...imposed, call, isDeferred: DEFERS.test(name) || isRegistered };
}

const RUNS_AT_ONCE = /^(map|flatMap|forEach|reduce|then|catch|finally|Promise|listen)$/;
