import ts from 'typescript';
import { contains, isOwner, unwrap } from '../../syntax/nodes';

/** A way out of a block on which the connection is still held. */
export interface HeldExit {
  kind: 'return' | 'throw' | 'rejection' | 'jump' | 'end';
  node: ts.Node;
}

export interface Lease {
  /** Absent where it is held from the start of the block. */
  take: ts.Node | undefined;
  releases: readonly ts.Node[];
  /** Every mention of its variable. */
  mentions: readonly ts.Node[];
  canReject(awaited: ts.AwaitExpression): boolean;
}

/** `free` stands for "not proven to be held". Nothing runs after `gone`. */
type State = 'held' | 'free' | 'gone';

/** The proven ways out of a block with the connection held, in source order. */
export function heldExitsOf(block: ts.Node, lease: Lease): HeldExit[] {
  const walk = new Walk(lease);
  const last = walk.through(block, lease.take ? 'free' : 'held');
  return last === 'held' ? [...walk.exits, { kind: 'end', node: block }] : walk.exits;
}

/** A test may be tied to a later one, so a release in either branch counts for both. */
function afterEither(first: State, second: State): State {
  if (first === 'gone' || second === 'gone') return first === 'gone' ? second : first;
  return first === 'held' && second === 'held' ? 'held' : 'free';
}

class Walk {
  exits: HeldExit[] = [];

  constructor(private readonly lease: Lease) {}

  through(node: ts.Node | undefined, state: State): State {
    if (!node || state === 'gone' || isOwner(node)) return state;
    if (ts.isIfStatement(node)) return this.throughIf(node, state);
    if (ts.isTryStatement(node)) return this.throughTry(node, state);
    if (ts.isSwitchStatement(node)) {
      const entered = this.through(node.expression, state);
      return this.throughBranches(node, entered, node.caseBlock.clauses);
    }
    if (ts.isIterationStatement(node, false) || ts.isLabeledStatement(node))
      return this.throughBranches(node, state, [node]);
    const after = this.throughChildren(node, state);
    if (node === this.lease.take) return 'held';
    if (this.lease.releases.includes(node)) return 'free';
    if (ts.isAwaitExpression(node) && state === 'held' && after === 'held' && this.lease.canReject(node))
      this.exits.push({ kind: 'rejection', node });
    if (ts.isCallExpression(node) && node.expression.getText() === 'process.exit') return 'gone';
    const kind = exitKindOf(node);
    if (kind && after === 'held') this.exits.push({ kind, node });
    return kind ? 'gone' : after;
  }

  private throughChildren(node: ts.Node, state: State): State {
    let current = state;
    ts.forEachChild(node, (child) => void (current = this.through(child, current)));
    return current;
  }

  private throughIf({ expression, thenStatement, elseStatement }: ts.IfStatement, state: State): State {
    const tested = this.through(expression, state);
    // As in `if (!client) return`, such a test may know that there is nothing to give back.
    if (this.lease.mentions.some((each) => isTested(each, expression))) {
      const branches = afterEither(this.through(thenStatement, 'free'), this.through(elseStatement, 'free'));
      if (branches === 'gone') return 'gone';
      return this.releasesIn(expression.parent) ? 'free' : tested;
    }
    return afterEither(this.through(thenStatement, tested), this.through(elseStatement, tested));
  }

  /** Loops and switches, whose parts may run in many orders. What they release stays released. */
  private throughBranches(whole: ts.Node, state: State, parts: readonly ts.Node[]): State {
    const before = this.exits.length;
    let last: State = 'gone';
    for (const part of parts) last = this.throughChildren(part, afterEither(state, last));
    const inside = this.exits.splice(before);
    this.exits.push(...inside.filter(({ kind, node }) => kind !== 'jump' || passes(node, whole)));
    const mayNeverEnd = last === 'gone' || isEndless(whole);
    return this.releasesIn(whole) || mayNeverEnd ? 'free' : state;
  }

  private throughTry({ tryBlock, catchClause, finallyBlock }: ts.TryStatement, state: State): State {
    const before = this.exits.length;
    let after = this.through(tryBlock, state);
    if (catchClause) {
      const inside = this.exits.splice(before);
      const isCaught = ({ kind }: HeldExit): boolean => kind === 'throw' || kind === 'rejection';
      this.exits.push(...inside.filter((exit) => !isCaught(exit)));
      const recovered = this.through(catchClause.block, inside.some(isCaught) ? 'held' : 'free');
      // No test decides whether a query fails, so each of these two ways is a real one.
      if (after !== 'held' && recovered !== 'gone') after = recovered;
    }
    if (!finallyBlock) return after;
    const pending = this.exits.splice(before);
    const finished = this.through(finallyBlock, pending.length > 0 || after === 'held' ? 'held' : 'free');
    if (finished === 'held') this.exits.splice(before, 0, ...pending);
    return after === 'held' || finished === 'gone' ? finished : after;
  }

  private releasesIn(node: ts.Node): boolean {
    return this.lease.releases.some((release) => contains(node, release));
  }
}

function exitKindOf(node: ts.Node): HeldExit['kind'] | undefined {
  if (ts.isReturnStatement(node)) return 'return';
  if (ts.isThrowStatement(node)) return 'throw';
  return ts.isBreakOrContinueStatement(node) ? 'jump' : undefined;
}

/** A query in a test says nothing about the connection itself. */
function isTested(mention: ts.Node, test: ts.Node): boolean {
  if (!contains(test, mention)) return false;
  return !ts.findAncestor(mention, (each) => (each === test.parent ? 'quit' : ts.isAwaitExpression(each)));
}

/** Only an unlabelled `continue` is known to go past a switch. */
function passes(jump: ts.Node, whole: ts.Node): boolean {
  return ts.isSwitchStatement(whole) && ts.isContinueStatement(jump) && !jump.label;
}

function isEndless(node: ts.Node): boolean {
  if (ts.isForStatement(node)) return !node.condition;
  const isWhile = ts.isWhileStatement(node) || ts.isDoStatement(node);
  return isWhile && unwrap(node.expression).kind === ts.SyntaxKind.TrueKeyword;
}
