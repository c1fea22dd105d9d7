import ts from 'typescript';
import type { OutboundCall } from '../../analysis/inventory';
import { calleeName, chainedCalls, isCall, receiverOf } from '../../syntax/nodes';
import type { Bound } from '../../catalog/client-entry';
import { boundsOnCall, takesSignal } from '../../plan/bounds';
import type { Draft } from '../edits/draft';
import {
  bare,
  isNothing,
  objectOf,
  operand,
  setArgument,
  setOptions,
  slotAt,
  writtenAt,
  type Option,
  type OptionsSlot,
} from '../edits/options';
import { indentOf } from '../edits/style';
import { withhold } from '../fix';
import { optionsAfterMetadata, optionsOf } from '../options-argument';
import type { Site } from '../site';
import { durationCode, durationFor, type Duration } from './budget';
import { givenSignal, type GivenSignal } from './given-signal';
import { inlineDuration, joinedParts, timeoutSignal } from './timeout-signal';

export interface Bounding {
  /** By default the value comes from the configuration or the kind of operation. */
  duration?: Duration;
  /** The call's present timeout or signal is the fault, so it is not kept. */
  overrides?: boolean;
  replaces?: Option['replaces'];
  /** It is a default, which a signal that the call is handed takes the place of. */
  yields?: boolean;
  /** Stands in for a timeout signal that would be the call's only one, and gives the code for it. */
  policySignal?: (duration: Duration, moved: ts.Node[]) => string | undefined;
  /** Other options to set beside it. */
  others?: Option[];
}

/** The ways to bound a call at the call itself, the best first. */
export function callBounds({ bounds, call }: Site): Bound[] {
  return boundsOnCall(bounds, call.operation);
}

/** Several fixes in one draft may each want to set a call's timeout. */
export function onceFor(draft: Draft, { at }: OutboundCall, write: () => void): void {
  draft.once(`timeout ${at.file} ${at.end}`, write);
}

export function boundCall(draft: Draft, site: Site, bound: Bound, bounding: Bounding = {}): void {
  const { overrides, replaces, others = [] } = bounding;
  const { servesRequestsToo, operation } = site.call;
  if (servesRequestsToo && !bounding.duration)
    withhold(`its callers differ: one needs time for a ${operation}, and another makes a quick request`);
  const duration = durationFor(draft, site, bound, bounding.duration);
  const ms = durationCode(draft, site, duration);
  const signal = (given?: GivenSignal): string => signalCode(draft, site, { ...bounding, duration }, given);
  if (bound.mechanism === 'chained') {
    const written = chainedArgument(site, bound.method);
    const code =
      bound.takes === 'signal'
        ? signal({ code: written?.getText(), written, mayHide: false })
        : orElse(overrides ? undefined : written, ms);
    return chain(draft, site, bound.method, code);
  }
  if (bound.mechanism === 'signal-option' && bound.derivedBy) {
    const receiver = receiverOf(site.node) ?? withhold('its client is not written before the call');
    const options = objectOf([{ name: bound.option, value: signal() }]);
    return draft.insertAfter(receiver, `.${bound.derivedBy}(${options})`);
  }
  if (!('option' in bound)) withhold(`${site.entry.label} has no option for it`);
  const slot = optionsAfterMetadata(draft, site);
  const option =
    bound.mechanism === 'signal-option'
      ? signalOption(draft, site, slot, bound.option, { ...bounding, duration })
      : numberOption(
          bound.option,
          bound.mechanism === 'deadline-option' ? `Date.now() + ${ms}` : ms,
          bounding,
        );
  setOptions(draft, slot, [{ ...option, replaces }, ...others]);
}

/** Hands the timeout to the user's own wrapper, where that takes one. */
export function boundThroughWrapper(draft: Draft, site: Site, bounding: Bounding = {}): void {
  const { argument, option, takes, timerDelay } =
    site.call.wrapper?.timeoutInput ?? withhold('its wrapper takes no timeout');
  const isSignal = takes === 'signal';
  const bound = timerDelay ? undefined : site.bounds.find((each) => takesSignal(each) === isSignal);
  const duration = durationFor(draft, site, bound, bounding.duration);
  const ms = durationCode(draft, site, duration);
  const { overrides } = bounding;
  const slot = slotAt(site.node, argument);
  const name = option.join('.');
  if (name) {
    return setOptions(draft, slot, [
      isSignal
        ? signalOption(draft, site, slot, name, { duration, overrides })
        : numberOption(name, ms, { overrides }),
    ]);
  }
  const written = slot.given && !isNothing(slot.given) ? slot.given : undefined;
  const given = { code: written?.getText(), written, mayHide: false };
  setArgument(
    draft,
    slot,
    isSignal
      ? signalCode(draft, site, { duration, overrides }, given)
      : orElse(overrides ? undefined : written, ms),
  );
}

