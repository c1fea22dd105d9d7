import ts from 'typescript';
import { SUCCESS, type CallEnd } from '../../catalog/errors';
import { matches } from '../../catalog/lookup';
import { calleeName, callTaking, contains, isFunction, nodesWithin, ownerOf } from '../../syntax/nodes';
import { AGAIN, branch, onward, STOPS, UNSURE, verdictOf, type Fate } from '../guards/retry-fate';
import { Aftermath, type Arrival, type Repeater } from '../guards/retry-flow';
import { all, type Verdict } from '../guards/retry-tests';
import { optionOf } from '../guards/settings';
import { argumentOf } from '../values/evaluate';
import { invocationOf, openFrame, pointOf } from '../values/frames';
import type { Policy } from '../values/policy-values';
import { madeBy, type Invocation, type Value } from '../values/value';
import { resolvesErrorStatuses } from './outcomes';
import { chainOf, type Outbound } from './reachable-calls';

/** How a retry decides on another attempt. */
export interface Decider {
  /** What repeats the call, where that is written in the code that holds it. */
  repeater?: Repeater;
  /** What becomes of an outcome that leaves that code. */
  beyond?: (end: CallEnd, arrival: Arrival) => Fate;
}

/** These run their callback later, and take no notice of how it ends. */
const IGNORES_OUTCOME = /^(setTimeout|setInterval|setImmediate|nextTick|queueMicrotask|forEach|on|once)$/;

/** Follows the end of a call up through the functions between it and a retry. */
export function fateAfter(end: CallEnd, outbound: Outbound, { repeater, beyond }: Decider): Fate {
  const links = chainOf(outbound);
  const from = (index: number, call: Invocation, arrival: Arrival): Fate => {
    const owner = ownerOf(call.node);
    const within = links[index]?.within;
    const leave = (next: Arrival): Fate => {
      if (within && owner !== within && contains(within, owner)) {
        const taker = callTaking(owner)?.call;
        if (!taker || calleeName(taker) === 'Promise') return UNSURE;
        if (IGNORES_OUTCOME.test(calleeName(taker) ?? '')) return STOPS;
        return from(index, invocationOf(pointOf(taker, call.frame)), next);
      }
      const caller = links[index + 1];
      return caller ? from(index + 1, caller.call, next) : (beyond?.(end, next) ?? STOPS);
    };
    return onward(new Aftermath(end, call.frame, repeater).ofCall(call.node, arrival), {
      throws: () => leave('throws'),
      // A function that catches an error and returns has dealt with it.
      returns: () => (arrival === 'throws' ? STOPS : leave('returns')),
    });
  };
  const isAnswer = end === SUCCESS || (end.status !== undefined && resolvesErrorStatuses(outbound));
  return from(0, outbound.call, isAnswer ? 'returns' : 'throws');
}

/** A library tries again after each error that its filter lets through. */
export function deciderOf(policy: Policy): Decider {
  return {
    beyond: (end, arrival) =>
      branch(
        arrival === 'throws' ? passesFilter(end, policy) : false,
        () => AGAIN,
        () => STOPS,
      ),
  };
}

function passesFilter(end: CallEnd, { made, form: { errorFilter } }: Policy): Verdict {
  // A listener such as `onFailedAttempt` gives up by throwing.
  const listeners = made.args.filter(ts.isObjectLiteralExpression).flatMap(nodesWithin).filter(isFunction);
  if (listeners.some((each) => /\bthrow(Error)?\b/.test(each.getText()))) return undefined;
  if (!errorFilter) return true;
  const filters = errorFilter.options.flatMap((option) =>
    optionOf(made, errorFilter.argument, option || undefined),
  );
  return all(
    filters.map((filter) => {
      if (matches(errorFilter.countsAll, filter.kind === 'external' ? filter.path : filter.kind)) return true;
      const builder = madeBy(filter);
      const isOnResults = filter.kind === 'external' && matches(errorFilter.seesResults, filter.path);
      return isOnResults || answerOf(builder ? argumentOf(builder, 0)[0] : filter, end);
    }),
  );
}

/** What a function that is given the error answers. */
export function answerOf(filter: Value | undefined, end: CallEnd): Verdict {
  if (filter?.kind !== 'function') return undefined;
  const frame = openFrame(filter.node, filter.closure, filter.self);
  return verdictOf(new Aftermath(end, frame, 'answer').ofFunction(filter.node));
}
