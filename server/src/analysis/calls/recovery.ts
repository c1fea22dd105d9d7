import ts from 'typescript';
import { alwaysRunsOneOf } from '../../syntax/control-flow';
import {
  calleeName,
  callTaking,
  chainedCalls,
  isAssignment,
  isAwaited,
  isFunction,
  isOwner,
  nodesWithin,
  ownerOf,
  unwrap,
  withWrappers,
  type CallNode,
} from '../../syntax/nodes';
import { declarationOf } from '../../syntax/scopes';
import type { CallChain, CallLink } from '../chains/call-chains';
import type { Guard } from '../inventory';
import type { Project } from '../project';
import {
  handsOnError,
  isLogger,
  isNothing,
  isTakenApart,
  responds,
  signIn,
  worstOf,
  type Sign,
} from './failure-signs';

/** What a call's failure has become, from the worst: perhaps a failed request, an error, no value, or a stand-in. */
const STATES = ['fails', 'throws', 'empty', 'replaced'] as const;
type State = (typeof STATES)[number];

const DEEPEST = 100;

/** Tells, for the chains to one call, whether the entry point surely answers although the call fails. */
export class Recovery {
  private readonly states = new Map<CallLink, State>();

  isSureOn({ top, guards, imposedAtEntry = [] }: CallChain): boolean {
    const neverGivesUp = guards.some((guard) => guard.kind === 'retry' && guard.attempts === 'endless');
    return (
      !neverGivesUp && !imposedAtEntry.some(canReject) && passesHandler(top) && isRecovered(this.above(top))
    );
  }

  /** What leaves a link's function, by the worst of the ways in which it reaches the call. */
  private above(link: CallLink, depth = 0): State {
    const known = this.states.get(link);
    if (known) return known;
    if (depth > DEEPEST) return 'fails';
    // It stays so for a function that leads back to itself.
    this.states.set(link, 'fails');
    const state = worstState(
      [link, ...(link.rivals ?? [])].map(({ node, frame, below, imposed = [] }) => {
        const arriving = below ? this.above(below, depth + 1) : 'throws';
        if (arriving === 'fails') return arriving;
        const { project } = frame;
        // A helper that cannot be followed to its end is no blind spot of the review.
        const { result, cuts } = project.memo.contain(() =>
          afterCall(project, node, imposed.some(canReject) ? 'throws' : arriving),
        );
        return cuts.length > 0 ? 'fails' : result;
      }),
    );
    this.states.set(link, state);
    return state;
  }
}

/** Such a guard throws an error of its own, which no `catch` inside it sees. */
function canReject(guard: Guard): boolean {
  if (guard.kind === 'transaction') return guard.timeout !== undefined;
  return guard.kind === 'timeout' || guard.kind === 'breaker' || guard.kind === 'bulkhead';
}

/** Spares the many chains that catch nothing. */
function passesHandler(top: CallLink): boolean {
  for (let link: CallLink | undefined = top; link; link = link.below)
    if (ts.findAncestor(link.node, isHandler)) return true;
  return false;
}

function isHandler(node: ts.Node): boolean | 'quit' {
  if (isOwner(node)) return 'quit';
  if (ts.isTryStatement(node)) return node.catchClause !== undefined;
  return ts.isCallExpression(node) && /^(catch|then|allSettled)$/.test(calleeName(node) ?? '');
}

function isRecovered(state: State): boolean {
  return state === 'empty' || state === 'replaced';
}

function worstState(states: State[]): State {
  return STATES.find((each) => states.includes(each)) ?? 'fails';
}

function withSign(state: State, sign: Sign): State {
  return sign === 'none' ? state : worstState([state, sign]);
}

/** Follows a promise through what is chained to it or takes it, and then the code that waits for it. */
function afterCall(project: Project, promise: CallNode, state: State): State {
  if (state === 'fails') return state;
  if (isAwaited(promise)) return afterAwait(project, promise, state);
  const [next] = chainedCalls(promise);
  if (next) return afterCall(project, next, throughMethod(project, next, state));
  const { parent } = withWrappers(promise);
  const taker = callTaking(
    ts.isSpreadElement(parent) ? parent.parent : ts.isArrayLiteralExpression(parent) ? parent : promise,
  )?.call;
  if (taker) {
    const name = calleeName(taker);
    // Anything else, such as a race, may add an error of its own.
    const joined = name === 'all' ? state : name === 'allSettled' ? 'replaced' : 'throws';
    return afterCall(project, taker, joined);
  }
  // A `try` does not catch for a promise that is returned without `await`.
  if (ts.isReturnStatement(parent) || ts.isArrowFunction(parent)) return state;
  if (!isRecovered(state)) return 'fails';
  const isUsedAtOnce = ts.isVariableDeclaration(parent) || ts.isExpressionStatement(parent);
  return isUsedAtOnce ? afterAwait(project, promise, state) : 'fails';
}

