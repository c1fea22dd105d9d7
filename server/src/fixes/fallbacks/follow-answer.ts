import ts from 'typescript';
import { FIX_LIMITS } from '../../limits';
import { getOrCreate } from '../../collections';
import type { Project } from '../../analysis/project';
import {
  calleeName,
  callTaking,
  contains,
  isAssignment,
  isCall,
  isFunction,
  keyOf,
  nodesWithin,
  ownerOf,
  receiverOf,
  withWrappers,
  type CallNode,
  type FunctionNode,
} from '../../syntax/nodes';
import { referencesTo } from '../../syntax/scopes';
import { parametersOf } from '../../analysis/values/parameters';
import { withhold } from '../fix';
import {
  COMPUTED,
  EACH,
  isOfAnItem,
  memberOf,
  ONE,
  placedAt,
  putIn,
  relisted,
  RELISTED,
  stepInto,
  type Answer,
  type Part,
  type Reach,
} from './answer';
import {
  exitFrom,
  failureCheckAt,
  governedBy,
  isComparison,
  isNegation,
  returnedIn,
  shownOnlyBy,
} from './branches';
import { callersOf, functionAt } from '../callers';
import { effectIn, localBehind, outlivesTurn, targetOf, turnAround } from './effects';
import {
  excerpt,
  isLogging,
  isOnResponse,
  isPureGlobal,
  RELISTS,
  SEARCHES,
  sendsResponse,
  takesItems,
} from './known-calls';
import { decides, gathers, lasts, lose, mayAct } from './refusals';

const WHOLE: Part = { path: [], within: [] };

/**
 * Follows a call's result until it is sent, logged or leaves the project. It withholds wherever the answer may do
 * more than be shown: in code that cannot be read, in state that lasts, or in a test that decides an action.
 */
export function followAnswer(project: Project, result: CallNode): Answer {
  const flow = new AnswerFlow(project, [result]);
  flow.follow(result, WHOLE);
  return flow;
}

/** The same for whatever a function returns. */
export function followReturn(project: Project, owner: FunctionNode): Answer {
  const flow = new AnswerFlow(project, []);
  flow.leave({ node: owner, ...WHOLE }, owner);
  return flow;
}

class AnswerFlow implements Answer {
  readonly reaches: Reach[] = [];
  private readonly seen = new Map<ts.Node, Set<string>>();
  /** The functions that the answer is being followed into, each with the call that it returns to. */
  private readonly entered = new Map<ts.Node, { call: CallNode; isCallback: boolean }>();
  private readonly holders = new Set<ts.Node>();
  private readonly failureChecks: ts.Node[] = [];

  constructor(
    private readonly project: Project,
    readonly calls: CallNode[],
  ) {}

  follow(node: ts.Node, part: Part | undefined): void {
    if (!part || this.failureChecks.some((check) => contains(check, node))) return;
    const reach = this.record(node, part);
    if (!reach) return;
    const { parent } = node;
    const failureCheck = part.path.join() === 'ok' ? failureCheckAt(node) : undefined;
    if (failureCheck) return void this.failureChecks.push(failureCheck.thenStatement);
    if (withWrappers(node) !== node) return this.follow(parent, part);
    if (ts.isExpressionStatement(parent) || ts.isVoidExpression(parent)) return;
    if (isAssignment(parent)) return parent.right === node ? this.store(reach, parent.left) : undefined;
    if (ts.isVariableDeclaration(parent)) return this.bind(parent, part);
    if (ts.isReturnStatement(parent) || ts.isArrowFunction(parent)) return this.leave(reach, ownerOf(node));
    if (isCall(parent) && parent.expression !== node) return this.hand(reach, parent);
    if (ts.isPropertyAccessExpression(parent)) return this.access(parent, parent.name.text, part);
    if (ts.isElementAccessExpression(parent) && parent.expression === node) {
      const index = parent.argumentExpression;
      return this.access(parent, (!ts.isIdentifier(index) && keyOf(index)) || ONE, part);
    }
    if (ts.isPropertyAssignment(parent) || ts.isShorthandPropertyAssignment(parent))
      return this.follow(parent.parent, putIn(part, keyOf(parent.name) ?? EACH));
    if (ts.isArrayLiteralExpression(parent)) {
      const index = parent.elements.indexOf(node as ts.Expression);
      return this.follow(parent, putIn(part, parent.elements.some(ts.isSpreadElement) ? EACH : `${index}`));
    }
    if (ts.isSpreadAssignment(parent))
      return this.follow(parent.parent, part.within.length > 0 ? part : stepInto(part, COMPUTED));
    if (ts.isSpreadElement(parent) && ts.isArrayLiteralExpression(parent.parent))
      return this.follow(parent.parent, relisted(part));
    if (ts.isForOfStatement(parent)) return this.iterate(parent, part);
    if (ts.isJsxExpression(parent)) return void (reach.end = 'sent');
    this.operate(reach);
  }

