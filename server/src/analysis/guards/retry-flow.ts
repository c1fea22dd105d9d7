import ts from 'typescript';
import { GIVES_UP, type CallEnd } from '../../catalog/errors';
import { getOrCreate } from '../../collections';
import { conditionsOf, isLeftRunning } from '../../syntax/control-flow';
import { callsWithin } from '../../syntax/file-index';
import {
  calleeName,
  chainedCalls,
  contains,
  isAssignment,
  isCall,
  isFunction,
  isOwner,
  nodesWithin,
  ownerOf,
  unwrap,
  type CallNode,
  type FunctionNode,
} from '../../syntax/nodes';
import { calleesOf } from '../graph/resolve';
import { enter, invocationOf, pointOf, type Frame } from '../values/frames';
import { ofKind } from '../values/value';
import {
  AGAIN,
  branch,
  either,
  onward,
  RETURNS,
  STOPS,
  THROWS,
  UNSURE,
  verdictOf,
  type Fate,
} from './retry-fate';
import { all, areEqual, not, verdictOn, type Situation, type Verdict } from './retry-tests';

/** How the end of a call reaches the code after it. */
export type Arrival = 'throws' | 'returns';

/** What makes another attempt: a loop, a function's call of itself, or a filter's answer of true. */
export type Repeater = ts.IterationStatement | CallNode | 'answer';

const MAY_GIVE_UP = /backoff|retry|attempt|check|ensure|handle|throw|assert/i;

/** Follows the code of one function after a call has ended in a certain way. */
export class Aftermath {
  private readonly fates = new Map<ts.Node, Fate>();
  private readonly situation: Situation;

  constructor(
    private readonly end: CallEnd,
    private readonly frame: Frame,
    private readonly repeater?: Repeater,
  ) {
    this.situation = { end, frame, ask: (call) => this.answerTo(call) };
  }

  ofCall(call: CallNode, arrival: Arrival): Fate {
    const listener = [call, ...chainedCalls(call)]
      .filter((each) => !/^(then|catch|finally)$/.test(calleeName(each) ?? ''))
      .flatMap((each) => [...(each.arguments ?? [])])
      .find((each) => isFunction(each) && this.repeatIn(each));
    return listener && isFunction(listener) ? this.ofFunction(listener) : this.alongChain(call, arrival);
  }

  ofFunction({ body }: FunctionNode): Fate {
    if (!body) return UNSURE;
    return ts.isBlock(body) ? this.from(body) : this.returning(body);
  }

  private alongChain(promise: CallNode, arrival: Arrival): Fate {
    const [next] = chainedCalls(promise);
    if (!next) return this.settled(promise, arrival);
    const position = { then: arrival === 'returns' ? 0 : 1, catch: arrival === 'returns' ? -1 : 0 };
    const name = calleeName(next);
    const handler = name === 'then' || name === 'catch' ? next.arguments?.[position[name]] : undefined;
    if (!handler) return this.alongChain(next, arrival);
    if (!isFunction(handler)) return UNSURE;
    return onward(this.ofFunction(handler), {
      throws: () => this.alongChain(next, 'throws'),
      returns: () => (arrival === 'returns' ? this.alongChain(next, arrival) : STOPS),
    });
  }

  private settled(promise: CallNode, arrival: Arrival): Fate {
    let isAwaited = false;
    let outer: ts.Node = promise;
    for (; !ts.isStatement(outer) && !isOwner(outer.parent); outer = outer.parent) {
      isAwaited ||= ts.isAwaitExpression(outer.parent) || ts.isYieldExpression(outer.parent);
      if (isCall(outer.parent) && calleeName(outer.parent) === 'allSettled') return STOPS;
    }
    if (isLeftRunning(promise) || (!isAwaited && ts.isExpressionStatement(outer))) return STOPS;
    const isHandedBack = !ts.isStatement(outer) || ts.isReturnStatement(outer);
    if (arrival === 'throws') return isHandedBack && !isAwaited ? THROWS : this.thrownAt(promise);
    if (isHandedBack) return RETURNS;
    if (ts.isIfStatement(outer)) return this.from(outer);
    return this.endsLoop(outer) ? STOPS : this.after(outer);
  }

  private thrownAt(node: ts.Node): Fate {
    for (let child = node; !isOwner(child.parent); child = child.parent) {
      const { parent } = child;
      if (ts.isTryStatement(parent) && parent.catchClause && child === parent.tryBlock)
        return this.from(parent.catchClause.block);
    }
    return THROWS;
  }

