import { carriesTraffic, isOneOff } from '../analysis/entry-points/traffic';
import { clientById } from '../catalog/lookup';
import { uniqueBy } from '../collections';
import { measuredCall } from '../measurements/measured';
import { isOrdinary } from '../plan/timeout';
import { capacityOf } from '../resources/application';
import { heldFor } from '../rules/hold-wording';
import { counted, duration, listed, singularSubject } from '../rules/wording';
import type { Workspace } from '../workspace/workspace';
import type { Exposure } from './exposure';
import { faultOf } from './faults';
import type { Harm, Held } from './harm';
import { capitalised, countOf, forHowLong, howOften, namesOf, onePlaceOf, withSize } from './phrases';
import type { Risk } from './risk';
import type { Root } from './root-cause';

/** The calls to a risk's main dependency, and the harm that they do. */
interface Case {
  workspace: Workspace;
  root: Root;
  worst: Exposure;
  exposures: Exposure[];
  harm: Harm;
  /** The calls to other dependencies that have the same cause. */
  others: Exposure[];
}

const MOST_HELD_NAMED = 2;

/** No sentence states a figure that was assumed, or calls missing what is unknown. */
export function explain(risk: Case): Pick<Risk, 'summary' | 'reasons' | 'fix'> {
  const reasons = [
    ...uniqueBy(risk.harm.held, ({ resource }) => resource.name)
      .slice(0, MOST_HELD_NAMED)
      .flatMap((held) => heldReasons(held, risk)),
    holdReason(risk),
    hostReason(risk),
    waitersReason(risk),
    trafficReason(risk),
    ...loadReasons(risk),
    protectionReason(risk),
    sharingReason(risk),
  ];
  return {
    summary: summaryOf(risk),
    reasons: reasons.flatMap((reason) => (reason ? `${reason}.` : [])),
    fix: `${fixOf(risk)}.`,
  };
}

function summaryOf({ worst, exposures, harm: { routes, held } }: Case): string {
  const when = `When ${singularSubject(worst.call.dependency)} is slow`;
  const ms = longestWaitOf(worst);
  if (isForgotten(exposures)) {
    return exposures.some(({ waits }) => waits.some(({ path }) => carriesTraffic(path)))
      ? `${when}, open requests pile up, though nothing waits for them`
      : `${when}, a rare call can stay open${ms === undefined ? '' : ` ${forHowLong(ms)}`}, though nothing waits for it`;
  }
  const who = routes.length > 0 ? countOf(routes) : 'its callers';
  const waits = `${who} can wait ${ms === undefined ? 'on it' : forHowLong(ms)}`;
  const [{ resource, alsoLost = [] } = {}] = held.filter(({ filling }) => filling === 'full');
  if (!resource) return `${when}, ${waits}`;
  const lost = alsoLost.length > 0 ? `, which stops ${countOf(alsoLost, 'other ')} too` : '';
  return `${when}, ${waits} and ${withSize(resource)} can fill up${lost}`;
}

function isForgotten(exposures: Exposure[]): boolean {
  return exposures.every(({ waits }) => waits.every(({ path }) => path.isUnawaited));
}

export function longestWaitOf({ waits }: Exposure): number | undefined {
  const known = waits.flatMap(({ ms }) => ms ?? []);
  return known.length > 0 ? Math.max(...known) : undefined;
}

function heldReasons({ resource, filling, longestMs, alsoLost }: Held, { exposures }: Case): string[] {
  const isInTransaction = resource.kind === 'pool' && exposures.some((each) => faultOf(each, 'transaction'));
  const who = isInTransaction
    ? 'It runs inside a transaction, so each waiting call'
    : `Each waiting ${resource.kind === 'worker' ? 'job' : 'call'}`;
  const holds = `${who} holds ${onePlaceOf(resource, resource.origin === 'default')}`;
  if (filling === 'capped') return [`${holds}, but too few run at once to take them all`];
  const capacity = capacityOf(resource);
  if (filling === 'light' && capacity && longestMs && longestMs < Infinity)
    return [
      `${holds}, but it would have to run ${howOften((1000 * capacity) / longestMs)} to keep ${capacity === 1 ? 'it' : 'them all'} taken`,
    ];
  if (alsoLost.length === 0) return [holds];
  return [holds, `Once ${resource.name} is full, what never calls it stops too: ${namesOf(alsoLost)}`];
}

function holdReason({ worst }: Case): string | undefined {
  const { call } = worst;
  const { timeout } = call;
  const ms = longestWaitOf(worst);
  if (faultOf(worst, 'timeout')) {
    const lack =
      timeout.state === 'ineffective' ? `Its timeout does not work (${timeout.reason})` : 'It has no timeout';
    const isCutShort = ms !== undefined && ms < (call.holdMs ?? Infinity);
    return `${lack}, so a call can stay open ${heldFor(call)}${isCutShort ? `; a deadline above it ends the wait after ${duration(ms)}` : ''}`;
  }
  if (faultOf(worst, 'body')) return 'Its timeout does not cover the body, so a stalled body outlasts it';
  if (timeout.state === 'unknown')
    return `Its timeout could not be worked out, and is not counted against it`;
  if (timeout.state !== 'present') return undefined;
  if (call.holdMs === undefined) return 'It has a timeout, whose value could not be worked out';
  const retried = ms !== undefined && ms > call.holdMs ? `, and the retries around it ${forHowLong(ms)}` : '';
  return `Its timeout lets a call wait ${heldFor(call)}${retried}`;
}

