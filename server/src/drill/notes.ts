import type { Fault } from '../../../runtime/relay';
import { formatShare } from '../../../simulation/study/format';
import { counted, duration, listed } from '../rules/wording';
import type { DrillReport } from './report';
import type { SeenRoute } from './routes';
import { isBroken, shareOf } from './verdict';

/** A gap between prediction and measurement is pointed out from here on. */
const GAP = 0.1;
const TELLING_REQUESTS = 20;
const TOO_MANY_REQUESTS = 429;

export function describeFault(name: string, fault: Fault): string {
  if (fault.kind === 'slow') return `${name} took ${duration(fault.delayMs)} longer to answer`;
  return fault.kind === 'hang' ? `${name} hung` : `${name} refused connections`;
}

export function summaryOf(name: string, fault: Fault, hasHeld: boolean): string {
  return `The service ${hasHeld ? 'held' : 'did not hold'} while ${describeFault(name, fault)}.`;
}

/** What limits the result. `modelNotes` are given only where they may explain something. */
export function notesOn(
  report: DrillReport,
  seen: SeenRoute[],
  modelNotes: string[],
  neighbours: string[],
): string[] {
  const { held, dependency, routes, calls } = report;
  const outer = seen.filter(({ isInner }) => !isInner);
  // A route that sheds load with a 4xx is served and yet has failed, so its gap says nothing.
  const comparable = outer.filter(({ during }) => !during.some(({ status }) => status === TOO_MANY_REQUESTS));
  const gaps = comparable.flatMap(({ name }) => {
    const { during, predicted, needsDependency } = routes[name] ?? {};
    const expected = predicted?.during;
    if (!during || during.arrived < TELLING_REQUESTS || expected === undefined || expected === null)
      return [];
    const gap = shareOf(during) - expected;
    const cause =
      gap > 0
        ? 'Something that the review does not see may protect it.'
        : needsDependency
          ? 'It may call more often in a fault, as once a cache runs out, or lack a protection that the review counts on.'
          : 'It may share something that the review does not see, such as a limit on requests, which you can give as "slots" in seawall.json.';
    return Math.abs(gap) > GAP
      ? `${name} was predicted at ${formatShare(expected)} and measured at ${formatShare(shareOf(during))}. ${cause}`
      : [];
  });
  const unpredicted = outer.filter(({ name }) => !routes[name]?.predicted);
  const broken = outer.filter(isBroken);
  const turnedAway = outer.filter(
    ({ before, needsDependency }) =>
      !needsDependency &&
      before.length > 0 &&
      before.every(({ status = 0 }) => status >= 400 && status < 500),
  );
  const hasBystander = seen.some(
    (route) =>
      !route.needsDependency && route.before.length > 0 && route.during.length > 0 && !isBroken(route),
  );
  const isClosedLoop = outer.some(({ name, streams }) => {
    const { before, during } = routes[name] ?? {};
    const due = ((before?.arrived ?? 0) / report.seconds.before) * report.seconds.during;
    return streams.size === 0 && due >= TELLING_REQUESTS && (during?.arrived ?? 0) < due / 2;
  });
  return [
    neighbours.length > 0 &&
      `The fault also struck ${listed(neighbours.map((name) => ({ name })))}, at the same address.`,
    held &&
      !hasBystander &&
      `No traffic went to a route that does not need ${dependency}, so nothing shows that such routes are safe.`,
    held &&
      report.fault !== 'slow' &&
      calls.stillHeld &&
      calls.stillHeld.longestMs > 1.1 * (calls.statedHold.ms ?? 0) &&
      `${counted(calls.stillHeld.count, 'call')} had not ended after ${duration(calls.stillHeld.longestMs)}, though no requests piled up.`,
    broken.length > 0 && `Not judged, for failing before the fault: ${listed(broken)}.`,
    turnedAway.length > 0 &&
      `Only 4xx answers came from ${listed(turnedAway)}, which count as served. The requests may lack a header.`,
    isClosedLoop &&
      'Traffic fell by more than half during the fault. A tool that waits for each answer hides a pile-up; --send does not wait.',
    unpredicted.length > 0 &&
      `No prediction for ${listed(unpredicted)}: the review does not know the route or its way to ${dependency}, or it had no healthy traffic.`,
    ...gaps,
    ...(gaps.length + unpredicted.length > 0 ? modelNotes : []),
  ].filter((note) => typeof note === 'string');
}
