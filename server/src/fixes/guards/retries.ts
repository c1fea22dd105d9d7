import ts from 'typescript';
import type { OutboundCall, Retry } from '../../analysis/inventory';
import { conditionsOf, isLeftRunning } from '../../syntax/control-flow';
import {
  nodesWithin,
  calleeName,
  callOf,
  callTaking,
  isAwaited,
  ownerOf,
  type CallNode,
} from '../../syntax/nodes';
import { declarationOf } from '../../syntax/scopes';
import { policyById } from '../../catalog/lookup';
import type { Reviewer } from '../../reviewer';
import type { Draft } from '../edits/draft';
import { setOptions, slotAt, writtenAt } from '../edits/options';
import { withhold } from '../fix';
import { guardedCalls } from './guarded-calls';

export const MAX_ATTEMPTS = 3;

export function capRetry(draft: Draft, reviewer: Reviewer, retry: Retry): void {
  const { at, library } = retry;
  const entry = policyById(library);
  const setting = entry?.forms
    .flatMap(({ provides }) => (provides === 'arguments' ? [] : provides))
    .find((provision) => provision.kind === 'retry')?.attempts;
  const made = callOf(draft.nodeAt(at));
  if (setting?.argument === undefined || !setting.option || !made)
    withhold('what to do after the last attempt is up to you');
  requireMayGiveUp(draft, made, guardedCalls(reviewer, retry));
  draft.note(`After ${MAX_ATTEMPTS} failed attempts, the last error is now thrown to the caller.`);
  const slot = slotAt(made, setting.argument);
  const value = String(MAX_ATTEMPTS - (setting.plus ?? 0));
  if (slot.given?.getText() === 'Infinity') return draft.replace(slot.given, value);
  if (entry?.takesBareCount && !slot.given) return draft.edit(at.file, made.end - 1, made.end - 1, value);
  const forever = writtenAt(slot.given, 'forever') ? [{ name: 'forever', value: 'false' }] : [];
  setOptions(draft, slot, [{ name: setting.option, value, overridesSpread: true }, ...forever]);
}

/** An endless retry is also how code polls, and how work that nobody waits for outlasts an outage. */
function requireMayGiveUp(draft: Draft, made: CallNode, calls: OutboundCall[]): void {
  const isOnContent = (node: ts.Node): boolean =>
    ts.isThrowStatement(node) &&
    conditionsOf(node).some(
      ({ test }) => test && !/\.ok\b|\.status(Code)? *[<>!=]+ *[245]\d\d\b/.test(test.getText()),
    );
  const bodies = calls.map(({ expression }) => ownerOf(draft.callAt(expression)));
  const filter = made.arguments?.[0]?.getText() ?? '';
  const retriesResults = /^[\w.]*handle.*Result/s.test(filter) && !/\.ok\b|\b5\d\d\b/.test(filter);
  if (retriesResults || [made, ...bodies].flatMap(nodesWithin).some(isOnContent))
    withhold('it also repeats until an answer is ready, which can take a healthy dependency more attempts');
  const background = calls
    .flatMap(({ paths }) => paths)
    .find(({ entry }) => entry && ['start-up', 'command', 'schedule', 'job'].includes(entry.kind))?.entry;
  if (background) withhold(waitsOut(background.name));
  const runs = bodies.flatMap((body) => callTaking(body)?.call ?? []);
  if (runs.some((run) => ts.isSourceFile(ownerOf(run)) && isAwaited(run))) withhold(waitsOut('start-up'));
  if (runs.some(isLeftRunning)) withhold('nothing waits for it, so its last error would end the process');
}

function waitsOut(work: string): string {
  return `${work} waits out an outage with it; what to do after the last attempt is up to you`;
}

/** Swaps the two in cockatiel's `wrap(retry, breaker)`. */
export function moveRetryInside(draft: Draft, { at, retriedBreaker }: Retry): void {
  const source = draft.source(at.file);
  const madeAt = (node: ts.Node): ts.Node | undefined => {
    const declaration = ts.isIdentifier(node) ? declarationOf(node) : undefined;
    return declaration && ts.isVariableDeclaration(declaration) ? declaration.initializer : node;
  };
  const isMadeBy = (name: string) => (node: ts.Node) => {
    const made = madeAt(node);
    return made !== undefined && ts.isCallExpression(made) && calleeName(made) === name;
  };
  const isThisOne = (wrap: ts.CallExpression): boolean =>
    wrap.getStart() === at.start ||
    wrap.arguments.some((each) => [at.start, retriedBreaker?.start].includes(madeAt(each)?.getStart()));
  const wrap = nodesWithin(source)
    .filter(ts.isCallExpression)
    .find((each) => calleeName(each) === 'wrap' && isThisOne(each));
  const retry = wrap?.arguments.find(isMadeBy('retry'));
  const breaker = wrap?.arguments.find(isMadeBy('circuitBreaker'));
  if (!retry || !breaker || retry.pos > breaker.pos)
    withhold('the retry and the breaker are not composed in one place');
  if (wrap?.arguments[wrap.arguments.indexOf(retry) + 1] !== breaker)
    withhold('another policy stands between them, and would then cover other attempts than it does');
  const made = madeAt(retry);
  const cap = made && ts.isCallExpression(made) ? writtenAt(made.arguments[1], 'maxAttempts') : undefined;
  if (!cap || /Infinity/i.test(cap.getText()))
    withhold('the breaker would never see a retry without a cap fail; cap it first');
  draft.replace(retry, breaker.getText());
  draft.replace(breaker, retry.getText());
}
