import ts from 'typescript';
import type { Registration } from '../../catalog/framework-entry';
import { frameworkById, frameworksOf, matches } from '../../catalog/lookup';
import { accessesInProject } from '../graph/references';
import { calleesOf, resolve } from '../graph/resolve';
import { optionOf } from '../guards/settings';
import type { EntryPoint } from '../inventory';
import type { Project } from '../project';
import { calleeName, callOf, isFunction, keyOf, nameOf, spanOf, withWrappers } from '../../syntax/nodes';
import { append } from '../../collections';
import { query } from '../query';
import { reachableFrom } from '../search';
import { argumentOf, evaluate } from '../values/evaluate';
import { invocationOf } from '../values/frames';
import {
  madeBy,
  numberIn,
  ofKind,
  stringsIn,
  prefixesOf,
  type External,
  type Invocation,
} from '../values/value';
import { entryPoint, httpMethodOf, joinRoute } from './entry-point';
import { periodOf } from './period';
import { valuesAt } from './places';

/** The entry point that a call such as `app.get('/seats', handler)` declares. */
export const registeredBy = query((call: Invocation): EntryPoint | undefined => {
  for (const callee of ofKind(calleesOf(call), 'external')) {
    for (const { id, registrations } of frameworksOf(callee.module)) {
      const registration = registrations?.find(({ path }) => matches(path, callee.path));
      // `req.get('host')` and `app.get('env')` share their names with routes.
      if (registration && mayTakeHandler(call)) return describe(call, callee, registration, id);
    }
  }
  return untracedRoute(call);
});

function mayTakeHandler({ args }: Invocation): boolean {
  return args.some((each) => !ts.isStringLiteralLike(each));
}

/** Plug-ins are often given their router by a loader, but little else takes a path and then a function. */
function untracedRoute({ node, args, frame }: Invocation): EntryPoint | undefined {
  const [first] = args;
  const handler = args.at(-1);
  const method = httpMethodOf(calleeName(node));
  if (!method || !first || !handler || !ts.isStringLiteralLike(first) || !first.text.startsWith('/'))
    return undefined;
  if (!evaluate(handler, frame).some(({ kind }) => kind === 'function')) return undefined;
  return entryPoint(
    { kind: 'route', framework: 'unknown', at: spanOf(node.expression), method, path: first.text },
    '',
  );
}

function describe(
  call: Invocation,
  callee: External,
  registration: Registration,
  framework: string,
): EntryPoint {
  const { kind } = registration;
  const at = spanOf(call.node.expression);
  const name = calleeName(call.node) ?? framework;
  const makers = prefixesOf(callee).flatMap((step) => madeBy(step) ?? []);
  if (kind !== 'route') {
    const namers = makers.filter(({ node }) => matches(registration.namedBy, calleeName(node) ?? ''));
    const text =
      namers.length > 0 ? namers.flatMap((each) => firstText(each) ?? []).join(' ') : firstText(call);
    const label = (text || makers.map(firstText).find(Boolean)) ?? nameOf(call.frame.owner) ?? name;
    const everyMs = periodOf(call, registration.period);
    return entryPoint(
      { kind, framework, at, everyMs, concurrency: concurrencyOf(call, registration) },
      label,
    );
  }
  const chained = makers.findLast(({ node }) => calleeName(node) === 'route');
  const own = firstText(call) ?? stringsIn(optionOf(call, 0, 'url'))[0] ?? (chained && firstText(chained));
  const method = httpMethodOf(name) ?? httpMethodOf(stringsIn(optionOf(call, 0, 'method'))[0]);
  const path = own === undefined ? undefined : joinRoute(prefixOf(makers[0]), own);
  const { parent } = withWrappers(call.node);
  const key =
    ts.isPropertyAssignment(parent) || ts.isVariableDeclaration(parent) ? keyOf(parent.name) : undefined;
  const label = frameworkById(framework)?.hasProcedures && key ? `${name} ${key}` : 'every request';
  return entryPoint({ kind, framework, at, method, path }, label);
}

function firstText(call: Invocation): string | undefined {
  return stringsIn(resolve(argumentOf(call, 0)))[0];
}

function concurrencyOf(call: Invocation, { concurrency }: Registration): EntryPoint['concurrency'] {
  if (!concurrency) return undefined;
  const values = valuesAt(call, concurrency);
  const isSet = values.some(({ kind }) => kind !== 'nothing' && kind !== 'constant');
  const size = numberIn(values) ?? (isSet ? undefined : concurrency.otherwise);
  return size === undefined ? undefined : { size, at: spanOf(call.node.expression) };
}

/** The path under which a router is mounted, by its own option or by `parent.use('/path', router)`. */
function prefixOf(router: Invocation | undefined): string | undefined {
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
    return joinRoute(outer, mount && firstText(mount), stringsIn(optionOf(each, 0, 'prefix'))[0]);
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
