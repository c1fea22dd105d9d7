import ts from 'typescript';
import type { Span, Timeout } from '../../analysis/inventory';
import { policyById } from '../../catalog/lookup';
import {
  callOf,
  callTaking,
  contains,
  hasModifier,
  isAwaited,
  isFunction,
  keyOf,
  ownerOf,
  withWrappers,
} from '../../syntax/nodes';
import { referencesTo } from '../../syntax/scopes';
import { takesSignal } from '../../plan/bounds';
import { keptMs, timesOnePhase } from '../../plan/plan';
import type { Draft } from '../edits/draft';
import { removeProperty } from '../edits/lists';
import { bare, operand, replaceValue, setOptions, valueOf } from '../edits/options';
import { withhold } from '../fix';
import { optionsOf } from '../options-argument';
import type { Site } from '../site';
import { callBounds, chain, type Bounding } from './bound-call';
import { timeoutMsFor } from './budget';
import { givenSignal } from './given-signal';
import { inlineDuration, timeoutSignal } from './timeout-signal';

type Flawed = Extract<Timeout, { state: 'ineffective' | 'reused' }>;

/** Makes the timeout that is there work. Withheld where the call needs a new one. */
export function repairInPlace(draft: Draft, site: Site, timeout: Flawed): void {
  const at = draft.nodeAt(timeout.at);
  if (timeout.state === 'reused') return makeSignalPerCall(draft, at);
  if (timeout.flaw === 'signal-not-passed') return passSignal(draft, site, unusedSignal(draft, site, at));
  if (timeout.flaw === 'unheld-request') return passRequestSignal(draft, site, at);
  if (
    timeout.flaw === 'ignored-option' &&
    site.form.signatures &&
    isOwnProperty(site, at) &&
    isSignalOption(site, at)
  )
    return moveSignal(draft, site, at);
  const { parent } = withWrappers(site.node);
  const canAwait = hasModifier(ownerOf(site.node), ts.SyntaxKind.AsyncKeyword) && !isAwaited(site.node);
  const clearsInFinally = ts.findAncestor(
    at,
    (each) => ts.isTryStatement(each.parent ?? each) && contains(each.parent, site.node),
  );
  if (
    timeout.flaw !== 'timer-cleared-early' ||
    !ts.isReturnStatement(parent) ||
    !canAwait ||
    !clearsInFinally
  ) {
    withhold('it needs a timeout of its own');
  }
  draft.insertBefore(withWrappers(site.node), 'await ');
}

/** `return await` keeps a `finally` from clearing the timer while the body is still on its way. */
export function awaitBody(draft: Draft, { node }: Site, read: Span): void {
  const reading = callOf(draft.nodeAt(read)) ?? withhold('its body is not read by a call');
  const statement = withWrappers(reading).parent;
  const attempt = ts.findAncestor(statement, ts.isTryStatement);
  const isClearedAfter =
    attempt?.finallyBlock?.getText().includes('clearTimeout') &&
    contains(attempt.tryBlock, node) &&
    !attempt.tryBlock.getText().includes('clearTimeout');
  // A `catch` would begin to see the errors of the body.
  if (
    !ts.isReturnStatement(statement) ||
    isAwaited(reading) ||
    !isClearedAfter ||
    attempt?.catchClause ||
    ownerOf(reading) !== ownerOf(node) ||
    !isAwaited(node)
  )
    withhold('its body needs a deadline of its own');
  draft.once(`await body ${read.file} ${read.start}`, () =>
    draft.insertBefore(withWrappers(reading), 'await '),
  );
}

/** `given ?? AbortSignal.timeout(ms)` becomes a signal that aborts with either. */
export function joinSignals(draft: Draft, { call }: Site, at: Span): void {
  const choice = draft.nodeAt(at) as ts.BinaryExpression;
  const ms = inlineDuration(choice.right) ?? withhold('its own signal is not written as AbortSignal.timeout');
  if (call.operation !== 'request')
    withhold('a caller may bring its signal because it needs longer than the timeout');
  draft.once(`join signals ${at.file} ${at.start}`, () =>
    draft.replace(choice, timeoutSignal(draft, at.file, ms.getText(), choice.left.getText())),
  );
  draft.note('The timeout now also holds for the callers that bring a signal of their own.');
}

/** How a new timeout takes over from one that does not work. */
export function takeOver(draft: Draft, site: Site, timeout: Flawed): Bounding {
  if (timeout.state === 'ineffective' && timeout.flaw === 'unheld-request')
    withhold("its signal must move from the Request to fetch's options");
  const ms = keptMs(site.call);
  if (timeout.state === 'reused') return { duration: { ms }, overrides: true };
  // An option that times one phase says nothing about how long the whole call may take.
  if (timesOnePhase(timeout.reason)) return {};
  const property = draft.nodeAt(timeout.at);
  const isOwnOption = timeout.flaw === 'ignored-option' && isOwnProperty(site, property);
  if (!isOwnOption || /signal/i.test(keyOf(property.name) ?? '')) return { duration: { ms } };
  // A `timeout` in a body, or beside other parameters, may be meant for the server, so it is still sent.
  const mayBeForServer =
    /as the body/.test(timeout.reason) || property.parent.properties.length > 1 || ms !== timeout.ms;
  if (/is sent/.test(timeout.reason) && mayBeForServer) {
    draft.note('A "timeout" that was sent to the server still is. Remove it if it was meant for the client.');
    return { duration: { ms } };
  }

  const value = valueOf(property);
  const mayBeUnset =
    ms === undefined && (ts.isIdentifier(bare(value)) || ts.isPropertyAccessExpression(bare(value)));
  const code = mayBeUnset ? `${operand(value)} ?? ${timeoutMsFor(draft, site)}` : value.getText();
  const isRightOption = keyOf(property.name) === 'deadline';
  return { duration: { code }, overrides: isRightOption, replaces: isRightOption ? undefined : property };
}