  private from(statement: ts.Node): Fate {
    return getOrCreate(this.fates, statement, () => {
      if (ts.isBlock(statement) || ts.isCaseOrDefaultClause(statement))
        return statement.statements[0] ? this.from(statement.statements[0]) : this.after(statement);
      if (ts.isIfStatement(statement)) {
        const { expression, thenStatement, elseStatement } = statement;
        const otherwise = (): Fate => (elseStatement ? this.from(elseStatement) : this.after(statement));
        return branch(verdictOn(expression, this.situation), () => this.from(thenStatement), otherwise);
      }
      if (ts.isTryStatement(statement)) return this.from(statement.tryBlock);
      if (ts.isSwitchStatement(statement)) return this.fromCase(statement, 0);
      if (ts.isReturnStatement(statement))
        return statement.expression ? this.returning(statement.expression) : RETURNS;
      if (ts.isThrowStatement(statement))
        return givesUp(statement.expression) ? STOPS : this.thrownAt(statement);
      if (ts.isBreakOrContinueStatement(statement)) return this.jump(statement);
      return this.plain(statement);
    });
  }

  private fromCase(statement: ts.SwitchStatement, index: number): Fate {
    const { clauses } = statement.caseBlock;
    const clause = clauses.filter(ts.isCaseClause)[index];
    const otherwise = clauses.find(ts.isDefaultClause);
    if (!clause) return otherwise ? this.from(otherwise) : this.after(statement);
    return branch(
      areEqual(statement.expression, clause.expression, this.situation),
      () => this.from(clause),
      () => this.fromCase(statement, index + 1),
    );
  }

  private returning(value: ts.Expression): Fate {
    if (this.repeater === 'answer')
      return branch(
        verdictOn(value, this.situation),
        () => AGAIN,
        () => STOPS,
      );
    const node = unwrap(value);
    if (ts.isConditionalExpression(node)) {
      const verdict = verdictOn(node.condition, this.situation);
      return branch(
        verdict,
        () => this.returning(node.whenTrue),
        () => this.returning(node.whenFalse),
      );
    }
    const rejects = isCall(node) && /^(reject|throwError)$/.test(calleeName(node) ?? '');
    return this.repeating(value, () => (givesUp(node) ? STOPS : rejects ? THROWS : RETURNS));
  }

  private plain(statement: ts.Node): Fate {
    if (this.endsLoop(statement)) return STOPS;
    if (ts.isIterationStatement(statement, false) || ts.isLabeledStatement(statement)) {
      const leaves = nodesWithin(statement).some(
        (each) => ts.isReturnStatement(each) || ts.isThrowStatement(each),
      );
      return leaves || this.repeatIn(statement)
        ? either(STOPS, this.after(statement))
        : this.after(statement);
    }
    const call = ts.isExpressionStatement(statement) ? unwrap(statement.expression) : undefined;
    return this.repeating(statement, () => {
      if (!call || !ts.isCallExpression(call)) return this.after(statement);
      if (givesUp(call) || calleeName(call) === 'exit') return STOPS;
      return onward(this.inHelper(call), {
        throws: () => this.thrownAt(statement),
        returns: () => this.after(statement),
      });
    });
  }

  /** A call such as `handleError(error)` or `backoff.wait()` may be what gives up. */
  private inHelper(call: ts.CallExpression): Fate {
    if (!MAY_GIVE_UP.test(call.expression.getText())) return RETURNS;
    const helper = this.calleeOf(call);
    if (!helper) return { ...RETURNS, isCounted: true };
    const fate = new Aftermath(this.end, helper.frame).ofFunction(helper.node);
    return fate.endings.includes('throws') && fate.isCounted ? { ...RETURNS, isCounted: true } : fate;
  }

  private answerTo(call: ts.CallExpression): Verdict {
    const helper = this.calleeOf(call);
    return helper && verdictOf(new Aftermath(this.end, helper.frame, 'answer').ofFunction(helper.node));
  }

  private calleeOf(node: ts.CallExpression): { node: FunctionNode; frame: Frame } | undefined {
    const call = invocationOf(pointOf(node, this.frame));
    const [callee, rival] = ofKind(calleesOf(call), 'function');
    const frame = callee && !rival ? enter(callee, call) : undefined;
    return callee && frame && { node: callee.node, frame };
  }