function hostReason({ worst }: Case): string | undefined {
  if (!worst.call.dependency.isHostSupplied) return undefined;
  return 'A request or a stored record names the host, so whoever supplies it can make it slow';
}

function waitersReason({ worst, exposures, harm: { routes } }: Case): string {
  if (isForgotten(exposures)) return 'It is started and not awaited, so it holds a socket but no request';
  if (routes.length === 0) {
    return worst.call.isInTool
      ? 'It is in a tool or a script, which serves no traffic'
      : 'No entry point that reaches it was found, so its traffic is not known';
  }
  if (routes.every(({ entry }) => isOneOff(entry)))
    return `Only ${namesOf(routes)} waits for it, once for each process`;
  const isCut = exposures.some(({ call }) => call.pathsCutAt);
  const quiet = routes.some(carriesTraffic) ? '' : ', with no steady traffic';
  if (routes.length === 1) return `${namesOf(routes)} waits for it${isCut ? ', and others may' : quiet}`;
  return `${isCut ? 'At least ' : ''}${counted(routes.length, 'entry point')} wait for it${quiet}: ${namesOf(routes)}`;
}

function trafficReason({ workspace, worst, exposures, harm }: Case): string | undefined {
  const routes = isForgotten(exposures) ? worst.waits.flatMap(({ route }) => route ?? []) : harm.routes;
  const measured = measuredCall(workspace, worst.call);
  if (measured?.perSecond !== undefined && !routes.some(({ rateOrigin }) => rateOrigin === 'configured')) {
    const p99 = measured.p99Ms === undefined ? '' : `, with a p99 of ${duration(measured.p99Ms)}`;
    return `It is called ${howOften(measured.perSecond)}${p99} (measured)`;
  }
  const { entry, perSecond, rateOrigin } = routes.find((route) => route.perSecond !== undefined) ?? {};
  if (!entry || perSecond === undefined) return undefined;
  const origin = rateOrigin === 'configured' || rateOrigin === 'measured' ? ` (${rateOrigin})` : '';
  return `${entry.name} runs ${howOften(perSecond)}${origin}`;
}

function loadReasons({ exposures }: Case): string[] {
  const has = (kind: 'fan-out' | 'retry'): boolean => exposures.some((exposure) => faultOf(exposure, kind));
  return [
    ...(has('fan-out') ? ['Some runs start a call for every item of a list at once'] : []),
    ...(has('retry') ? ['It is retried without limit'] : []),
  ];
}

function lacksOf(exposure: Exposure): string[] {
  return (['breaker', 'bulkhead'] as const).filter((kind) => faultOf(exposure, kind));
}

function protectionReason({ worst }: Case): string {
  const present = (['breaker', 'bulkhead'] as const).filter((kind) => worst.call[kind].state === 'present');
  const lacks = lacksOf(worst);
  const clauses = [
    ...(present.length > 0 ? [`it has a ${present.join(' and a ')}`] : []),
    ...(lacks.includes('breaker') ? ['no breaker turns the wait into a quick failure'] : []),
    ...(lacks.includes('bulkhead') ? ['no bulkhead caps how many wait'] : []),
  ];
  return capitalised(clauses.join(present.length > 0 ? ', but ' : ', and '));
}

function sharingReason({ root: { shared }, exposures, others }: Case): string | undefined {
  const count = exposures.length + others.length;
  if (count === 1) return undefined;
  const dependencies = uniqueBy(
    others.map(({ call }) => call.dependency),
    ({ name }) => name,
  );
  const also = dependencies.length > 0 ? `, which also reaches ${listed(dependencies)}` : '';
  return shared
    ? `${count} calls share this ${shared.kind}${also}`
    : `${count} calls in this file have the same fault`;
}

function fixOf({ root: { cause, shared, isFixedThere }, worst, exposures, others }: Case): string {
  const all = [...exposures, ...others];
  const { call } = worst;
  const lacksTimeout = faultOf(worst, 'timeout') !== undefined;
  if (cause === 'transaction')
    return `Move the call out of the transaction${lacksTimeout ? ', and give it a timeout' : ''}`;
  if (cause === 'load') return faultOf(worst, 'fan-out') ? 'Cap how many run at once' : 'Cap the attempts';
  if (cause === 'isolation')
    return `Put a ${lacksOf(worst).join(' and a ')} in front of ${others.length > 0 ? 'each host' : 'it'}`;
  if (!lacksTimeout) return 'Keep the deadline running until the body is read';
  if (call.timeout.state === 'ineffective') return 'Make the timeout end the request';
  const entry = clientById(call.client);
  if (entry?.remedy && !entry.calls[call.form]?.bounds) return capitalised(entry.remedy);
  const move = faultOf(worst, 'transaction') ? ', and move the call out of the transaction' : '';
  if (!shared || !isFixedThere) return `Give ${all.length > 1 ? 'each' : 'the'} call a timeout${move}`;
  const own = all.some(({ call }) => !isOrdinary(call)) ? ', and each transfer or stream one of its own' : '';
  return `Give the ${shared.kind} a default timeout${own}${move}`;
}
