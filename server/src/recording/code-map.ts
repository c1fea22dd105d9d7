import { isLoopback, parseAddress } from '../../../runtime/addresses';
import type { CallSite, Frame } from '../../../runtime/events';
import { withoutIds } from '../../../runtime/paths';
import { isFileOf, type Place, placesHolding } from '../../../runtime/places';
import type { Listener, RunLog, SeenCall, SeenRequest } from '../../../runtime/run-log';
import type { EntryPoint, OutboundCall, Span } from '../analysis/inventory';
import { getOrCreate, groupBy } from '../collections';
import { type CodeService, vocabularyOf } from '../measurements/matching/code-services';
import { entryServing } from '../measurements/matching/match-routes';
import type { Vocabulary } from '../measurements/matching/path-shapes';
import { processOf } from '../workspace/processes';
import type { Workspace } from '../workspace/workspace';

export type Asked = Pick<SeenRequest, 'port' | 'method' | 'path' | 'route'>;

/** The requests that tell whose server a port is, where its source does not. */
const TELLING_REQUESTS = 200;
const [NO_SITE, PACKAGES_ONLY, INDIRECT, SURE] = [0, 1, 2, 3];

export function placeOf(workspace: Workspace, { file, start, end }: Span): Place {
  return { file, start: workspace.position(file, start), end: workspace.position(file, end) };
}

/** As measurements name it: without the port, if that is 80 or 443. */
export function hostOf({ address }: SeenCall): string {
  return address.replace(/:(80|443)$/, '');
}

/** Ties what a run showed to the code: a port to its service, a request to its route and a call to its line. */
export class CodeMap {
  readonly vocabulary: Vocabulary;
  private readonly places: (Place & { call: OutboundCall })[];
  private readonly servicesByPort = new Map<number, CodeService | undefined>();
  private readonly entries = new Map<string, EntryPoint | undefined>();
  private readonly files = new Map<string, string | undefined>();
  private readonly callsAtSite = new Map<CallSite, OutboundCall[]>();
  private readonly sitesByKind = new Map<string, CallSite>();
  private callsRead = 0;

  constructor(
    private readonly workspace: Workspace,
    readonly services: CodeService[],
    private readonly log: RunLog,
  ) {
    this.vocabulary = vocabularyOf(services);
    const calls = new Set(services.flatMap((service) => service.calls.map(({ call }) => call)));
    this.places = [...calls].map((call) => ({ ...placeOf(workspace, call.expression), call }));
  }

  serviceOn(port: number): CodeService | undefined {
    return getOrCreate(this.servicesByPort, port, () => {
      const named = this.log.listeners.flatMap((each) =>
        each.port === port ? this.servicesNamedBy(each) : [],
      );
      const asked = this.log.requests.filter((each) => each.port === port).slice(0, TELLING_REQUESTS);
      const fitting = (service: CodeService): number =>
        asked.filter((each) => this.entryIn(service, each)).length;
      const [best] = this.services
        .map((service) => ({ service, count: fitting(service) }))
        .sort((a, b) => b.count - a.count);
      return named.find((service) => fitting(service) > 0) ?? (best?.count ? best.service : named[0]);
    });
  }

  serviceOf(call: SeenCall): CodeService | undefined {
    const ports = call.request ? [call.request.port] : [];
    const holders = this.siteOf(call)
      ?.frames.toReversed()
      .flatMap((frame) => this.serviceHolding(frame) ?? []);
    const ofPorts = (all: number[]): CodeService[] => all.flatMap((port) => this.serviceOn(port) ?? []);
    return ofPorts(ports)[0] ?? holders?.[0] ?? ofPorts(call.listeners.map(({ port }) => port))[0];
  }

  entryOf(asked: Asked): EntryPoint | undefined {
    const service = this.serviceOn(asked.port);
    return service && this.entryIn(service, asked);
  }

  /** The port that a call goes to, if a process of the run listens there. */
  ownPortOf({ address }: SeenCall): number | undefined {
    const { host = '', port } = parseAddress(address) ?? {};
    return isLoopback(host) && this.log.listeners.some((each) => each.port === port) ? port : undefined;
  }

  /** Few calls come with a site, and an indirect one may be a caller's. Those take the best of their kind. */
  siteOf(call: SeenCall): CallSite | undefined {
    if (this.worthOf(call.site) === SURE) return call.site;
    for (const each of this.log.calls.slice(this.callsRead)) {
      const kind = each.site && this.kindOf(each);
      if (each.site && kind && this.worthOf(each.site) > this.worthOf(this.sitesByKind.get(kind)))
        this.sitesByKind.set(kind, each.site);
    }
    this.callsRead = this.log.calls.length;
    return this.sitesByKind.get(this.kindOf(call));
  }

  /** The calls in the review that may have made it. None for one that the review does not know. */
  reviewedAs(call: SeenCall): OutboundCall[] {
    const site = this.siteOf(call);
    return site ? this.callsAt(site) : [];
  }

  /** The review's calls that were seen to go to a drill's dependency. */
  reviewedAimedCalls(): OutboundCall[] {
    return [...new Set(this.log.calls.flatMap((call) => (call.isAimedAt ? this.reviewedAs(call) : [])))];
  }

  /** The source file of a frame, if it is one of the project's. */
  fileOf(frame: Pick<Frame, 'file'>): string | undefined {
    return getOrCreate(this.files, frame.file, () => {
      const [only, rival] = this.workspace.sourceFiles().filter((file) => isFileOf(frame, file));
      return rival ? undefined : only;
    });
  }

  /** The ports on which no request fits a route of the code, such as a stand-in that the tests start. */
  portsWithoutRoutes(): Set<number> {
    const byPort = groupBy(this.log.requests, ({ port }) => port);
    return new Set(
      [...byPort].flatMap(([port, all]) => (all.some((each) => this.entryOf(each)) ? [] : port)),
    );
  }

  private callsAt(site: CallSite): OutboundCall[] {
    return getOrCreate(this.callsAtSite, site, () =>
      placesHolding(site.frames, this.places).map(({ call }) => call),
    );
  }

  private worthOf(site: CallSite | undefined): number {
    if (!site?.frames.length) return site ? PACKAGES_ONLY : NO_SITE;
    return site.isIndirect && this.callsAt(site).length === 0 ? INDIRECT : SURE;
  }

  private kindOf({ request, method, address, path = '' }: SeenCall): string {
    const route = request && (this.entryOf(request)?.name ?? `${request.method} ${withoutIds(request.path)}`);
    return `${request && this.serviceOn(request.port)?.folder} ${route} ${method} ${address} ${this.vocabulary.shapeOfPath(path)}`;
  }

  private servicesNamedBy({ files }: Listener): CodeService[] {
    return files.flatMap((file) => this.serviceHolding({ file }) ?? []);
  }

  private serviceHolding(frame: Pick<Frame, 'file'>): CodeService | undefined {
    const file = this.fileOf(frame);
    const folder = file && processOf(this.workspace, file).folder;
    return this.services.find((service) => service.folder === folder);
  }

  private entryIn(service: CodeService, { method, ...asked }: Asked): EntryPoint | undefined {
    const path = this.vocabulary.shapeOfPath(asked.path);
    const route = asked.route && this.vocabulary.shapeOfRoute(asked.route);
    return getOrCreate(this.entries, `${service.folder} ${method} ${route} ${path}`, () =>
      entryServing({ kind: 'request', method, route, path }, service.routes),
    );
  }
}
