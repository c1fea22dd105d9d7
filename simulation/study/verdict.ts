import { sum } from '../results';
import { Topology } from '../topology';
import { callsAt, type Cascade, type Figure, slotNoun } from './cascade';
import { demandOf } from './demand';
import { formatMs, formatNumber, formatRate, plural } from './format';
import { healthyMs } from './outage';
import { slotsNeeded, type Strain, strainOf } from './tipping-point';
import { type Claim, isRare, rareClaim, unlimitedClaim } from './verdict-without-outage';

export interface Verdict {
  sentence: string;
  /** The arithmetic behind it, for checking by hand. */
  reasoning: string;
  /** The service whose slots it is about. */
  service?: string;
  tippingMs?: number;
}

/** Below this share of the slots, a route's assumed numbers do not change a verdict's two digits by much. */
const NEGLIGIBLE = 0.02;

/** Says what a slow dependency does to the callers. It begins with "If" wherever that rests on an assumption. */
export function verdictOf(cascade: Cascade): Verdict {
  const strain = strainOf(cascade.scenario, cascade.dependency);
  if (isRare(cascade)) return worded(rareClaim(cascade, strain), []);
  if (strain && !callsAt(cascade.scenario, cascade.calls)[0]?.isUnawaited) {
    const { service, tippingMs } = strain;
    const claim = claimOf(cascade, strain);
    return { ...worded(claim, claim.premises ?? premisesOf(cascade, strain)), service, tippingMs };
  }
  if (cascade.caller) return worded(unlimitedClaim(cascade), premisesOf(cascade));
  return {
    sentence: `If nothing limits the callers of ${cascade.dependency}, their requests in flight grow in step with its latency.`,
    reasoning: 'Set "workers" on a service to find its tipping point.',
  };
}

function worded({ opening, rest, reasoning, ...more }: Claim, premises: string[]): Verdict {
  const sentence =
    premises.length > 0
      ? `If ${listOf(premises)}, then ${opening.toLowerCase()} ${rest}.`
      : `${opening} ${rest}.`;
  return { sentence, reasoning, tippingMs: more.tippingMs };
}

/** Such as "the PostgreSQL pool" and "connection". Slots that the user states go by their service's name. */
function wordsFor({ services }: Cascade, service: string): { holder: string; place: string } {
  const { limit, slotsAre } = services.find(({ name }) => name === service) ?? {};
  return { holder: limit?.name ?? service, place: slotNoun(limit && slotsAre) };
}

function claimOf(cascade: Cascade, strain: Strain): Claim & { premises?: string[] } {
  const { dependency, scenario, calls, figures } = cascade;
  const { service, slots, tippingMs, waiting, others } = strain;
  const { holder, place } = wordsFor(cascade, service);
  const needed = formatNumber(slotsNeeded(strain));
  const reasoning = [reasoningOf(strain, place), ...reachOf(cascade, strain)].join(' ');
  const own = waiting.find(({ key }) => key === calls[0]?.route) ?? waiting[0];
  if (tippingMs === undefined) {
    const { outlastedBy } = cascade.services.find(({ name }) => name === service)?.limit ?? {};
    const but = outlastedBy
      ? `, but ${outlastedBy} can still run out, since each call keeps a slot there until it ends`
      : '';
    const rest = `slow ${dependency} gets, ${holder} needs at most ${needed} of its ${plural(slots, place)} on average${but}`;
    return { opening: 'However', rest, reasoning };
  }
  const isRateAssumed = figures.some(
    ({ kind, route, origin }) => kind === 'rate' && route === own?.key && origin === 'assumed',
  );
  // An assumed rate is no evidence that a healthy service is overloaded.
  if (tippingMs === 0 && own && isRateAssumed) {
    const most = formatRate((slots * own.perSecond) / own.slots);
    return {
      premises: [`${dependency} takes ${formatMs(healthyMs(cascade))} when healthy`],
      opening: 'With',
      rest: `${plural(slots, place)} in ${holder}, ${own.name} can run at most ${most}, and less often as ${dependency} slows down`,
      reasoning: `Its real rate is not known, and the assumed one is more than that. ${reasoning}`,
    };
  }
  if (tippingMs === 0) {
    const rest = `with ${dependency} healthy, ${holder} needs ${needed} ${place}s and has ${formatNumber(slots)}`;
    return { opening: 'Even', rest, reasoning };
  }
  const [bystander] = others;
  const victim = bystander ?? own;
  const isWaitedFor = scenario.traffic.some(
    ({ to, patienceMs }) =>
      patienceMs !== undefined && new Topology(scenario).reaching(victim?.key ?? '').has(to),
  );
  const harm = `${victim?.name}${bystander ? ', which never calls it,' : ''} ${isWaitedFor ? 'starts to fail' : 'builds a backlog'}`;
  const relief = opensBreaker(cascade, tippingMs) ? ', until the breaker opens' : '';
  const rest = `${formatMs(tippingMs)} at ${dependency}, ${holder} runs out of ${place}s and ${harm}${relief}`;
  return { opening: 'Above', rest, reasoning };
}

