import ts from 'typescript';
import { calleeName, chainedCalls, receiverOf } from '../../analysis/syntax/nodes';
import type { Bound } from '../../catalog/client-entry';
import type { Draft } from '../edits/draft';
import {
  bare,
  isNothing,
  objectOf,
  operand,
  setArgument,
  setOptions,
  slotAt,
  type Option,
  type OptionsSlot,
} from '../edits/options';
import { indentOf } from '../edits/style';
import { withhold } from '../fix';
import { optionsAfterMetadata } from '../options-argument';
import type { Site } from '../site';
import { timeoutCode, type Duration } from './budget';
import { givenSignal } from './given-signal';
import { inlineDuration, joinedParts, timeoutSignal } from './timeout-signal';

export interface Bounding {
  /** By default the value comes from the configuration or the kind of operation. */
  duration?: Duration;
  /** The call's present timeout or signal is the fault, so it is not kept. */
  overrides?: boolean;
  replaces?: Option['replaces'];
  /** Other options to set beside it. */
  others?: Option[];
}

export function takesSignal(bound: Bound): boolean {
  return bound.mechanism === 'signal-option' || (bound.mechanism === 'chained' && bound.takes === 'signal');
}

/** The ways to bound a call at the call itself, the best first. */
export function callBounds(_draft: Draft, site: Site): Bound[] {
  const usable = site.bounds.filter((bound) => {
    if (bound.mechanism === 'number-option') {
      return (
        bound.on === 'call' && !bound.needs && !bound.droppedBy && !bound.option.startsWith('dispatcher.')
      );
    }
    if (bound.mechanism === 'signal-option') return bound.on === 'call' || bound.derivedBy !== undefined;
    return bound.mechanism === 'chained' || bound.mechanism === 'deadline-option';
  });
  // A signal can end a stream with no error, and a timeout that ends at the headers misses a stalled body.
  const isStream = site.call.operation === 'stream';
  const isWeak = (bound: Bound): boolean => {
    if (bound.mechanism !== 'number-option') return false;
    return isStream ? bound.covers === 'total' : bound.covers === 'headers';
  };
  return usable.toSorted((first, second) => Number(isWeak(first)) - Number(isWeak(second)));
}

export function boundCall(draft: Draft, site: Site, bound: Bound, bounding: Bounding = {}): void {
  const { duration, overrides, replaces, others = [] } = bounding;
  const ms = timeoutCode(draft, site, bound, duration);
  if (bound.mechanism === 'chained') {
    const written = chainedArgument(site, bound.method);
    const given = overrides ? undefined : written?.getText();
    const code =
      bound.takes === 'signal'
        ? timeoutSignal(draft, site.file, ms, given)
        : orElse(overrides ? undefined : written, ms);
    return chain(draft, site, bound.method, code);
  }
  if (bound.mechanism === 'signal-option' && bound.derivedBy) {
    const receiver = receiverOf(site.node) ?? withhold('its client is not written before the call');
    const options = objectOf([{ name: bound.option, value: timeoutSignal(draft, site.file, ms) }]);
    return draft.insertAfter(receiver, `.${bound.derivedBy}(${options})`);
  }
  if (!('option' in bound)) withhold(`${site.entry.label} has no option for it`);
  const slot = optionsAfterMetadata(draft, site);
  const option =
    bound.mechanism === 'signal-option'
      ? signalOption(draft, site, slot, bound.option, ms, overrides)
      : numberOption(
          bound.option,
          bound.mechanism === 'deadline-option' ? `Date.now() + ${ms}` : ms,
          overrides,
        );
  setOptions(draft, slot, [{ ...option, replaces }, ...others]);
}

/** Hands the timeout to the user's own wrapper, where that takes one. */
export function boundThroughWrapper(draft: Draft, site: Site, { duration }: Bounding = {}): void {
  const { argument, option, takes } =
    site.call.wrapper?.timeoutInput ?? withhold('its wrapper takes no timeout');
  const bound = site.bounds.find((each) => takesSignal(each) === (takes === 'signal'));
  const ms = timeoutCode(draft, site, bound, duration);
  const slot = slotAt(site.node, argument);
  const name = option.join('.');
  if (name) {
    const isSignal = takes === 'signal';
    return setOptions(draft, slot, [
      isSignal ? signalOption(draft, site, slot, name, ms) : numberOption(name, ms),
    ]);
  }
  const given = slot.given && !isNothing(slot.given) ? slot.given : undefined;
  setArgument(
    draft,
    slot,
    takes === 'signal' ? timeoutSignal(draft, site.file, ms, given?.getText()) : orElse(given, ms),
  );
}

export function numberOption(name: string, ms: string, overrides = false): Option {
  return {
    name,
    value: (written) => orElse(overrides ? undefined : written, ms),
    overridesSpread: overrides,
  };
}

/** A value that callers may leave out gets a default. One that switches the timeout off is replaced. */
function orElse(written: ts.Expression | undefined, ms: string): string {
  const node = written && bare(written);
  if (!node || isNothing(node) || ts.isNumericLiteral(node) || /^(false|Infinity)$/.test(node.getText()))
    return ms;
  if (ts.isIdentifier(node) || ts.isPropertyAccessExpression(node)) return `${operand(written)} || ${ms}`;
  return withhold(
    `its timeout is worked out by ${node.getText().split(/\r?\n/)[0]}, which may switch it off`,
  );
}

function signalOption(
  draft: Draft,
  site: Site,
  slot: OptionsSlot,
  name: string,
  ms: string,
  overrides = false,
): Option {
  const given = givenSignal(site, slot, name);
  if (overrides) {
    const kept = joinedParts(given.written)?.[0]?.getText();
    return { name, value: timeoutSignal(draft, site.file, ms, kept), overridesSpread: true };
  }
  if (inlineDuration(given.written)) withhold('a spread after its timeout signal may replace it');
  const value = timeoutSignal(draft, site.file, ms, given.code);
  return { name, value, overridesSpread: given.code !== undefined || !given.mayHide };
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
