import { withoutIds } from '../../../runtime/paths';
import type { RunLog, SeenCall, SeenRequest } from '../../../runtime/run-log';
import { spanKey } from '../analysis/same-span';
import { type Figures, figuresOf } from '../measurements/figures';
import type { CodeService } from '../measurements/matching/code-services';
import { ImportRefused, type Observation, UNKNOWN_CALL } from '../measurements/observation';
import { store } from '../measurements/store';
import { Observations } from '../measurements/summing/observations';
import { Traffic } from '../measurements/summing/traffic';
import type { Reviewer } from '../reviewer';
import { CodeMap, hostOf } from './code-map';
import { isSurelyUnknown, type UnknownCall, unknownCallsAmong } from './unknown-calls';

export interface Recorded extends Figures {
  requests: number;
  calls: number;
  /** Those of the calls that are tied to a line of the project's source. */
  located: number;
  unknownCalls: UnknownCall[];
  written: string[];
}

/** Sums a run up and stores it, as an import does with traces. Throws `ImportRefused`. */
export function measureRun(reviewer: Reviewer, services: CodeService[], log: RunLog, from: number): Recorded {
  const { workspace } = reviewer;
  const code = new CodeMap(workspace, services, log);
  const strangers = code.portsWithoutRoutes();
  const hasOwnPort = log.requests.some(({ port }) => !strangers.has(port));
  const requests = log.requests.filter(
    ({ port, at }) => at >= from && code.serviceOn(port) && !(hasOwnPort && strangers.has(port)),
  );
  const own = log.calls.filter((call) => code.serviceOf(call) && !isFromTest(reviewer, code, call));
  const calls = withinPeriodOf(
    requests,
    own.filter(({ request }) => !request || request.at >= from),
  );
  const httpCalls = calls.filter(({ method }) => method !== undefined);
  if (requests.length + httpCalls.length === 0)
    throw new ImportRefused('the command served no request and made no outbound call');

  const observations = new Observations(code.vocabulary);
  const take = observations.startBatch();
  const ids = new Map(requests.map((request, index) => [request, `request ${index}`]));
  const names = new Set<string>();
  const observe = (
    service: CodeService | undefined,
    fields: Omit<Observation, 'service' | 'trace'>,
  ): void => {
    names.add(service?.name ?? '');
    take({ ...fields, service: service?.name ?? '', trace: '' });
  };
  for (const [request, id] of ids) observe(code.serviceOn(request.port), { id, ...ofRequest(request) });
  calls.forEach((call, index) => {
    const parent = call.request && ids.get(call.request);
    if (call.method || parent)
      observe(code.serviceOf(call), { id: `call ${index}`, parent, ...ofCall(code, call) });
  });
  const figures = figuresOf(workspace, services, new Traffic(observations, 1), 'recording', [...names]);
  return {
    ...figures,
    requests: requests.length,
    calls: httpCalls.length,
    located: httpCalls.filter((call) => code.siteOf(call)?.frames.some((frame) => code.fileOf(frame))).length,
    unknownCalls: unknownCallsAmong(reviewer, code, own, figures),
    written: store(workspace, figures.results),
  };
}

/** Rates are taken over the time of the requests, so a timer's calls while the service stood idle would swell its own. */
function withinPeriodOf(requests: SeenRequest[], calls: SeenCall[]): SeenCall[] {
  const first = requests.reduce((earliest, { at }) => Math.min(earliest, at), Infinity);
  const last = requests.reduce((latest, { at }) => Math.max(latest, at), -Infinity);
  const isWithin = ({ request, at }: SeenCall): boolean => !!request || (first <= at && at <= last);
  const kindOf = ({ address, method, path = '' }: SeenCall): string =>
    `${method} ${address} ${withoutIds(path)}`;
  // The latency of one that was made only at other times is still worth having.
  const seen = new Set(calls.filter(isWithin).map(kindOf));
  return calls.filter((call) => isWithin(call) || !seen.has(kindOf(call)));
}

/** A test's own requests to the service are its traffic, and none of its calls. */
function isFromTest({ workspace }: Reviewer, code: CodeMap, call: SeenCall): boolean {
  if (call.request || code.reviewedAs(call).length > 0) return false;
  const [nearest] = code.siteOf(call)?.frames ?? [];
  const file = nearest && code.fileOf(nearest);
  return file ? workspace.role(file) === 'test' : code.ownPortOf(call) !== undefined;
}

type Fields = Omit<Observation, 'service' | 'trace' | 'id'>;

function ofRequest({ method, path, route, at, answeredAt, leftAt, status = 500 }: SeenRequest): Fields {
  const durationMs = (answeredAt ?? leftAt ?? at) - at;
  return { kind: 'request', method, path, route, startMs: at, durationMs, hasFailed: status >= 500 };
}

function ofCall(code: CodeMap, call: SeenCall): Fields {
  const { method, path, at, endedAt } = call;
  const times = { startMs: at, durationMs: (endedAt ?? at) - at };
  if (!method) return { kind: 'wait', ...times };
  const [key, rival] = new Set(code.reviewedAs(call).map(({ expression }) => spanKey(expression)));
  const madeBy = rival ? undefined : (key ?? (isSurelyUnknown(code, call) ? UNKNOWN_CALL : undefined));
  const hasFailed = call.outcome !== 'success';
  return { kind: 'call', method, path, host: hostOf(call), madeBy, hasFailed, ...times };
}