function throughMethod(project: Project, call: CallNode, state: State): State {
  const name = calleeName(call);
  const args = (call.arguments ?? []).map(unwrap);
  const onError = name === 'catch' ? args[0] : name === 'then' ? args[1] : undefined;
  const others = args.filter((each) => each !== onError);
  if (state !== 'throws' || !onError) {
    const isRead = state === 'empty' && name === 'then';
    return withSign(isRead ? 'throws' : state, worstOf(others.map((each) => signIn(project, each))));
  }
  if (!isFunction(onError) || !onError.body) return isLogger(onError) && !responds(call) ? 'empty' : 'fails';
  const { body, parameters } = onError;
  const leavesUnanswered = responds(call) && !responds(body);
  if (leavesUnanswered || handsOnError(body, parameters[0]?.name)) return 'fails';
  const givesNothing = ts.isBlock(body)
    ? !alwaysRunsOneOf(body, []) || returnsIn(body).some(isNothing)
    : isNothing(body);
  return withSign(givesNothing ? 'empty' : 'replaced', signIn(project, body));
}

/** Climbs from the statement that waits to the end of its function, reading whatever may run after it. */
function afterAwait(project: Project, promise: CallNode, arriving: State): State {
  const names = new Set(namesGiven(promise));
  const empty = new Set(arriving === 'empty' ? names : []);
  let state = arriving === 'empty' && isTakenApart(promise) ? 'throws' : arriving;
  const read = (code: readonly (ts.Node | undefined)[]): void => {
    const signs = code.flatMap((each) => (each ? signIn(project, each, { names, empty }) : []));
    state = withSign(state, worstOf(signs));
  };
  for (let child: ts.Node = promise; !isOwner(child.parent) && state !== 'fails'; child = child.parent) {
    const { parent } = child;
    if (ts.isTryStatement(parent)) {
      if (state === 'throws' && parent.catchClause && child === parent.tryBlock) {
        const skipped = variablesSetIn(parent.tryBlock);
        const replaced = variablesSetIn(parent.catchClause).map(({ text }) => text);
        const unset = skipped.filter((each) => !replaced.includes(each.text) && startsEmpty(each));
        for (const name of [...skipped.map(({ text }) => text), ...replaced]) names.add(name);
        for (const { text } of unset) empty.add(text);
        state = worstState([inCatch(project, parent.catchClause), unset.length > 0 ? 'empty' : 'replaced']);
      }
      if (child !== parent.finallyBlock) read([parent.finallyBlock]);
    } else if (ts.isIfStatement(parent)) {
      if (child === parent.expression) read([parent.thenStatement, parent.elseStatement]);
    } else if (ts.isIterationStatement(parent, false) || ts.isSwitchStatement(parent)) read([parent]);
    else if (ts.isExpression(parent) && isRecovered(state) && withWrappers(promise) === child) read([parent]);
    else read(statementsAfter(child));
  }
  return state;
}

function inCatch(project: Project, { block, parent, variableDeclaration }: ts.CatchClause): State {
  if (handsOnError(block, variableDeclaration?.name)) return 'fails';
  const returned = returnsIn(block);
  const fallsThrough = !alwaysRunsOneOf(block, []);
  const later = laterStatements(parent);
  const sign = signIn(project, block);
  // A handler that only logs, where the answer was to be sent from the `try`, leaves its caller waiting.
  const isAnswered =
    responds(block) || (!returned.some(isNothing) && (!fallsThrough || later.some(responds)));
  if (sign === 'none' && !isAnswered && [parent.tryBlock, ...later].some(responds)) return 'fails';
  const endsBare = fallsThrough && !later.some((each) => alwaysRunsOneOf(each, []));
  const givesNothing = endsBare || [...returned, ...later.flatMap(returnsIn)].some(isNothing);
  return withSign(givesNothing ? 'empty' : 'replaced', sign);
}

function statementsAfter(node: ts.Node): ts.Node[] {
  const { parent } = node;
  if (!ts.isBlock(parent) && !ts.isCaseOrDefaultClause(parent)) return [];
  return parent.statements.filter(({ pos }) => pos >= node.end);
}

function laterStatements(node: ts.Node): ts.Node[] {
  return isOwner(node.parent) ? [] : [...statementsAfter(node), ...laterStatements(node.parent)];
}

function returnsIn(code: ts.Node): (ts.Expression | undefined)[] {
  return nodesWithin(code)
    .filter(ts.isReturnStatement)
    .filter((each) => ownerOf(each) === ownerOf(code))
    .map(({ expression }) => expression);
}

function namesGiven(value: ts.Node): string[] {
  const { parent } = withWrappers(value);
  const target = ts.isVariableDeclaration(parent)
    ? parent.name
    : isAssignment(parent)
      ? parent.left
      : undefined;
  return target
    ? nodesWithin(target)
        .filter(ts.isIdentifier)
        .map(({ text }) => text)
    : [];
}

function variablesSetIn(code: ts.Node): ts.Identifier[] {
  return nodesWithin(code)
    .filter(isAssignment)
    .flatMap(({ left }) => (ts.isPropertyAccessExpression(left) ? [] : nodesWithin(left)))
    .filter(ts.isIdentifier);
}

function startsEmpty(name: ts.Identifier): boolean {
  const declaration = declarationOf(name);
  return (
    declaration !== undefined && ts.isVariableDeclaration(declaration) && isNothing(declaration.initializer)
  );
}
