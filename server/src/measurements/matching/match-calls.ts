import type { EntryPoint } from '../../analysis/inventory';
import { spanKey } from '../../analysis/same-span';
import { getOrCreate, groupBy } from '../../collections';
import { relativePath } from '../../workspace/paths';
import type { Workspace } from '../../workspace/workspace';
import { dependencyName, endpointName } from '../names';
import { OTHER_HOSTS, type Label } from '../summing/observations';
import type { CodeCall, CodeService } from './code-services';
import { hasOpenHost, namesHost } from './named-hosts';
import { fitsEnd, isTelling, isWord, segmentsOfShape, type Pattern } from './path-shapes';

/** Calls that were seen with the same host, method and path, from the same entry point. */
export interface SeenCalls {
  label: Label;
  entry: EntryPoint | undefined;
}

/** With no dependency the host is unmatched, and `candidates` are those that it may be. */
export interface Match {
  dependency?: string;
  endpoint?: string;
  candidates?: string[];
}

/** What ties seen calls to a call in the code. Each outweighs those before it. */
const [NOTHING, METHOD, ROUTE, PATH, ROUTE_AND_PATH, SOURCE] = [0, 1, 2, 3, 4, 5];

interface Candidate extends CodeCall {
  dependency: string;
  evidence: number;
}

/** Seen calls whose host the code does not name, with the calls in the code that fit them best. */
interface Open {
  seen: SeenCalls;
  host: string;
  candidates: Candidate[];
  /** The dependencies that its route calls in the same way, but with another path. */
  contradicted: string[];
}

/** Ties each group of seen calls to a dependency and, where that can be told, to an endpoint. It never guesses. */
export function matchCalls(
  workspace: Workspace,
  service: CodeService,
  all: SeenCalls[],
): Map<SeenCalls, Match> {
  const matches = new Map<SeenCalls, Match>();
  const unnamed = service.calls.filter(({ call }) => hasOpenHost(workspace, call));
  const hostsOf = new Map<string, Set<string>>();
  const best = (calls: CodeCall[], seen: SeenCalls, least: number): Candidate[] => {
    const judged = calls.map((each) => ({ each, evidence: evidenceFor(workspace, each, seen) }));
    const most = judged.reduce((highest, { evidence }) => Math.max(highest, evidence), least);
    return judged
      .filter(({ evidence }) => evidence === most)
      .map(({ each, evidence }) => ({
        ...each,
        evidence,
        dependency: dependencyName(each.call, service.folder),
      }));
  };
  const tie = (seen: SeenCalls, dependency: string, candidates: Candidate[]): void => {
    const own = candidates.filter((each) => each.dependency === dependency && each.evidence > NOTHING);
    matches.set(seen, { dependency, endpoint: endpointAmong(own, service.folder) });
    getOrCreate(hostsOf, dependency, () => new Set()).add(seen.label.host ?? '');
  };

  const contradictedBy = ({ label, entry }: SeenCalls): string[] =>
    unnamed
      .filter(
        (each) =>
          entry && each.entries.has(entry.name) && hasMethod(each, label) && contradicts(each.pattern, label),
      )
      .map(({ call }) => dependencyName(call, service.folder));

  const open: Open[] = [];
  for (const [host = '', groups] of groupBy(all, ({ label }) => label.host)) {
    const named = service.calls.filter(({ call }) => namesHost(workspace, call, host));
    for (const seen of groups) {
      // A recorded line outweighs a host, which a development environment often replaces.
      const atLine = seen.label.madeBy && dependenciesOf(best(named, seen, SOURCE)).length === 0;
      const own = atLine ? best(service.calls, seen, SOURCE) : best(named, seen, NOTHING);
      const others = host === OTHER_HOSTS ? [] : best(unnamed, seen, ROUTE);
      // A variable may hold a host that other code spells out.
      const isOthers = (others[0]?.evidence ?? NOTHING) >= PATH && (own[0]?.evidence ?? NOTHING) < ROUTE;
      const [dependency, rival] = dependenciesOf(own);
      if (dependency === undefined || isOthers)
        open.push({ seen, host, candidates: others, contradicted: contradictedBy(seen) });
      else if (rival === undefined) tie(seen, dependency, own);
      else matches.set(seen, { candidates: dependenciesOf(own) });
    }
  }
  for (
    let left = open, count = Infinity;
    left.length < count;
    left = left.filter(({ seen }) => !matches.has(seen))
  ) {
    count = left.length;
    settle(left, hostsOf).forEach(([{ seen, candidates }, dependency]) => tie(seen, dependency, candidates));
  }
  for (const each of open.filter(({ seen }) => !matches.has(seen)))
    matches.set(each.seen, { candidates: dependenciesOf(stillPossible(each, hostsOf)) });
  return matches;
}

type HostsOf = ReadonlyMap<string, ReadonlySet<string>>;

