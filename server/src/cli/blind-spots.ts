import { counted } from '../rules/wording';
import { blindModulesIn, type BlindModule } from '../summary/blind-modules';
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
  return blindModulesOf(files).map(({ first, source, client, sites }) => ({
    ...client,
    reason: first.reason,
    limit: first.limit,
    networkClient: first.networkClient,
    ...jsonPlace(source.workspace, first.at),
    sites: sites.map((site) => jsonPlace(site.source.workspace, site.at)),
  }));
}

/** For `check`, which leaves limits to its notes. */
export function blindSpotLine(files: ReviewedFile[]): string[] {
  const modules = blindModulesOf(files).flatMap(({ first }) => (first.limit ? [] : first.module));
  if (modules.length === 0) return [];
  const names = plain(shortened(modules, MAX_NAMED_MODULES));
  return [`Not followed, and may reach the network: ${names}. "seawall calls" shows how to cover them.`, ''];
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
  return [
    ...section(
      'Blind spots. To review one, add its line to "clients" in seawall.json and name its timeout option.\n' +
        'If it never calls out, add its module to "localModules":',
      lines,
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
