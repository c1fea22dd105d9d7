import type { EntryPoint } from '../inventory';

const HEALTH_PATH = /(^|[/}])_*(health(z|check|-check)?|ready(z|ness)?|readiness|live(z|ness)?|ping)(\/|$)/i;
const HTTP_METHOD = /^(GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS|ALL)$/;

export function httpMethodOf(word: string | undefined): string | undefined {
  const method = word?.toUpperCase().replace(/^DEL$/, 'DELETE');
  return method !== undefined && HTTP_METHOD.test(method) ? method : undefined;
}

export function joinRoute(...parts: (string | undefined)[]): string {
  return `/${parts.flatMap((part) => part?.split('/').filter(Boolean) ?? []).join('/')}`;
}

/** Names an entry point by its route or, failing that, by `label`. */
export function entryPoint(facts: Omit<EntryPoint, 'name'>, label: string): EntryPoint {
  const { kind, method, path } = facts;
  if (kind === 'start-up') return { ...facts, name: kind };
  // A command's usage line goes on with its arguments, as in `publish <url>`.
  if (kind === 'command')
    return { ...facts, name: `${kind} ${label.replaceAll(/\s+(<[^>]*>|\[[^\]]*\])/g, '')}` };
  if (kind === 'job' || kind === 'schedule') return { ...facts, name: `${kind} ${label}` };
  const name = path === undefined ? label : [method, path].filter(Boolean).join(' ');
  return {
    ...facts,
    name,
    kind: kind === 'route' && HEALTH_PATH.test(path ?? label) ? 'health-probe' : kind,
  };
}