  private repeatIn(code: ts.Node): CallNode | undefined {
    const { repeater } = this;
    return typeof repeater === 'object' && isCall(repeater) && contains(code, repeater)
      ? repeater
      : undefined;
  }

  private repeating(code: ts.Node, otherwise: () => Fate): Fate {
    const again = this.repeatIn(code);
    if (!again) return otherwise();
    const verdicts: Verdict[] = [];
    for (let node: ts.Node = again; contains(code, node) && node !== code; node = ownerOf(node))
      for (const { test, holds } of conditionsOf(node, code)) {
        const verdict = test && verdictOn(test, this.situation);
        verdicts.push(holds ? verdict : not(verdict));
      }
    // The handler of another call's failure does not run because of this one's.
    const isInOtherHandler = callsWithin(code).some(
      (each) => calleeName(each) === 'catch' && each.arguments?.some((handler) => contains(handler, again)),
    );
    return branch(!isInOtherHandler && all(verdicts), () => AGAIN, otherwise);
  }

  private jump(statement: ts.BreakOrContinueStatement): Fate {
    const isBreak = ts.isBreakStatement(statement);
    const target = ts.findAncestor(statement, (each) =>
      statement.label
        ? ts.isLabeledStatement(each.parent) && each.parent.label.text === statement.label.text
        : ts.isIterationStatement(each, false) || (isBreak && ts.isSwitchStatement(each)),
    );
    if (!target) return UNSURE;
    if (target === this.repeater) return isBreak ? STOPS : this.nextRound(this.repeater);
    return this.after(target);
  }

  private after(statement: ts.Node): Fate {
    const { parent } = statement;
    if (isOwner(parent)) return RETURNS;
    if (parent === this.repeater) return this.nextRound(this.repeater);
    const siblings: readonly ts.Node[] = ts.isCaseBlock(parent)
      ? parent.clauses
      : ts.isBlock(parent) || ts.isCaseOrDefaultClause(parent)
        ? parent.statements
        : [];
    const next = siblings[siblings.indexOf(statement) + 1];
    return next ? this.from(next) : this.after(parent);
  }

  private nextRound(loop: ts.Node): Fate {
    if (!ts.isIterationStatement(loop, false)) return UNSURE;
    if (ts.isForOfStatement(loop) || ts.isForInStatement(loop)) return { ...AGAIN, isCounted: true };
    const verdicts = termsOf(loop).map((term) => {
      if (flagIn(term, loop)) return true;
      return verdictOn(term, this.situation) ?? 'counts';
    });
    return branch(
      all(verdicts),
      () => AGAIN,
      () => STOPS,
    );
  }

  /** As `done = true` does in `while (!done)`. */
  private endsLoop(statement: ts.Node): boolean {
    const { repeater } = this;
    if (typeof repeater !== 'object' || isCall(repeater) || !ts.isExpressionStatement(statement))
      return false;
    const { expression } = statement;
    return (
      isAssignment(expression) &&
      !/^(false|undefined|null)$/.test(expression.right.getText()) &&
      termsOf(repeater).some((term) => flagIn(term, repeater) === expression.left.getText())
    );
  }
}

function givesUp(expression: ts.Expression): boolean {
  const node = unwrap(expression);
  return isCall(node) && GIVES_UP.test(calleeName(node) ?? '');
}

export function testOf(loop: ts.IterationStatement): ts.Expression | undefined {
  if (ts.isForStatement(loop)) return loop.condition;
  return ts.isWhileStatement(loop) || ts.isDoStatement(loop) ? loop.expression : undefined;
}

/** The parts of a loop's test that must all hold. */
function termsOf(loop: ts.IterationStatement): ts.Expression[] {
  const split = (test: ts.Expression): ts.Expression[] =>
    ts.isBinaryExpression(test) && test.operatorToken.kind === ts.SyntaxKind.AmpersandAmpersandToken
      ? [...split(test.left), ...split(test.right)]
      : [test];
  const test = testOf(loop);
  return test ? split(test) : [];
}

/** The `done` of `!done`, where the loop itself sets it. */
function flagIn(term: ts.Expression, loop: ts.IterationStatement): string | undefined {
  const [, negated, compared] = /^(?:!(\w+)|(\w+) ===? (?:undefined|null|false))$/.exec(term.getText()) ?? [];
  const name = negated ?? compared;
  const isSet = name && nodesWithin(loop).some((each) => isAssignment(each) && each.left.getText() === name);
  return isSet ? name : undefined;
}
