import { CLIENT, STORE, UNKNOWN_MODULE } from '../../facts/reach';
import { mayCallPackage } from '../../syntax/waiting';
import { blindSpotsAmong } from './blind-spots';
import { outboundCallsAmong } from '../calls/calls-in-file';
import { leaksIn, mayTakeConnection } from '../connections/leaks';
import { breakersAmong, bulkheadsAmong } from '../constructs/breakers';
import { fallbacksAmong } from '../constructs/fallbacks';
import { fanOutsAmong } from '../constructs/fan-outs';
import { policiesMadeBy } from '../constructs/made-policies';
import { clientRetriesAmong } from '../constructs/client-retries';
import { retriesAmong } from '../constructs/retries';
import { blindSpotAt } from '../cuts';
import type { FileInventory } from '../inventory';
import type { Project } from '../project';
import { commentsIn } from '../read-comments';
import { mayCreateStore } from '../stores/creations';
import { storesIn } from '../stores/stores-in-file';
import { withTransactionPools } from '../stores/transaction-pools';
import { holdsPolicyFactory } from '../values/declared-externals';
import { callsInMarkedCode, callsWithMarkedCallee } from '../graph/marked-calls';

/** Nothing for a file that cannot be parsed. One in which no code may reach a client is not parsed at all. */
export function inventoryOf(project: Project, file: string): FileInventory | undefined {
  const reach = project.reachOf(file);
  const mayCall = !reach || reach.statements.some((marks) => marks & ~STORE);
  if (!mayCall && !mayCreateStore(project, file, reach) && !mayTakeConnection(project, file))
    return emptyInventory(file);
  const source = project.workspace.syntax(file);
  if (!source) return undefined;
  // The policy module that a fix writes is taken at its word, like a library.
  if (holdsPolicyFactory(source)) return { ...emptyInventory(file), comments: commentsIn(source) };
  const marked = callsInMarkedCode(source, reach);
  const declaresClients = project.workspace.configFor(file).config.clients.length > 0;
  const evaluated = callsWithMarkedCallee(
    source,
    reach,
    CLIENT,
    declaresClients ? mayCallPackage : undefined,
  );
  const { calls, cutShort } = outboundCallsAmong(project, evaluated);
  const isUnserved = calls.length > 0 && calls.every(({ paths }) => paths.every(({ entry }) => !entry));
  if (isUnserved && isBrowserHelper(project, file)) return emptyInventory(file);
  const { result, cuts } = project.memo.contain(() => {
    const policies = policiesMadeBy(project, evaluated);
    const resent = calls.filter(({ attempts, request }) => attempts.count > 1 && request.method === 'POST');
    const ends = new Set(resent.map(({ expression }) => expression.end));
    const posts = evaluated.filter(({ end }) => ends.has(end));
    return {
      calls: calls.map((call) => withTransactionPools(project, call)),
      breakers: breakersAmong(policies),
      bulkheads: bulkheadsAmong(policies),
      fanOuts: fanOutsAmong(project, marked),
      retries: [...retriesAmong(project, marked, policies), ...clientRetriesAmong(project, posts)],
      fallbacks: fallbacksAmong(project, marked, policies),
      leaks: leaksIn(project, source),
      stores: storesIn(project, source, reach),
      blindSpots: blindSpotsAmong(
        project,
        callsWithMarkedCallee(source, reach, UNKNOWN_MODULE, mayCallPackage),
        callsInMarkedCode(source, reach, UNKNOWN_MODULE),
      ),
    };
  });
  const elsewhere = cuts
    .filter((limit) => !cutShort.some((spot) => spot.limit === limit))
    .map((limit) => blindSpotAt({ file, start: 0, end: 0 }, limit));
  const blindSpots = [...result.blindSpots, ...cutShort, ...elsewhere];
  return { file, ...result, blindSpots, comments: commentsIn(source) };
}

function isBrowserHelper(project: Project, file: string): boolean {
  const isWanted = project.workspace.configFor(file).config.alsoReview.includes('browser');
  return !isWanted && project.read('browserOnly', file);
}

export function emptyInventory(file: string): FileInventory {
  return {
    file,
    calls: [],
    breakers: [],
    bulkheads: [],
    fanOuts: [],
    retries: [],
    fallbacks: [],
    leaks: [],
    stores: [],
    blindSpots: [],
    comments: { ignores: [], settings: [], problems: [] },
  };
}
