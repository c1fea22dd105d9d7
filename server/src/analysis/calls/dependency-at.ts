import { uniqueBy } from '../../collections';
import { asConfigured, dependenciesOf } from '../clients/dependency';
import { servesSeveralInstances, withInjectedClients } from '../clients/injected-clients';
import type { LibraryCall } from '../clients/library-call';
import { namedByOwner, placeOf } from '../clients/owner-name';
import { ValueReader } from '../graph/value-reader';
import type { Dependency } from '../inventory';
import { commentsIn } from '../read-comments';
import type { Invocation } from '../values/value';

/** The dependency of a library call, under the name that a comment or seawall.json gives it at `site`. */
export function dependencyAt(site: Invocation, calls: [LibraryCall, ...LibraryCall[]]): Dependency {
  const { node, frame } = site;
  const source = node.getSourceFile();
  const { config } = frame.project.workspace.configFor(source.fileName);
  const comments = commentsIn(source).settings.filter(
    ({ covers }) => covers.start <= node.getStart() && node.end <= covers.end,
  );
  const name = comments.findLast(({ dependency }) => dependency)?.dependency;
  const candidates: Dependency[] = name
    ? [{ name, namedBy: 'comment', hostVaries: false }]
    : dependenciesOf(calls, new ValueReader('all-callers'));
  const configured = uniqueBy(
    candidates.map((each) => asConfigured(each, config)),
    (each) => each.name,
  );
  const standing = standingFor(configured, site, calls);
  const found = standing.expression === undefined ? standing : asConfigured(standing, config);
  return {
    ...found,
    hostVaries: standing.hostVaries || configured.length > 1,
    p50Ms: comments.findLast(({ p50Ms }) => p50Ms)?.p50Ms ?? found.p50Ms,
    p99Ms: comments.findLast(({ p99Ms }) => p99Ms)?.p99Ms ?? found.p99Ms,
  };
}

/** Such as live and sandbox, or two regions. Of more hosts than this, the first would be a misleading name for all. */
const MOST_VARIANTS = 3;
const FOR_TRIALS = /sandbox|staging|(^|[._-])(test|dev|uat|demo|preview)($|[._-])|localhost|127\.0\.0\.1/i;

function standingFor(
  candidates: Dependency[],
  site: Invocation,
  calls: [LibraryCall, ...LibraryCall[]],
): Dependency {
  const [first] = calls;
  const [found = first, rival] = withInjectedClients(first);
  const named = candidates.filter(({ namedBy }) => namedBy !== 'code');
  const live = named.filter(({ name }) => !FOR_TRIALS.test(name));
  const isShared = candidates.length > 1 && servesSeveralInstances(calls);
  const isOneService = !isShared && named.length <= MOST_VARIANTS && new Set(live.map(siteOf)).size <= 1;
  const declared = isShared ? undefined : named.find(({ namedBy }) => namedBy === 'configuration');
  const chosen = isOneService ? (live[0] ?? named[0]) : declared;
  if (chosen) return chosen;

  // The clients that a declared type may stand for have owners of their own.
  const owned = rival ? first : found;
  if (named.length === 0) {
    const unnamed = candidates[0] ?? { name: 'unknown', namedBy: 'code', hostVaries: true };
    return namedByOwner(unnamed, site, owned, candidates.length > 1);
  }
  const several: Dependency = {
    name: `the hosts of ${placeOf(first.call)}`,
    namedBy: 'code',
    hostVaries: true,
    hosts: named.map(({ name }) => name).sort(),
  };
  return isShared ? namedByOwner(several, site, owned, true) : several;
}

/** `example.com` for `api.eu.example.com:8443`. */
function siteOf({ name, namedBy }: Dependency): string {
  return namedBy === 'host' ? name.replace(/:\d+$/, '').split('.').slice(-2).join('.') : name;
}
