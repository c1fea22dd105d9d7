import type { EntryPoint } from '../../analysis/inventory';
import type { Label } from '../summing/observations';
import type { CodeRoute } from './code-services';
import { bySpecificity, fits, isCatchAll, isWord, segmentsOfShape, withoutPrefixes } from './path-shapes';

const ANY_METHOD = ['ALL', 'ANY', '*', undefined];

/** The entry point that served a request: by its route, or else as a router would choose by method and path. */
export function entryServing(
  { kind, method, route, path }: Pick<Label, 'kind' | 'method' | 'route' | 'path'>,
  all: CodeRoute[],
): EntryPoint | undefined {
  if (kind === 'job')
    return all.find(({ entry, pattern }) => entry.kind === 'job' && pattern.join('/') === route)?.entry;
  const routes = all
    .filter(({ entry }) => entry.kind !== 'job' && [method, ...ANY_METHOD].includes(entry.method))
    .sort((first, second) => Number(second.entry.method === method) - Number(first.entry.method === method));
  const stated = route === undefined ? [] : segmentsOfShape(route);
  const asked = path === undefined ? undefined : segmentsOfShape(path);

  // A stated route may lack the prefix of its router, so the path must bear it out.
  for (const segments of route === undefined ? [] : withoutPrefixes(stated)) {
    const same = routes.find(({ pattern }) => pattern.join('/') === segments.join('/'));
    if (same && (!asked || withoutPrefixes(asked).some((each) => fits(same.pattern, each))))
      return same.entry;
  }
  const endsAsStated = ({ pattern }: CodeRoute): boolean =>
    isCatchAll(stated) || pattern.slice(-stated.length).join('/') === route;
  for (const segments of asked ? withoutPrefixes(asked) : []) {
    const [best] = routes
      .filter((each) => endsAsStated(each) && fits(each.pattern, segments))
      .filter(({ pattern }) => segments === asked || pattern.some(isWord))
      .sort((first, second) => bySpecificity(first.pattern, second.pattern));
    if (best) return best.entry;
  }
  // The code computes the start of this route, as in `{prefix}/orders`.
  const [only, rival] = routes.filter(
    ({ entry, pattern }) =>
      /^\/?\{/.test(entry.path ?? '') &&
      pattern.some(isWord) &&
      asked &&
      fits([':*', ...pattern.slice(1)], asked),
  );
  return rival && rival.entry.name !== only?.entry.name ? undefined : only?.entry;
}
