import type ts from 'typescript';
import { append } from '../../collections';
import { calleeName, callOf, isFunction } from '../../syntax/nodes';
import { accessesInProject } from '../graph/references';
import { calleesOf, resolve } from '../graph/resolve';
import { optionOf } from '../guards/settings';
import type { Project } from '../project';
import { query } from '../query';
import { reachableFrom } from '../search';
import { argumentOf, evaluate } from '../values/evaluate';
import { invocationOf } from '../values/frames';
import { madeBy, ofKind, prefixesOf, stringsIn, type External, type Invocation } from '../values/value';
import { joinRoute } from './entry-point';
import { routeText } from './route-text';

/** The path that goes before a route's own, given the router's method that declares it. */
export function prefixOf(callee: External): string {
  const steps = prefixesOf(callee);
  // As in `register(plugin, { prefix })` and `group('/v1', (app) => …)`, where a callback is given the router.
  const scopes = steps.flatMap(({ step, parent }) => (step?.kind === 'callback' && madeBy(parent)) || []);
  const scoped = scopes.map((scope) =>
    calleeName(scope.node) === 'group' ? pathIn(scope) : stringsIn(optionOf(scope, 1, 'prefix'))[0],
  );
  return joinRoute(mountPathOf(steps.map(madeBy).find(Boolean)), ...scoped);
}

function pathIn(mount: Invocation): string | undefined {
  const [first] = mount.args;
  const isPath = resolve(argumentOf(mount, 0)).some(({ kind }) => kind === 'constant' || kind === 'text');
  return first && isPath ? routeText(first, mount.frame) : undefined;
}

/** The path under which a router is mounted, by its own option or by `parent.use('/path', router)`. */
function mountPathOf(router: Invocation | undefined): string | undefined {
  if (!router) return undefined;
  const mountOf = ({ node, frame }: Invocation): Invocation | undefined =>
    mountsIn(frame.project).get(node)?.[0];
  const parentsOf = (each: Invocation): Invocation[] => {
    const mount = mountOf(each);
    const parent =
      mount && ofKind(calleesOf(mount), 'external').flatMap(prefixesOf).map(madeBy).find(Boolean);
    return parent ? [parent] : [];
  };
  return [...reachableFrom([router], parentsOf)].reduceRight<string | undefined>((outer, each) => {
    const mount = mountOf(each);
    return joinRoute(outer, mount && pathIn(mount), stringsIn(optionOf(each, 0, 'prefix'))[0]);
  }, undefined);
}

const mountsIn = query((project: Project): Map<ts.Node, Invocation[]> => {
  const mounts = new Map<ts.Node, Invocation[]>();
  for (const name of ['use', 'route']) {
    for (const access of accessesInProject(project, name, new RegExp(`\\.${name}\\(\\s*['"\`]/`))) {
      const node = callOf(access.node);
      const router = node?.arguments?.at(-1);
      if (!node || !router || isFunction(router)) continue;
      const made = ofKind(evaluate(router, access.frame), 'external')
        .flatMap(prefixesOf)
        .map(madeBy)
        .find(Boolean);
      if (made) append(mounts, made.node, invocationOf({ node, frame: access.frame }));
    }
  }
  return mounts;
});