/** The groups that can be settled with what is known so far, by the strongest reasoning that settles any. */
function settle(open: Open[], hostsOf: HostsOf): [Open, string][] {
  const left = open.map((each) => ({ ...each, candidates: stillPossible(each, hostsOf) }));
  const claims = left.flatMap((each) => {
    const [only] = each.candidates;
    return only && dependenciesOf(each.candidates).length === 1 ? [{ each, only }] : [];
  });
  const uncontested = (among: typeof claims): [Open, string][] =>
    [
      ...groupBy(
        among.filter(({ each, only }) => isBorneOut(each, only.dependency)),
        ({ only }) => only.dependency,
      ),
    ].flatMap(([dependency, own]) => {
      const isOneHost = new Set(own.map(({ each }) => each.host)).size === 1;
      return own.flatMap(({ each, only }): [Open, string][] =>
        isOneHost || only.evidence === SOURCE || only.call.dependency.hostVaries ? [[each, dependency]] : [],
      );
    });
  const byPath = uncontested(claims.filter(({ only }) => only.evidence >= PATH));
  if (byPath.length > 0) return byPath;

  const tiedTo = new Map<string, string[]>();
  hostsOf.forEach((hosts, dependency) =>
    hosts.forEach((host) => getOrCreate(tiedTo, host, () => []).push(dependency)),
  );
  const byHost = left.flatMap((each): [Open, string][] => {
    const possible = dependenciesOf(each.candidates);
    const isTold = each.candidates.some(({ evidence }) => evidence >= PATH);
    const [only, rival] = (tiedTo.get(each.host) ?? []).filter((name) => !isTold || possible.includes(name));
    return only !== undefined && rival === undefined ? [[each, only]] : [];
  });
  if (byHost.length > 0) return byHost;

  // With no path to go by, every route that called the host must reach the dependency. An SDK has hosts of its own.
  const groupsOf = groupBy(left, ({ host }) => host);
  const settled = left.flatMap((each) => {
    const routed = groupsOf.get(each.host)?.filter(({ seen }) => seen.entry) ?? [];
    const common = each.candidates.filter(({ dependency }) =>
      routed.every(({ candidates }) => candidates.some((other) => other.dependency === dependency)),
    );
    const [only] = common;
    // The host may as well be that of a call which the traces seem to lack, since a proxy can rewrite a path.
    const hasRival = each.contradicted.some(
      (name) =>
        name !== only?.dependency &&
        !hostsOf.has(name) &&
        routed.every(({ contradicted }) => contradicted.includes(name)),
    );
    return only &&
      !hasRival &&
      dependenciesOf(common).length === 1 &&
      only.call.dependency.namedBy !== 'service'
      ? [{ each, only }]
      : [];
  });
  return uncontested(settled);
}

/** The paths that callers pass are only a sample, so one that fits none is doubted and not ruled out. */
function isBorneOut({ seen, candidates }: Open, dependency: string): boolean {
  return candidates
    .filter((each) => each.dependency === dependency)
    .some(
      ({ passed, evidence }) =>
        evidence === SOURCE ||
        passed.length === 0 ||
        passed.some((pattern) => !contradicts(pattern, seen.label)),
    );
}

function contradicts(pattern: Pattern, { path }: Label): boolean {
  return path !== undefined && isTelling(pattern) && !fitsEnd(pattern, segmentsOfShape(path));
}

function hasMethod({ call: { request } }: Pick<CodeCall, 'call'>, { method }: Label): boolean {
  return !method || !request.method || method === request.method;
}

/** A dependency with one address, which is known to be another host, is no candidate. */
function stillPossible({ host, candidates }: Open, hostsOf: HostsOf): Candidate[] {
  return candidates.filter(
    ({ call, dependency, evidence }) =>
      evidence === SOURCE || call.dependency.hostVaries || (hostsOf.get(dependency)?.has(host) ?? true),
  );
}

function evidenceFor(
  workspace: Workspace,
  { call, pattern, entries }: CodeCall,
  { label, entry }: SeenCalls,
): number {
  const { source, madeBy, path } = label;
  if (madeBy !== undefined) return madeBy === spanKey(call.expression) ? SOURCE : NOTHING;
  if (
    source &&
    `/${source.file.replaceAll('\\', '/')}`.endsWith(`/${relativePath(workspace.root, call.at.file)}`)
  ) {
    const lineAt = (offset: number): number => workspace.position(call.at.file, offset).line;
    if (lineAt(call.expression.start) <= source.line && source.line <= lineAt(call.expression.end))
      return SOURCE;
  }
  if (!hasMethod({ call }, label) || contradicts(pattern, label)) return NOTHING;
  const hasPath = path !== undefined && pattern.some(isWord);
  if (entry && entries.has(entry.name)) return hasPath ? ROUTE_AND_PATH : ROUTE;
  const mayBeReached = !entry || entries.size === 0 || call.pathsCutAt !== undefined;
  return hasPath && mayBeReached ? PATH : METHOD;
}

/** Of `/charges/*` and `/charges/search`, the one with more words. A wrapper yields to its callers. */
function endpointAmong(candidates: Candidate[], folder: string): string | undefined {
  const weightOf = ({ pattern, call }: Candidate): number =>
    2 * pattern.filter(isWord).length + Number(!call.leftToCallers.timeout);
  const most = Math.max(...candidates.map(weightOf));
  const names = candidates
    .filter((each) => weightOf(each) === most)
    .map(({ call }) => endpointName(call, folder));
  return new Set(names).size === 1 ? names[0] : undefined;
}

function dependenciesOf(candidates: Candidate[]): string[] {
  return [...new Set(candidates.map(({ dependency }) => dependency))].sort();
}
