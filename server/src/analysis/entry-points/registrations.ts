import ts from 'typescript';
import type { Registration } from '../../catalog/framework-entry';
import { clientsOf, frameworkById, frameworksOf, matches, matchWhole } from '../../catalog/lookup';
import { calleesOf, resolve } from '../graph/resolve';
import { optionOf } from '../guards/settings';
import type { EntryPoint } from '../inventory';
import {
  calleeName,
  isAwaited,
  isCall,
  keyOf,
  nameOf,
  receiverOf,
  spanOf,
  unwrap,
  withWrappers,
  type CallNode,
  type Owner,
} from '../../syntax/nodes';
import { query } from '../query';
import { argumentOf, evaluate } from '../values/evaluate';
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
import { pathFromRoot, routeOfFile } from './file-routes';
import { prefixOf } from './mounts';
import { periodOf } from './period';
import { methodIn, valuesAt } from './places';
import { routeText } from './route-text';

/** The entry point that a call such as `app.get('/seats', handler)` declares. */
export const registeredBy = query((call: Invocation): EntryPoint | undefined => {
  const found = registrationOf(call);
  return found ? describe(call, found) : untracedRoute(call);
});

/** The same for one of the handlers that the call takes. */
export function entryOfHandler(call: Invocation, handler: Owner): EntryPoint | undefined {
  const found = registrationOf(call);
  return found?.registration.isNamedByHandler ? describe(call, found, nameOf(handler)) : registeredBy(call);
}

interface Match {
  callee: External;
  registration: Registration;
  framework: string;
}

const registrationOf = query((call: Invocation): Match | undefined => {
  for (const callee of ofKind(calleesOf(call), 'external')) {
    for (const { id, registrations } of frameworksOf(callee.module)) {
      const registration = registrations?.find(
        ({ path, event }) => matches(path, callee.path) && (!event || matches(event, firstText(call) ?? '')),
      );
      if (registration && mayTakeHandler(call)) return { callee, registration, framework: id };
    }
  }
  return undefined;
});

/** `app.get('env')` and `cache.get(key)` share their names with routes. */
function mayTakeHandler({ node, args, frame }: Invocation): boolean {
  const [first, ...rest] = args;
  const startsWithPath = httpMethodOf(calleeName(node)) && !followsRoute(node);
  return (startsWithPath || !first ? rest : args).some((each) =>
    evaluate(each, frame).some(({ kind }) => kind !== 'constant' && kind !== 'text' && kind !== 'nothing'),
  );
}

/** In `router.route('/a').get(…).put(…)` the path is given once. Hono's `route` takes a router too. */
function followsRoute(call: CallNode): boolean {
  const receiver = receiverOf(call);
  const before = receiver && unwrap(receiver);
  if (!before || !isCall(before)) return false;
  return calleeName(before) === 'route' ? before.arguments?.length === 1 : followsRoute(before);
}

/** Plug-ins are often given their router by a loader, but little else takes a path and then a function. */
function untracedRoute(call: Invocation): EntryPoint | undefined {
  const { node, args, frame } = call;
  const [first] = args;
  const handler = args.at(-1);
  const method = httpMethodOf(methodNameOf(call));
  if (!method || !first || !handler || first === handler) return undefined;
  if (!evaluate(handler, frame).some(({ kind }) => kind === 'function')) return undefined;
  const text = routeText(first, frame);
  // A client's `get(path, callback)` has the same shape, but is waited for or known by its package.
  const isClient = ofKind(evaluate(node.expression, frame), 'external').some(
    ({ module }) => clientsOf(module).length > 0,
  );
  if (!/^(\/|\{\w+\}\/)/.test(text) || isClient || isAwaited(node)) return undefined;
  const at = spanOf(node.expression);
  return entryPoint({ kind: 'route', framework: 'unknown', at, method, path: joinRoute(text) }, '');
}

function describe(
  call: Invocation,
  { callee, registration, framework }: Match,
  handler?: string,
): EntryPoint {
  const { kind } = registration;
  const at = spanOf(call.node.expression);
  const name = methodNameOf(call) ?? framework;
  const makers = prefixesOf(callee).flatMap((step) => madeBy(step) ?? []);
  if (kind !== 'route' || registration.called) {
    const namers = makers.filter(({ node }) => matches(registration.namedBy, calleeName(node) ?? ''));
    const [placed] = stringsIn(registration.nameAt?.flatMap((place) => valuesAt(call, place)) ?? []);
    const text =
      namers.length > 0 ? namers.flatMap((each) => firstText(each) ?? []).join(' ') : firstText(call);
    const key = ts.isSourceFile(call.frame.owner) ? keyHolding(call) : undefined;
    const exported = kind === 'function' && !registration.called ? key : undefined;
    const own = (handler ?? exported ?? placed ?? text) || makers.map(firstText).find(Boolean) || key;
    const label = [registration.called, own ?? nameOf(call.frame.owner) ?? name].filter(Boolean).join(' ');
    const everyMs = periodOf(call, registration.period);
    return entryPoint(
      { kind, framework, at, everyMs, concurrency: concurrencyOf(call, registration) },
      label,
    );
  }
  const chained = makers.findLast(({ node }) => calleeName(node) === 'route');
  const [, folders, verb] =
    (registration.file && matchWhole(registration.file, pathFromRoot(call.frame.project, call.node))) ?? [];
  const own =
    routeOfFile(folders) ?? pathOf(call) ?? (chained?.args.length === 1 ? pathAt(chained, 0) : undefined);
  const method =
    httpMethodOf(verb ?? name) ?? methodIn([...optionOf(call, 0, 'method'), ...argumentOf(call, 0)]);
  const path = own === undefined ? undefined : joinRoute(prefixOf(callee), own);
  const key = keyHolding(call);
  const label = frameworkById(framework)?.hasProcedures && key ? `${name} ${key}` : 'every request';
  return entryPoint({ kind, framework, at, method, path }, label);
}

/** Helpers that add routes often write `router[method](…)`. */
function methodNameOf({ node, frame }: Invocation): string | undefined {
  const callee = unwrap(node.expression);
  if (!ts.isElementAccessExpression(callee)) return calleeName(node);
  const [name, other] = stringsIn(evaluate(callee.argumentExpression, frame));
  return other === undefined ? name : undefined;
}

function keyHolding({ node }: Invocation): string | undefined {
  const { parent } = withWrappers(node);
  return ts.isPropertyAssignment(parent) || ts.isVariableDeclaration(parent) ? keyOf(parent.name) : undefined;
}

/** The path that a call gives its handler, which may follow a route's name or its method. */
function pathOf(call: Invocation): string | undefined {
  const [option] = stringsIn(['url', 'path'].flatMap((key) => optionOf(call, 0, key)));
  if (option !== undefined || call.args.length < 2) return option;
  const [second] = call.args.length > 2 ? stringsIn(argumentOf(call, 1)) : [];
  if (second?.startsWith('/')) return second;
  const isVerb = httpMethodOf(methodNameOf(call)) && !followsRoute(call.node);
  const isText = argumentOf(call, 0).some(({ kind }) => kind === 'text');
  return isVerb || isText ? pathAt(call, 0) : firstText(call);
}

function pathAt({ args, frame }: Invocation, index: number): string | undefined {
  return args[index] && routeText(args[index], frame);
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