type Property = ts.PropertyAssignment | ts.ShorthandPropertyAssignment;

function isOwnProperty(site: Site, node: ts.Node): node is Property {
  return (
    (ts.isPropertyAssignment(node) || ts.isShorthandPropertyAssignment(node)) && contains(site.node, node)
  );
}

function isSignalOption({ bounds }: Site, { name }: Property): boolean {
  return bounds.some((bound) => bound.mechanism === 'signal-option' && bound.option === keyOf(name));
}

/** From the argument in which it does nothing to the options. */
function moveSignal(draft: Draft, site: Site, property: Property): void {
  const name = keyOf(property.name) ?? '';
  const slot = optionsOf(site);
  const given = givenSignal(site, slot, name);
  if (given.code) withhold('it has another signal');
  const value = valueOf(property).getText();
  setOptions(draft, slot, [{ name, value, overridesSpread: !given.mayHide, replaces: property }]);
}

/** From the `Request` to the call's options, where fetch holds on to it. */
function passRequestSignal(draft: Draft, site: Site, signal: ts.Node): void {
  const slot = optionsOf(site);
  if (slot.given) withhold("its options may replace the Request's signal");
  const isInCall = contains(site.node, signal);
  const isNextStatement =
    ts.findAncestor(signal, ts.isVariableStatement)?.end ===
    ts.findAncestor(site.node, ts.isReturnStatement)?.pos;
  if (
    !(isInCall || isNextStatement) ||
    !(ts.isPropertyAssignment(signal) || ts.isShorthandPropertyAssignment(signal))
  )
    withhold('its Request is made too far from the call');
  const { parent: init } = signal;
  if (init.properties.length > 1 || !ts.isNewExpression(init.parent)) removeProperty(draft, signal);
  else draft.edit(site.file, init.parent.arguments?.[0]?.end ?? init.pos, init.end, '');
  setOptions(draft, slot, [{ name: 'signal', value: valueOf(signal).getText() }]);
}

/** `const signal = AbortSignal.timeout(ms)` becomes a function, which each use calls. */
function makeSignalPerCall(draft: Draft, made: ts.Node): void {
  const { parent: declaration } = made;
  const isPrivate =
    ts.isVariableDeclaration(declaration) &&
    !declaration.type &&
    !hasModifier(declaration.parent.parent, ts.SyntaxKind.ExportKeyword);
  const uses = isPrivate ? referencesTo(declaration) : [];
  const isOptionOfLaterCall = (use: ts.Node): boolean =>
    ownerOf(use) !== ownerOf(made) && ts.isObjectLiteralExpression(use.parent.parent);
  if (uses.length === 0 || !uses.every(isOptionOfLaterCall)) withhold('its signal has other uses');
  const { fileName } = made.getSourceFile();
  draft.once(`signal per call ${fileName} ${made.pos}`, () => {
    draft.insertBefore(made, '() => ');
    for (const use of uses) replaceValue(draft, use.parent as ts.ObjectLiteralElementLike, `${use.text}()`);
  });
}

/** The code for the signal that was set up for the call: a variable's, or that of the policy around it. */
function unusedSignal(draft: Draft, { node, file, call }: Site, made: ts.Node): string {
  const { parent } = withWrappers(made);
  if (
    ts.isVariableDeclaration(parent) &&
    made.getText().includes('Abort') &&
    contains(parent.parent.parent.parent, node)
  ) {
    return ts.isNewExpression(made) ? `${parent.name.getText()}.signal` : parent.name.getText();
  }
  const callback = ownerOf(node);
  const guard = call.paths[0]?.guards.findLast(({ kind }) => kind === 'timeout');
  const run =
    isFunction(callback) && callback.parameters.length === 0 ? callTaking(callback)?.call : undefined;
  if (!run || !isFunction(callback) || !/\.(execute|run|read|write)$/.test(run.expression.getText())) {
    withhold("the policy's signal is out of reach");
  }
  return draft.once(`signal parameter ${file} ${callback.pos}`, () => {
    const name = /\bsignal\b/.test(callback.getText()) ? draft.freshName(file, 'deadline') : 'signal';
    const pattern = name === 'signal' ? '{ signal }' : `{ signal: ${name} }`;
    const { pos } = callback.parameters;
    draft.edit(
      file,
      pos,
      pos,
      guard?.kind === 'timeout' && policyById(guard.library)?.wrapsSignal ? pattern : name,
    );
    return name;
  });
}

function passSignal(draft: Draft, site: Site, signal: string): void {
  const bound = callBounds(site).find(takesSignal) ?? withhold(`${site.entry.label} takes no signal`);
  if (bound.mechanism === 'chained') return chain(draft, site, bound.method, signal);
  if (bound.mechanism !== 'signal-option' || site.call.wrapper) withhold('its wrapper takes no signal');
  const slot = optionsOf(site);
  const given = givenSignal(site, slot, bound.option);
  if (given.code) withhold('it has another signal');
  setOptions(draft, slot, [{ name: bound.option, value: signal, overridesSpread: !given.mayHide }]);
}