  /** The part is returned from a function. */
  leave(reach: Reach, owner: ts.Node): void {
    if (!isFunction(owner)) return lose(reach.node);
    const inside = this.entered.get(owner);
    if (inside)
      return inside.isCallback ? this.returnTo(inside.call, reach) : this.follow(inside.call, reach);
    const { isHandler, calls, takers } = callersOf(this.project, owner);
    if (isHandler) reach.end = 'returned';
    else if (calls.length + takers.length === 0) reach.end = 'exported';
    this.calls.push(...calls);
    calls.forEach((call) => this.follow(call, reach));
    takers.forEach((taker) => this.returnTo(taker, reach));
  }

  private record(node: ts.Node, { path, within }: Part): Reach | undefined {
    const parts = getOrCreate(this.seen, node, () => new Set());
    const callers = [...this.entered.values()].map(({ call }) => call.end);
    const key = JSON.stringify([path, within, callers]);
    if (parts.has(key)) return undefined;
    parts.add(key);
    if (this.reaches.length >= FIX_LIMITS.answerUses || path.length + within.length > FIX_LIMITS.answerDepth)
      withhold('its answer goes to too many places to follow');
    const reach = { node, path, within };
    this.reaches.push(reach);
    return reach;
  }

  private bind(
    declaration: ts.VariableDeclaration | ts.ParameterDeclaration | ts.BindingElement,
    part: Part | undefined,
  ): void {
    const { name } = declaration;
    if (!part || !this.record(name, part)) return;
    this.holders.add(declaration);
    if (ts.isSourceFile(ownerOf(declaration))) withhold(lasts(name));
    if (ts.isIdentifier(name)) return referencesTo(declaration).forEach((use) => this.follow(use, part));
    name.elements.forEach((element, index) => {
      if (!ts.isBindingElement(element)) return;
      const key = ts.isArrayBindingPattern(name) ? `${index}` : keyOf(element.propertyName ?? element.name);
      this.bind(element, element.dotDotDotToken ? stepInto(part, COMPUTED) : memberOf(part, key ?? ONE));
    });
  }

  private store(reach: Reach, target: ts.Expression): void {
    if (/^\w+(\.response)?\.body$/.test(target.getText()) && isOnResponse(target))
      return void (reach.end = 'sent');
    if (isOfAnItem(reach) && outlivesTurn(target)) withhold(gathers(target));
    const isReplaced = isAssignment(target.parent) && target.parent.operatorToken.getText() === '=';
    const part = placedAt(target, isReplaced ? reach : stepInto(reach, COMPUTED));
    if (this.isOwnPart(target)) return;
    this.bind(localBehind(target) ?? withhold(lasts(target)), part);
    this.collect(target, reach);
  }

  /** A list or table that gets an entry for each item is as empty as the list that it is made from. */
  private collect(target: ts.Expression, { path }: Part): void {
    const local = localBehind(target);
    if (!local || !path.includes(EACH) || contains(turnAround(target), local)) return;
    const list = stepInto({ path: path.slice(0, path.indexOf(EACH)), within: [] }, RELISTED);
    if (!isAssignment(target.parent)) this.bind(local, placedAt(target, list));
    else if (ts.isElementAccessExpression(target)) this.bind(local, placedAt(target.expression, list));
  }

  /** Whether a write changes the answer itself, which is the caller's own copy. */
  private isOwnPart(target: ts.Expression): boolean {
    const isMember = ts.isPropertyAccessExpression(target) || ts.isElementAccessExpression(target);
    const object = isMember && isAssignment(target.parent) ? target.expression : undefined;
    return this.reaches.some(({ node, within }) => node === object && within.length === 0);
  }

  private access(access: ts.Expression, key: string, part: Part): void {
    const call = access.parent;
    if (!ts.isCallExpression(call) || call.expression !== access)
      return this.follow(access, memberOf(part, key));
    const [first] = call.arguments;
    if (key === 'then' && first) return this.enter(call, first, 0, part);
    if (key === 'catch' || key === 'finally') return this.follow(call, part);
    if (SEARCHES.test(key) && !isOfAnItem(part)) withhold(decides(call));
    for (const callback of call.arguments.filter((each) => takesItems(key) && each === first)) {
      if (isPureGlobal({ expression: callback })) continue;
      const positions = /^(reduce|sort|toSorted)/.test(key) ? [0, 1] : [0];
      positions.forEach((position) => this.enter(call, callback, position, memberOf(part, EACH)));
    }
    this.follow(call, RELISTS.test(key) ? relisted(part) : stepInto(part, `${key}()`));
  }

