import { sum } from '../results';
import { Topology } from '../topology';
import { callsAt, type Cascade, type Figure } from './cascade';
import { demandOf } from './demand';
import { formatMs, formatNumber, plural } from './format';
import { slotsNeeded, type Strain, strainOf } from './tipping-point';

export interface Verdict {
  sentence: string;
  /** The arithmetic behind it, for checking by hand. */
  reasoning: string;
  /** The service whose slots it is about. */
  service?: string;
  tippingMs?: number;
}

/** Says at what latency the slots run out. It begins with "If" wherever that rests on an assumption. */
export function verdictOf(cascade: Cascade): Verdict {
  const strain = strainOf(cascade.scenario, cascade.dependency);
  if (!strain) {
    return {
      sentence: `If nothing limits the callers of ${cascade.dependency}, their requests in flight grow in step with its latency.`,
      reasoning: 'Set "workers" on a service to find its tipping point.',
    };
  }
  const premises = premisesOf(cascade, strain);
  const [opening, rest] = claimOf(cascade, strain);
  const sentence =
    premises.length > 0
      ? `If ${listOf(premises)}, then ${opening.toLowerCase()} ${rest}.`
      : `${opening} ${rest}.`;
  return { sentence, reasoning: reasoningOf(strain), service: strain.service, tippingMs: strain.tippingMs };
}

/** The first word apart, since only it may change case. */
function claimOf(cascade: Cascade, strain: Strain): [string, string] {
  const { dependency } = cascade;
  const { service, slots, tippingMs, waiting, others } = strain;
  const needed = formatNumber(slotsNeeded(strain));
  if (tippingMs === undefined) {
    return [
      'However',
      `slow ${dependency} gets, ${service} needs at most ${needed} of its ${plural(slots, 'slot')} on average`,
    ];
  }
  if (tippingMs === 0) {
    return [
      'Even',
      `with ${dependency} healthy, ${service} needs ${needed} slots and has ${formatNumber(slots)}`,
    ];
  }
  const isBacklog = cascade.scenario.traffic.every(({ patienceMs }) => patienceMs === undefined);
  const [bystander] = others;
  const own = waiting.find(({ key }) => key === cascade.calls[0]?.route) ?? waiting[0];
  const victim = bystander ? `${bystander.name}, which never calls it,` : own?.name;
  const harm = `${victim} ${isBacklog ? 'builds a backlog' : 'starts to fail'}`;
  const relief = opensBreaker(cascade, tippingMs) ? ', until the breaker opens' : '';
  return [
    'Above',
    `${formatMs(tippingMs)} at ${dependency}, ${service} runs out of slots and ${harm}${relief}`,
  ];
}

function opensBreaker({ scenario, calls, dependency }: Cascade, ms: number): boolean {
  const [site] = calls;
  if (!site || !callsAt(scenario, [site])[0]?.breaker) return false;
  const withoutCover = structuredClone(scenario);
  for (const call of callsAt(withoutCover, calls))
    Object.assign(call, { fallback: false, bulkhead: undefined });
  return demandOf(new Topology(withoutCover), { on: dependency, ms }).get(site.route)?.failures === 1;
}

/** Names what decides whether there is an outage at all, and sums up what only moves the tipping point. */
function premisesOf({ scenario, dependency, figures, premises }: Cascade, strain: Strain): string[] {
  const reaching = new Topology(scenario).reaching(dependency);
  const premiseOf = ({ kind, service, route = '', value }: Figure): string[] => {
    const name = route.slice(service.length + 1);
    if (kind === 'slots')
      return service === strain.service ? [`${service} has ${plural(value, 'slot')}`] : [];
    if (strain.tippingMs !== undefined && !reaching.has(route)) return [];
    if (kind === 'rate') return [`${name} runs ${formatNumber(value)} times a second`];
    return kind === 'fan-out' ? [`${name} makes ${plural(value, 'call')} at once`] : [];
  };
  const unsure = figures.filter(({ origin }) => origin === 'assumed' || origin === 'edited');
  const all = [...unsure.flatMap(premiseOf), ...premises];
  const movesTippingPoint = ({ kind, service }: Figure): boolean =>
    kind === 'rate' || strain.tippingMs === 0 || (service === strain.service && kind !== 'patience');
  return all.length === 0 && unsure.some(movesTippingPoint) ? ['the assumed numbers hold'] : all;
}

function listOf(premises: string[]): string {
  const [first, second] = premises;
  if (premises.length <= 2) return premises.join(' and ');
  return premises.length === 3
    ? `${first}, ${second} and ${premises[2]}`
    : `${first}, ${second} and the other assumptions hold`;
}

function reasoningOf({ waiting, others, slots }: Strain): string {
  const [busiest] = waiting;
  if (!busiest) return 'No traffic reaches the call.';
  const heldMs = (busiest.slots / busiest.perSecond) * 1000;
  const rest = sum([...waiting.slice(1), ...others].map((route) => route.slots));
  const product = `${formatNumber(busiest.perSecond)} a second × ${formatMs(heldMs)} held = ${plural(Number(busiest.slots.toPrecision(3)), 'slot')}`;
  const remainder = rest > 0 ? `, plus ${formatNumber(rest)} for other routes` : '';
  return `${busiest.name}: ${product}${remainder}, out of ${formatNumber(slots)}.`;
}
