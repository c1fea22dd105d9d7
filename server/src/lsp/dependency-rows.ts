import { posix } from 'node:path';
import type { OutboundCall } from '../analysis/inventory';
import type { StoreClient } from '../analysis/store-client';
import { groupBy } from '../collections';
import { ranked, risksOf } from '../risks/rank';
import type { Risk } from '../risks/risk';
import { calleeOf, coverageOf, dependenciesByNeed } from '../summary/coverage';
import { factsAboutStore, storeCoverageOf, storesByNeed, storeSummaryOf } from '../summary/store-facts';
import type {
  CallOverview,
  ClientOverview,
  DependencyOverview,
  RiskOverview,
  StoreOverview,
} from './protocol';
import type { Session } from './session';
import { namesApart } from './site-names';

type Site = OutboundCall | StoreClient;

interface Standing {
  risk: Risk;
  score: number;
  order: number;
}

/** The side bar's rows, in the order of `seawall risks`. Those with no risk follow. */
export function dependencyRowsOf(session: Session, files: string[]): (DependencyOverview | StoreOverview)[] {
  const projects = [...groupBy(files, (file) => session.reviewerOf(file))];
  const standings = standingsIn(ranked(projects.flatMap(([reviewer, own]) => risksOf(reviewer, own))));
  const inventories = projects.flatMap(([reviewer, own]) =>
    own.flatMap((file) => reviewer.review(file).inventory ?? []),
  );
  const worstFirst = (first: Site | undefined, second: Site | undefined): number => {
    const [one, other] = [first, second].map((site) => site && standings.get(site));
    return (other?.score ?? -1) - (one?.score ?? -1) || (one?.order ?? 0) - (other?.order ?? 0);
  };
  const riskAt = (site: Site | undefined): RiskOverview | undefined => {
    const risk = site && standings.get(site)?.risk;
    return risk && { rank: risk.rank, summary: risk.summary, reasons: risk.reasons };
  };

  const services = dependenciesByNeed(
    inventories.flatMap(({ calls }) => calls),
    (call) => call,
  ).map(({ name, calls }) => {
    const [worst] = calls.sort(worstFirst);
    return { worst, row: { name, risk: riskAt(worst), calls: callRowsOf(session, calls) } };
  });
  const stores = storesByNeed(
    inventories.flatMap((each) => each.stores),
    (client) => client,
  ).map(({ name, kind, clients }) => {
    const [worst] = clients.sort(worstFirst);
    return {
      worst,
      row: { name, kind, risk: riskAt(worst), clients: clients.map((each) => clientRowOf(session, each)) },
    };
  });
  return [...services, ...stores]
    .sort((first, second) => worstFirst(first.worst, second.worst))
    .map(({ row }) => row);
}

/** A dependency that only shares the client of a worse one stands where its own harm puts it. */
function standingsIn(risks: Risk[]): Map<Site, Standing> {
  const standings = new Map<Site, Standing>();
  for (const risk of risks) {
    for (const site of risk.client ? [risk.client] : risk.calls) {
      const { name } = site.dependency;
      const score = name === risk.dependency ? risk.score : (risk.scores.get(name) ?? 0);
      standings.set(site, { risk, score, order: standings.size });
    }
  }
  return standings;
}

function callRowsOf(session: Session, calls: OutboundCall[]): CallOverview[] {
  const labels = namesApart(calls, ({ at }) => session.rangeOf(at).start.line + 1);
  return calls.map((call, index) => ({
    ...session.locationOf(call.at),
    callee: calleeOf(call, session.reviewerOf(call.at.file).workspace),
    label: labels[index] ?? '',
    coverage: coverageOf(call),
  }));
}

function clientRowOf(session: Session, client: StoreClient): ClientOverview {
  const location = session.locationOf(client.at);
  return {
    ...location,
    callee: calleeOf(client, session.reviewerOf(client.at.file).workspace),
    label: `${posix.basename(client.at.file)}:${location.range.start.line + 1}`,
    bounded: storeCoverageOf(client),
    summary: storeSummaryOf(client),
    facts: factsAboutStore(client).map(({ label, text }) => `${label}: ${text}`),
  };
}