export function numberOption(name: string, ms: string, { overrides, yields }: Bounding = {}): Option {
  return {
    name,
    value: (written) => orElse(overrides ? undefined : written, ms, yields),
    overridesSpread: overrides,
  };
}

/** A value that callers may leave out gets a default. One that switches the timeout off is replaced. */
function orElse(written: ts.Expression | undefined, ms: string, keepsZero = false): string {
  const node = written && bare(written);
  if (!node || isNothing(node) || ts.isNumericLiteral(node) || /^(false|Infinity)$/.test(node.getText()))
    return ms;
  if (ts.isIdentifier(node) || ts.isPropertyAccessExpression(node))
    return `${operand(written)} ${keepsZero ? '??' : '||'} ${ms}`;
  return withhold(
    `its timeout is worked out by ${node.getText().split(/\r?\n/)[0]}, which may switch it off`,
  );
}

function signalOption(draft: Draft, site: Site, slot: OptionsSlot, name: string, bounding: Bounding): Option {
  const given = givenSignal(site, slot, name);
  const overridesSpread = bounding.overrides === true || given.code !== undefined || !given.mayHide;
  return { name, value: signalCode(draft, site, bounding, given), overridesSpread };
}

/** The code for a signal that ends the call in time, and keeps the one that it is handed working. */
function signalCode(draft: Draft, site: Site, bounding: Bounding, given?: GivenSignal): string {
  const { duration = {}, overrides, replaces, yields, policySignal } = bounding;
  const ms = durationCode(draft, site, duration);
  if (!overrides && inlineDuration(given?.written))
    withhold('a spread after its timeout signal may replace it');
  const kept = overrides ? joinedParts(given?.written)?.[0]?.getText() : given?.code;
  if (kept === undefined) {
    const moved = [given?.written, replaces].filter((node) => node !== undefined);
    return policySignal?.(duration, moved) ?? timeoutSignal(draft, site.file, ms);
  }
  if (!yields) return timeoutSignal(draft, site.file, ms, kept);
  const bindsLoosely = / (\?|\|\||&&) /.test(kept.replaceAll(/\([^()]*\)/g, ''));
  return `${bindsLoosely ? `(${kept})` : kept} ?? ${timeoutSignal(draft, site.file, ms)}`;
}

/** The signal that is written out in the place where this bound takes one. */
export function writtenSignal(site: Site, bound: Bound): ts.Expression | undefined {
  if (!takesSignal(bound)) return undefined;
  if (bound.mechanism === 'chained') return chainedArgument(site, bound.method);
  if (bound.mechanism !== 'signal-option') return undefined;
  const receiver = bound.derivedBy ? receiverOf(site.node) : undefined;
  const isDerived = receiver && isCall(receiver) && calleeName(receiver) === bound.derivedBy;
  if (bound.derivedBy) return isDerived ? writtenAt(receiver.arguments?.[0], bound.option) : undefined;
  return writtenAt(optionsOf(site).given, bound.option);
}

export function chainedArgument({ node }: Site, method: string): ts.Expression | undefined {
  return chainedCalls(node).find((each) => calleeName(each) === method)?.arguments?.[0];
}

/** Sets the argument of a chained method, or chains it straight after the call, where every builder has it. */
export function chain(draft: Draft, site: Site, method: string, code: string): void {
  const written = chainedArgument(site, method);
  if (written) return draft.replace(written, code);
  const { parent, expression } = site.node;
  const isOnOwnLine = (access: ts.Node): access is ts.PropertyAccessExpression =>
    ts.isPropertyAccessExpression(access) &&
    access.getSourceFile().text.slice(access.expression.end, access.name.pos).includes('\n');
  const model = [parent, expression].find(isOnOwnLine);
  const gap = model ? draft.styleOf(site.file).newline + indentOf(model.name) : '';
  draft.insertAfter(site.node, `${gap}.${method}(${code})`);
}
