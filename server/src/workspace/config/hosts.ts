import picomatch from 'picomatch';
import type { Config } from './schema';

type Dependencies = Config['dependencies'];

interface HostEntry {
  dependency: string;
  written: string;
  /** Nothing for an entry that can match no call. */
  matches?: picomatch.Matcher;
  problem?: string;
}

/** Calls are named without these. */
const DEFAULT_PORTS = [80, 443];
const PORT = /:\d+$/;
const SCHEME_AND_USER = /^(([a-z*][a-z\d+.*-]*:)?\/\/)?([^/]*@)?/;

const parsed = new WeakMap<Dependencies, HostEntry[]>();

/** Whether one of a dependency's `hosts` covers the host of a call. */
export function listsHost(dependencies: Dependencies, dependency: string, host: string): boolean {
  const spellings = PORT.test(host)
    ? [host, host.replace(PORT, '')]
    : [host, ...DEFAULT_PORTS.map((port) => `${host}:${port}`)];
  return entriesOf(dependencies).some(
    (entry) => entry.dependency === dependency && spellings.some((each) => entry.matches?.(each)),
  );
}

/** They are notes and not mistakes, since the rest of the file is sound without these entries. */
export function unusableHostsIn(dependencies: Dependencies): string[] {
  return entriesOf(dependencies).flatMap(({ written, problem }) =>
    problem ? `has ${JSON.stringify(written)} among "hosts", which matches no call: ${problem}` : [],
  );
}

function entriesOf(dependencies: Dependencies): HostEntry[] {
  const entries = parsed.get(dependencies) ?? parse(dependencies);
  parsed.set(dependencies, entries);
  return entries;
}

/** People paste whole URLs, of which only the host and the port count. */
function parse(dependencies: Dependencies): HostEntry[] {
  const all = Object.entries(dependencies).flatMap(([dependency, { hosts = [] }]) =>
    hosts.map((written) => {
      const [host = '', ...steps] = written.trim().toLowerCase().replace(SCHEME_AND_USER, '').split('/');
      return { dependency, written, host, hasPath: steps.some((step) => /[^*]/.test(step)) };
    }),
  );
  return all.map(({ dependency, written, host, hasPath }) => {
    if (!/^[^\s;]+$/.test(host) || host.replaceAll(/\{.*\}/g, '').includes(','))
      return { dependency, written, problem: 'write one host in each entry, such as "pay.example.com"' };
    const rival = hasPath && all.find((other) => other.host === host && other.dependency !== dependency);
    if (!rival) return { dependency, written, matches: picomatch(host) };
    const problem = `${JSON.stringify(rival.dependency)} has the same host, and paths do not tell calls apart`;
    return { dependency, written, problem };
  });
}