/** Who else needs the slots, and who does not. */
function reachOf({ services, scenario }: Cascade, { service }: Strain): string[] {
  const { limit, slotsAre } = services.find(({ name }) => name === service) ?? {};
  if (!limit) return [];
  const routes = Object.entries(scenario.services[service]?.routes ?? {});
  const [spared] = routes.find(([, { needsNoSlot, calls }]) => needsNoSlot && calls.length === 0) ?? [];
  return [
    ...(limit.sharedWith > 0
      ? [
          `${plural(limit.sharedWith, 'other entry point')} need${limit.sharedWith === 1 ? 's' : ''} ${limit.name} too.`,
        ]
      : []),
    ...(spared && slotsAre === 'database' ? [`${spared} is not seen to need it.`] : []),
    ...(slotsAre === 'jobs' ? ["Only this worker's jobs queue behind it."] : []),
  ];
}

function opensBreaker({ scenario, calls, dependency }: Cascade, ms: number): boolean {
  const [site] = calls;
  if (!site || !callsAt(scenario, [site])[0]?.breaker) return false;
  const withoutCover = structuredClone(scenario);
  for (const call of callsAt(withoutCover, calls))
    Object.assign(call, { fallback: false, isCaught: false, bulkhead: undefined });
  return demandOf(new Topology(withoutCover), { on: dependency, ms }).get(site.route)?.failures === 1;
}

/** Names what decides whether there is an outage at all, and sums up what only moves the tipping point. */
function premisesOf(cascade: Cascade, strain?: Strain): string[] {
  const { scenario, dependency, figures, premises } = cascade;
  const reaching = new Topology(scenario).reaching(dependency);
  const unsure = figures.filter(({ origin }) => origin === 'assumed' || origin === 'edited');
  const isOnlyRoute =
    unsure.filter(({ kind, route = '' }) => kind === 'rate' && reaching.has(route)).length === 1;
  // Without a limit, as many requests wait however many calls each makes.
  const countsCalls = callsAt(scenario, cascade.calls).some(
    ({ isUnawaited, sockets }) => isUnawaited || sockets,
  );
  const premiseOf = ({ kind, service, route = '', value }: Figure): string[] => {
    const name = route.slice(service.length + 1);
    const { holder, place } = wordsFor(cascade, service);
    if (kind === 'slots') return service === strain?.service ? [`${holder} has ${plural(value, place)}`] : [];
    if (kind === 'instances')
      return service === strain?.service ? [`${service} has ${plural(value, 'instance')}`] : [];
    if (!reaching.has(route)) return [];
    if (kind === 'rate') return [`${name} runs ${formatRate(value)}`];
    if (kind !== 'fan-out' || (!strain && !countsCalls)) return [];
    const isNamed = unsure.some((figure) => figure.kind === 'rate' && figure.route === route);
    return [`${isNamed && isOnlyRoute ? 'it' : name} makes ${plural(value, 'call')} at once`];
  };
  const all = [...unsure.flatMap(premiseOf), ...premises];
  if (!strain || all.length > 0) return all;
  const movesTippingPoint = ({ kind, service, route }: Figure): boolean => {
    const bystander = strain.others.find(({ key }) => key === route);
    if (bystander)
      return (
        kind !== 'patience' && (bystander === strain.others[0] || bystander.slots > NEGLIGIBLE * strain.slots)
      );
    return (
      strain.tippingMs === 0 ||
      (service === strain.service && kind !== 'patience' && reaching.has(route ?? ''))
    );
  };
  return unsure.some(movesTippingPoint) ? ['the assumed numbers hold'] : [];
}

function listOf(premises: string[]): string {
  const [first, second] = premises;
  if (premises.length <= 2) return premises.join(' and ');
  return premises.length === 3
    ? `${first}, ${second} and ${premises[2]}`
    : `${first}, ${second} and the other assumptions hold`;
}

function reasoningOf({ waiting, others, slots }: Strain, place: string): string {
  const [busiest] = waiting;
  if (!busiest) return 'No traffic reaches the call.';
  const heldMs = (busiest.slots / busiest.perSecond) * 1000;
  const rest = sum([...waiting.slice(1), ...others].map((route) => route.slots));
  const product = `${formatNumber(busiest.perSecond)} a second × ${formatMs(heldMs)} held = ${plural(Number(busiest.slots.toPrecision(3)), place)}`;
  const remainder = rest > 0 ? `, plus ${formatNumber(rest)} for other routes` : '';
  return `${busiest.name}: ${product}${remainder}, out of ${formatNumber(slots)}.`;
}