  /** The part is an argument. */
  private hand(reach: Reach, call: CallNode): void {
    if (sendsResponse(call)) return void (reach.end = 'sent');
    if (isLogging(call)) return void (reach.end = 'logged');
    const callee = call.expression.getText();
    if (/^Promise\.(all|resolve)$/.test(callee)) return this.follow(call, reach);
    if (callee === 'Array.isArray' || callee === 'Boolean') return this.test(reach, call);
    if (SEARCHES.test(calleeName(call) ?? '') && !isOfAnItem(reach)) withhold(decides(call));
    if (isPureGlobal(call) || (receiverOf(call) && calleeName(call) === 'concat'))
      return this.follow(call, stepInto(reach, COMPUTED));
    const list = targetOf(call);
    if (!list) return this.enter(call, call.expression, callTaking(reach.node)?.index ?? 0, reach);
    this.bind(localBehind(list) ?? withhold(lasts(list)), putIn(reach, EACH));
    this.collect(list, reach);
  }

  private enter(call: CallNode, callee: ts.Expression, position: number, part: Part | undefined): void {
    const owner = functionAt(this.project, callee) ?? withhold(mayAct(callee));
    const parameters = parametersOf(owner);
    if (this.entered.has(owner) || parameters.some((each) => each.dotDotDotToken)) lose(call);
    const parameter = parameters[position];
    this.entered.set(owner, { call, isCallback: callee !== call.expression });
    if (parameter) this.bind(parameter, part);
    this.entered.delete(owner);
  }

  /** The part is what a callback gives to the call that takes it. */
  private returnTo(taker: CallNode, part: Part): void {
    const name = receiverOf(taker) ? (calleeName(taker) ?? '') : '';
    if (name === 'then') this.follow(taker, part);
    else if (name === 'map') this.follow(taker, putIn(part, EACH));
    else if (takesItems(name)) this.follow(taker, stepInto(part, COMPUTED));
    else withhold(mayAct(taker.expression));
  }

  private iterate(loop: ts.ForOfStatement, part: Part): void {
    const [item] = ts.isVariableDeclarationList(loop.initializer) ? loop.initializer.declarations : [];
    if (!item || loop.awaitModifier) return lose(loop.expression);
    const exit = exitFrom(loop);
    if (exit) withhold(decides(exit));
    this.bind(item, memberOf(part, EACH));
    this.govern(loop.expression, [loop.statement], stepInto(part, EACH));
  }

  private operate(reach: Reach): void {
    const { node } = reach;
    const { parent } = node;
    if (isComparison(parent) || isNegation(parent) || governedBy(node)) return this.test(reach, node);
    const isChosen =
      ts.isConditionalExpression(parent) ||
      (ts.isBinaryExpression(parent) && /^(\?\?|\|\||&&)$/.test(parent.operatorToken.getText()));
    if (isChosen) return this.follow(parent, reach);
    if (ts.isTemplateSpan(parent) && !ts.isTaggedTemplateExpression(parent.parent.parent))
      return this.follow(parent.parent, stepInto(reach, COMPUTED));
    const computes =
      ts.isBinaryExpression(parent) ||
      ts.isPrefixUnaryExpression(parent) ||
      ts.isPostfixUnaryExpression(parent) ||
      ts.isTypeOfExpression(parent) ||
      ts.isElementAccessExpression(parent);
    return computes ? this.follow(parent, stepInto(reach, COMPUTED)) : lose(parent);
  }

  private test(reach: Reach, test: ts.Node): void {
    reach.end = 'tested';
    const code = governedBy(test);
    if (code) return this.govern(test, code, reach);
    if (!isOfAnItem(reach)) withhold(decides(test.parent));
    this.follow(isCall(test) ? test : test.parent, stepInto(reach, COMPUTED));
  }

  /** What the code returns or assigns depends on the part as well, and it must do nothing else. */
  private govern(test: ts.Node, code: ts.Node[], part: Part): void {
    const effect = effectIn(code, (node) => {
      const target = targetOf(node);
      return target !== undefined && this.isOwnPart(target);
    });
    if (effect) withhold(`its answer decides whether "${excerpt(effect)}" runs`);
    const values = [...code.filter(ts.isExpression), ...returnedIn(code)];
    const outcome = stepInto(isOfAnItem(part) ? part : { path: [COMPUTED], within: [] }, COMPUTED);
    for (const node of code.flatMap(nodesWithin)) {
      const target = targetOf(node);
      const local = target && localBehind(target);
      if (local && isOfAnItem(part) && outlivesTurn(target)) withhold(gathers(target));
      if (local) this.bind(local, outcome);
      if (local) this.collect(target, part);
      if (isAssignment(node)) values.push(node.right);
    }
    if (!isOfAnItem(part) && values.some((value) => /^(true|false)$/.test(value.getText())))
      withhold(decides(test));
    const gated = isOfAnItem(part) ? undefined : shownOnlyBy(values, this.holders);
    if (gated) withhold(`its answer decides whether ${gated.text} is shown`);
    values.forEach((value) => this.follow(value, outcome));
  }
}
