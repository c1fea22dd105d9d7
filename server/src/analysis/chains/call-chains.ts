import ts from 'typescript';
import { getOrCreate } from '../../collections';
import { LIMITS, stoppedAt, TOLD_APART, type Limit } from '../../limits';
import { withLimit } from '../cuts';
import { BARE, imposedBy, nest, surroundingsOf, type Surroundings } from '../guards/surroundings';
import { firedBy } from '../values/policy-values';
import type { EntryPoint, Guard } from '../inventory';
import { isLeftRunning } from '../../syntax/control-flow';
import { isFireAndForget } from '../../syntax/fire-and-forget';
import type { CallNode } from '../../syntax/nodes';
import type { Frame } from '../values/frames';
import type { Invocation, ProgramPoint } from '../values/value';
import { calleesOf } from '../graph/resolve';
import { both, throughCall, type Condition } from '../graph/run-conditions';
import { edgesFrom, type Edge } from './edges';
import { endsInUntakenBranch } from './untaken-branches';

/** One way from an entry point, or from a function with no known caller, down to a call. */
export interface CallChain extends Surroundings {
  entry?: EntryPoint;
  /** The outermost call on it, which leads through `below` to the call that was asked about. */
  top: CallLink;
  /** A call on it is left to run on its own, or its branch is not taken, so that the transactions further up do not wait for it. */
  isDetached?: boolean;
  /** A call on it is started and forgotten, so that the entry point does not wait for the dependency. */
  isUnawaited?: true;
  /** It stands for the callers of its top that this limit kept from being found. */
  cutAt?: Limit;
  /** The guards between the entry point and its handler. */
  imposedAtEntry?: readonly Guard[];
}

export interface CallLink extends ProgramPoint<CallNode> {
  below?: CallLink;
  /** The guards that it puts around the function of `below`. */
  imposed?: readonly Guard[];
  /** The other calls in its function whose chains were left out, since this one's stands for them. */
  rivals?: CallLink[];
}

/** A chain that is still being climbed. */
interface Climb extends CallChain {
  /** What the callers of its top must meet for it to lead to the call. */
  condition?: Condition;
  /** It passed a timer or an event, so that nothing further up surrounds the call. */
  isDeferred?: boolean;
  isKept?: boolean;
}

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
  const pending: Climb[] = [climb(point, fired)];
  const visits = new Visits();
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
      const inner = nest(asSeenBy(chain, edge), chain);
      if (!edge.call) {
        const entry = chain.isKept && edge.entry?.kind === 'start-up' ? undefined : edge.entry;
        chains.push({
          guards: inner.guards,
          uncertainty: inner.uncertainty,
          entry,
          top,
          isUnawaited: chain.isUnawaited,
          imposedAtEntry: edge.guards,
        });
        continue;
      }
      const inherited = chain.condition && throughCall(chain.condition, edge.call.node, top.frame.owner);
      const condition = both(inherited, edge.condition);
      const isMet = condition ? condition(edge.call.frame) : true;
      if (isMet === false) continue;
      const next = climb(edge.call, inner, chain, edge, readsBranches);
      const admitted = visits.admit(isMet ? next : { ...next, condition });
      if (admitted) pending.push(admitted);
    }
  }
  // Functions that only call each other have no way out. The last chain has passed the most guards.
  return chains.length > 0 ? chains : pending.slice(-1);
}

/** The kinds of chain that have reached each function. */
class Visits {
  private readonly kinds = new Map<Frame, Map<string, CallLink>>();
  private readonly conditional = new Map<Frame, number>();

  admit(chain: Climb): Climb | undefined {
    const { frame } = chain.top;
    const kinds = getOrCreate(this.kinds, frame, () => new Map<string, CallLink>());
    const signature = signatureOf(chain);
    const kept = kinds.get(signature);
    if (kept) {
      (kept.rivals ??= []).push(chain.top);
      return undefined;
    }
    // A chain with a condition cannot stand for another, as it leaves out some callers.
    const count = this.conditional.get(frame) ?? 0;
    if (chain.condition && count < TOLD_APART.conditions && isNearItsStart(chain.condition)) {
      this.conditional.set(frame, count + 1);
      return chain;
    }
    kinds.set(signature, chain.top);
    return { ...chain, condition: undefined };
  }
}

function isNearItsStart({ depth = 0 }: Condition): boolean {
  return depth < TOLD_APART.callDepth;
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

function signatureOf({ guards, uncertainty, isDetached, isDeferred, isKept, isUnawaited }: Climb): string {
  // A fan-out of a known size must not hide one over a list of any length.
  const names = guards.map((guard) => (guard.kind === 'fan-out' && !guard.size ? 'open' : guard.kind));
  const kinds = names.length > 0 ? [...new Set(names)].sort().join() : '';
  return (
    kinds +
    [uncertainty, isDetached, isDeferred, isKept, isUnawaited].map((each) => (each ? '+' : '-')).join('')
  );
}

function climb(
  call: Invocation,
  inner: Surroundings,
  below?: Climb,
  edge?: Edge,
  readsBranches = false,
): Climb {
  const top = { node: call.node, frame: call.frame, below: below?.top, imposed: edge?.guards };
  const isDeferred = below?.isDeferred === true || edge?.isDeferred === true;
  const isDetached =
    isDeferred ||
    below?.isDetached === true ||
    edge?.isPossible === true ||
    isLeftRunning(call.node) ||
    (readsBranches && endsInUntakenBranch(top));
  const { guards, uncertainty } = nest(asSeenBy({ isDetached, isDeferred }, surroundingsOf(call)), inner);
  const isKept = below?.isKept === true || edge?.isKept;
  const isForgotten = !ts.isSourceFile(call.frame.owner) && isFireAndForget(call.node);
  const isUnawaited = below?.isUnawaited ?? (isForgotten || undefined);
  return { guards, uncertainty, isDetached, isDeferred, isKept, isUnawaited, top };
}

/** As much of what is further up as holds for a call that nothing waits for. */
function asSeenBy(chain: Pick<Climb, 'isDetached' | 'isDeferred'>, outer: Surroundings): Surroundings {
  if (chain.isDeferred) return BARE;
  if (!chain.isDetached) return outer;
  return {
    guards: outer.guards.filter(({ kind }) => kind !== 'transaction' && kind !== 'connection'),
    uncertainty: outer.uncertainty,
  };
}
