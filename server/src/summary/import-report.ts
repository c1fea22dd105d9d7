import { limitPhrase } from '../limits';
import type { Figures, ServiceResult } from '../measurements/figures';
import type { Imported } from '../measurements/import-traces';
import { OTHER_HOSTS } from '../measurements/summing/observations';
import type { Sampling } from '../measurements/summing/traffic';
import { counted, duration, listed } from '../rules/wording';
import {
  describeMeasured,
  describeRate,
  HOW_TO_MATCH,
  type UnmatchedHost,
  unmatchedHostLines,
} from './measured-facts';

const BASES = { given: 'as given', stated: 'as the spans state', estimated: 'as the trace ids show' };

/** What an import found, for the terminal and the editor's log. Names in it come from the traces. */
export function importReport(imported: Imported): string[] {
  const { spans, duplicates, unusable, seconds, otherServices, results } = imported;
  const leftOut = [
    duplicates > 0 && counted(duplicates, 'duplicate'),
    unusable > 0 && `${counted(unusable, 'span')} with no ids or times`,
    otherServices.length > 0 && `the spans of ${otherServices.join(', ')}, which the code here does not fit`,
  ].filter(Boolean);
  return [
    seconds === undefined
      ? `Read ${counted(spans, 'span')}, over too short a time to give rates.`
      : `Read ${counted(spans, 'span')}, over ${duration(seconds * 1000)}.`,
    ...(leftOut.length > 0 ? [`Left out: ${leftOut.join('; ')}.`] : []),
    ...(imported.isPastLabelLimit ? [`Spans past ${limitPhrase('spanKinds')} are not matched.`] : []),
    ...results.flatMap(serviceReport),
  ];
}

export function importTotals({ results }: Figures): string {
  const total = (part: 'routes' | 'dependencies'): number =>
    results.reduce((sum, { figures }) => sum + Object.keys(figures[part]).length, 0);
  return `${counted(total('routes'), 'route')} and ${counted(total('dependencies'), 'dependency', 'dependencies')}`;
}

function serviceReport(result: ServiceResult): string[] {
  const { service, names, figures, samplings } = result;
  return [
    '',
    `${service.name}${names.join() === service.name ? '' : ` (${names.join(', ')} in the traces)`}: ${describeSampling(samplings)}`,
    ...figuresReport(result),
    ...section(
      'Blind spots: hosts that only the traces show',
      unmatchedOf(result)
        .filter(({ candidates }) => !candidates)
        .flatMap(unmatchedHostLines),
    ),
    ...(OTHER_HOSTS in figures.unmatchedHosts
      ? [`  ${OTHER_HOSTS} are those past ${limitPhrase('unmatchedHosts')}.`]
      : []),
  ];
}

/** What an import and a recording both say of a service. */
export function figuresReport(result: ServiceResult): string[] {
  const { figures, hosts, unmatchedRequests } = result;
  const routes = Object.entries(figures.routes).map(([name, { requests, perSecond, ownWork }]) => {
    const facts = [
      perSecond !== undefined && describeRate(perSecond),
      ownWork && `own work p50 ${duration(ownWork.p50Ms)}, p99 ${duration(ownWork.p99Ms)}`,
      `from ${counted(requests, 'request')}`,
    ];
    return `  ${name}: ${facts.filter(Boolean).join(', ')}`;
  });
  if (unmatchedRequests > 0)
    routes.push(`  No route in the code fits ${counted(unmatchedRequests, 'request')}.`);
  const dependencies = Object.entries(figures.dependencies).flatMap(([name, measured]) => {
    const others = [...(hosts.get(name) ?? [])].filter((host) => host !== name).sort();
    const at = others.length > 0 ? `, at ${listed(others.map((host) => ({ name: host })))}` : '';
    return [
      `  ${name}${at}: ${describeMeasured(measured)}`,
      ...Object.entries(figures.endpoints[name] ?? {}).map(
        ([path, own]) => `    ${path}: ${describeMeasured(own)}`,
      ),
    ];
  });
  return [
    ...section('Routes', routes),
    ...section('Dependencies, with the latency of their successes', dependencies),
    ...section(
      `Ambiguous, and so not used. ${HOW_TO_MATCH}`,
      unmatchedOf(result)
        .filter(({ candidates }) => candidates)
        .flatMap(unmatchedHostLines),
    ),
  ];
}

function unmatchedOf({ figures }: ServiceResult): UnmatchedHost[] {
  return Object.entries(figures.unmatchedHosts).map(([host, each]) => ({ ...each, host }));
}

function section(heading: string, lines: string[]): string[] {
  return lines.length > 0 ? [heading, ...lines] : [];
}

function describeSampling(samplings: Sampling[]): string {
  const known = samplings.flatMap(({ rate, basis }) =>
    basis === 'unknown' ? [] : { name: `${Number((rate * 100).toPrecision(3))}% ${BASES[basis]}` },
  );
  return known.length > 0
    ? `rates are scaled for sampling at ${listed(known)}.`
    : 'no sign of sampling. If the traces are sampled, give --sample-rate.';
}
