import { type RouteNode, Topology } from '../topology';
import { callsAt, type Cascade, slotNoun } from './cascade';
import { demandOf, waitMsOf } from './demand';
import { formatMs, formatNumber, formatPeriod, formatRate, plural } from './format';
import { defaultSlowMs } from './outage';
import { socketStrainOf, type Strain } from './tipping-point';

/** The first word is apart, since only it may change case. */
export interface Claim {
  opening: string;
  rest: string;
  reasoning: string;
  tippingMs?: number;
}

/** Runs that start this far apart are judged one at a time. */
const RARE_SECONDS = 60;

function callerOf({ scenario, calls }: Cascade): RouteNode & { perSecond: number } {
  const topology = new Topology(scenario);
  const node = topology.node(calls[0]?.route ?? '');
  return { ...node, perSecond: demandOf(topology).get(node.key)?.perSecond ?? 0 };
}

/** Start-up, a command, or a schedule whose runs are far apart. */
export function isRare(cascade: Cascade): boolean {
  const kind = cascade.caller?.kind;
  return (
    kind === 'once' || (kind === 'schedule' && Math.round(1 / callerOf(cascade).perSecond) >= RARE_SECONDS)
  );
}

export function rareClaim(cascade: Cascade, strain: Strain | undefined): Claim {
  const { dependency, caller, figures, services } = cascade;
  const { key, name, service, perSecond } = callerOf(cascade);
  const { limit, slotsAre } = services.find((each) => each.name === service) ?? {};
  const holding = strain && limit ? `, which holds one ${slotNoun(slotsAre)} of ${limit.name} meanwhile` : '';
  const others = caller?.otherRoutes
    ? ` Traffic reaches the same call from ${plural(caller.otherRoutes, 'other entry point')}.`
    : '';
  const reasoning = longestWaitOf(cascade) + others;
  const delays = callsAt(cascade.scenario, cascade.calls)[0]?.isUnawaited
    ? 'delays only this call'
    : 'delays only that run';
  if (caller?.kind === 'once')
    return {
      opening: 'Since',
      rest: `${name} runs once, slowness at ${dependency} ${delays}${holding}, and nothing piles up`,
      reasoning,
    };
  const isKnown = !figures.some(
    ({ kind, route, origin }) => kind === 'rate' && route === key && origin === 'assumed',
  );
  return isKnown
    ? {
        opening: 'Since',
        rest: `${name} runs ${formatRate(perSecond)}, slowness at ${dependency} ${delays}${holding}`,
        reasoning: `Runs overlap only if one takes more than ${formatPeriod(1000 / perSecond)}. ${reasoning}`,
      }
    : {
        opening: 'If',
        rest: `each run of ${name} ends before the next, slowness at ${dependency} ${delays}${holding}`,
        reasoning: `Its period could not be read. ${reasoning}`,
      };
}

/** What piles up where no slots can run out. */
export function unlimitedClaim(cascade: Cascade): Claim {
  const { scenario, dependency, calls, caller } = cascade;
  const { name, service, perSecond } = callerOf(cascade);
  const [call] = callsAt(scenario, calls);
  const slowMs = defaultSlowMs(cascade);
  const heldMs = call ? waitMsOf(call, slowMs) : slowMs;
  const noun = call?.isUnawaited ? 'call' : caller?.kind === 'request' ? 'request' : 'run';
  const started = perSecond * (call?.isUnawaited ? (call.fanOut ?? 1) : 1);
  const piled = (started * heldMs) / 1000;
  if (caller?.kind === 'schedule' && perSecond * heldMs < 1000) return rareClaim(cascade, undefined);
  const product = `${name}: ${formatNumber(started)} a second × ${formatMs(heldMs)} = ${formatNumber(piled)} waiting. ${longestWaitOf(cascade)}`;
  const pile = `${dependency} at ${formatMs(slowMs)}, ${plural(Number(piled.toPrecision(2)), noun)} ${piled === 1 ? 'waits' : 'wait'} in ${service} at a time`;
  if (call?.isUnawaited)
    return {
      opening: 'With',
      rest: `${pile}, but ${name} does not wait for the answer, and so does not fail`,
      reasoning: product,
    };

  const others = caller?.otherRoutes
    ? ` ${plural(caller.otherRoutes, 'other entry point')} make${caller.otherRoutes === 1 ? 's' : ''} this call too.`
    : '';
  const harm =
    caller?.kind !== 'request' ? 'run late' : call?.fallback || call?.isCaught ? 'slow down' : 'fail';
  const reach = `only what needs ${dependency} can ${harm}`;
  const sockets = socketStrainOf(scenario, dependency);
  if (!sockets)
    return {
      opening: 'With',
      rest: `${pile}. No shared limit is known, so ${reach}`,
      reasoning: product + others,
    };
  if (sockets.tippingMs > slowMs)
    return {
      opening: 'With',
      rest: `${pile}. Its agent has ${plural(sockets.limit, 'socket')}, enough until a call takes ${formatMs(sockets.tippingMs)}. No other shared limit is known, so ${reach}`,
      reasoning: product + others,
    };
  return {
    opening: 'Above',
    rest: `${formatMs(sockets.tippingMs)} at ${dependency}, its agent runs out of its ${plural(sockets.limit, 'socket')} and calls to it queue. No other shared limit is known, so ${reach}`,
    reasoning: `${name}: ${formatNumber(sockets.perSecond)} a second × ${formatMs(sockets.tippingMs)} = ${plural(sockets.limit, 'socket')}. ${longestWaitOf(cascade)}${others}`,
    tippingMs: sockets.tippingMs,
  };
}

function longestWaitOf({ scenario, calls, caller }: Cascade): string {
  const [call] = callsAt(scenario, calls);
  const ms = call ? waitMsOf(call, Infinity) : Infinity;
  if (caller?.isTimeoutUnread) return 'Its timeout could not be read.';
  return Number.isFinite(ms)
    ? `A call that hangs ends after ${formatMs(ms)}.`
    : 'Nothing ends a call that hangs.';
}
