import { counted } from '../rules/wording';
import { blindModulesIn, type BlindModule } from '../summary/blind-modules';
import {
  HOW_TO_MATCH,
  lineToAdd,
  unmatchedHostLines,
  unmatchedHostsIn,
  whyUnmatched,
} from '../summary/measured-facts';
import { unknownsIn, type Unknowns } from '../summary/unknowns';
import { jsonPlace } from './positions';
import type { ReviewedFile } from './review-targets';
import { shownPlace } from './targets';
import { colour, plain } from './terminal';

const MAX_NAMED_MODULES = 10;
const MAX_SHOWN_SITES = 3;

function blindModulesOf(files: ReviewedFile[]): BlindModule<ReviewedFile>[] {
  return blindModulesIn(files, ({ inventory }) => inventory?.blindSpots ?? []);
}

export function blindSpotsAsJson(files: ReviewedFile[]): object[] {
  const modules = blindModulesOf(files).map(({ first, source, client, sites }) => ({
    ...client,
    reason: first.reason,
    limit: first.limit,
    networkClient: first.networkClient,
    ...jsonPlace(source.workspace, first.at),
    sites: sites.map((site) => jsonPlace(site.source.workspace, site.at)),
  }));
  const hosts = unmatchedHostsIn(files).map(({ workspace, storedIn: file, unmatched }) => {
    const { host, routes, candidates, ...measured } = unmatched;
    const start = Math.max(0, workspace.text(file)?.indexOf(`${JSON.stringify(host)}:`) ?? 0);
    return {
      module: host,
      calls: [],
      host,
      reason: whyUnmatched(unmatched),
      ...jsonPlace(workspace, { file, start, end: start }),
      sites: [],
      entryPoints: routes,
      candidates: candidates?.map((dependency) => ({ dependency, lineToAdd: lineToAdd(dependency, host) })),
      measured,
    };
  });
  return [...modules, ...hosts];
}

/** For `check`, which leaves limits to its notes. */
export function blindSpotLine(files: ReviewedFile[]): string[] {
  const modules = blindModulesOf(files).flatMap(({ first }) => (first.limit ? [] : first.module));
  const hosts = [...new Set(unmatchedHostsIn(files).map(({ unmatched }) => unmatched.host))];
  const line = (names: string[], start: string, end: string): string[] =>
    names.length > 0 ? [`${start}: ${plain(shortened(names, MAX_NAMED_MODULES))}. ${end}`, ''] : [];
  return [
    ...line(modules, 'Not followed, and may reach the network', '"seawall calls" shows how to cover them.'),
    ...line(hosts, 'Seen to be called, and not matched to the code', '"seawall calls" shows from where.'),
  ];
}

/** For `calls`. */
export function blindSpotsAsText(files: ReviewedFile[]): string[] {
  const modules = blindModulesOf(files).filter(({ first }) => !first.limit);
  const lines = modules.flatMap(({ first, client, sites }) => {
    const places = sites.map(({ source, at }) => shownPlace(source.workspace, at));
    return [
      plain(
        `  // ${counted(sites.length, 'call')}, at ${shortened(places, MAX_SHOWN_SITES)}: ${first.reason}`,
      ),
      `  ${plain(JSON.stringify(client))},`,
    ];
  });
  const cuts = files.flatMap(({ workspace, inventory }) =>
    (inventory?.blindSpots ?? []).flatMap(({ limit, at, reason }) =>
      limit ? plain(`  ${shownPlace(workspace, at)}: ${reason}`) : [],
    ),
  );
  const hosts = unmatchedHostsIn(files).map(({ unmatched }) => unmatched);
  const advice = hosts.some(({ candidates }) => candidates) ? ` ${HOW_TO_MATCH}` : '';
  return [
    ...section(
      'Blind spots. To review one, add its line to "clients" in seawall.json and name its timeout option.\n' +
        'If it never calls out, add its module to "localModules":',
      lines,
    ),
    ...section(
      `Blind spots: hosts that were seen to be called, and are not matched to the code.${advice}`,
      hosts.flatMap(unmatchedHostLines).map(plain),
    ),
    ...section('Not fully reviewed:', cuts),
  ];
}

export function unknownsOf(files: ReviewedFile[]): Unknowns {
  return unknownsIn(files.flatMap(({ inventory }) => inventory ?? []));
}

/** Nothing where the review could tell everything. */
export function unknownsLine(files: ReviewedFile[]): string[] {
  const { calls, unknownCalls, callsWithoutEntryPoint, blindSpotCalls } = unknownsOf(files);
  const have = (count: number, what: string): string[] =>
    count > 0 ? [`${count} ${count === 1 ? 'has' : 'have'} ${what}`] : [];
  const gaps = [
    ...have(unknownCalls, 'an unknown timeout'),
    ...have(callsWithoutEntryPoint, 'no known entry point'),
  ];
  const sentences = [
    gaps.length > 0 && `Of ${counted(calls, 'call')}, ${gaps.join(' and ')}.`,
    blindSpotCalls > 0 && `Blind spots hold ${counted(blindSpotCalls, calls > 0 ? 'more call' : 'call')}.`,
  ].filter(Boolean);
  return sentences.length > 0 ? [sentences.join(' ')] : [];
}

function section(heading: string, lines: string[]): string[] {
  return lines.length > 0 ? [colour.bold(heading), ...lines, ''] : [];
}

function shortened(items: string[], most: number): string {
  const rest = items.length - most;
  return items.slice(0, most).join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}
