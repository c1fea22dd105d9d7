import ts from 'typescript';
import type { Retry } from '../../analysis/inventory';
import { nodesWithin, calleeName, callOf } from '../../analysis/syntax/nodes';
import { declarationOf } from '../../analysis/syntax/scopes';
import { POLICIES } from '../../catalog/policies';
import type { Draft } from '../edits/draft';
import { setOptions, slotAt, writtenAt } from '../edits/options';
import { withhold } from '../fix';

export const MAX_ATTEMPTS = 3;

export function capRetry(draft: Draft, { at, library }: Retry): void {
  const setting = POLICIES.find(({ id }) => id === library)
    ?.forms.flatMap(({ provides }) => (provides === 'arguments' ? [] : provides))
    .find((provision) => provision.kind === 'retry')?.attempts;
  const made = callOf(draft.nodeAt(at));
  if (setting?.argument === undefined || !setting.option || !made)
    withhold('what to do after the last attempt is up to you');
  const slot = slotAt(made, setting.argument);
  const value = String(MAX_ATTEMPTS - (setting.plus ?? 0));
  if (slot.given?.getText() === 'Infinity') return draft.replace(slot.given, value);
  const forever = writtenAt(slot.given, 'forever') ? [{ name: 'forever', value: 'false' }] : [];
  setOptions(draft, slot, [{ name: setting.option, value, overridesSpread: true }, ...forever]);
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
  draft.replace(retry, breaker.getText());
  draft.replace(breaker, retry.getText());
}
