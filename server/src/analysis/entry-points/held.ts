import ts from 'typescript';
import type { PropertyConvention } from '../../catalog/framework-entry';
import { FRAMEWORKS } from '../../catalog/frameworks';
import { ROUTE_OBJECT_HANDLER } from '../../catalog/frameworks/routers';
import { matches, matchWhole } from '../../catalog/lookup';
import { exportsOf } from '../../syntax/module-exports';
import { keyOf, spanOf, withWrappers } from '../../syntax/nodes';
import type { Holder } from '../graph/function-flow';
import { resolverNameOf } from '../guards/field-resolvers';
import type { EntryPoint } from '../inventory';
import { evaluate } from '../values/evaluate';
import { moduleFrame } from '../values/frames';
import { member } from '../values/members';
import { exportNamed } from '../values/modules';
import { ofKind, stringsIn, unmutated } from '../values/value';
import { entryPoint, joinRoute } from './entry-point';
import { pathFromRoot, routeOfFile } from './file-routes';
import { methodIn } from './places';
import { routeText } from './route-text';

/** The entry point that a function is by the key that holds it, as in `{ command: 'sync', handler }`. */
export function heldEntry(holder: Holder): EntryPoint | undefined {
  const { node, frame, object } = holder;
  const key = keyOf(node.name) ?? '';
  const at = spanOf(node.name ?? node);
  const keys = object.properties.flatMap(({ name }) => keyOf(name) ?? []);
  for (const { id: framework, properties = [] } of FRAMEWORKS) {
    for (const convention of properties) {
      const { kind, beside, exportedFrom, method } = convention;
      const naming = keys.find((each) => matches(beside, each));
      if (!matches(convention.key, key) || (beside && !naming)) continue;
      if (exportedFrom) {
        const file = pathFromRoot(frame.project, node);
        const match = matchWhole(exportedFrom, file);
        if (!match || !isExported(holder, convention)) continue;
        const path = routeOfFile(match[1]);
        return entryPoint({ kind, framework, at, method, path }, `${key} in ${file.slice(1)}`);
      }
      const [label = key] = naming ? stringsIn(member(evaluate(object, frame), naming)) : [];
      return entryPoint({ kind, framework, at }, label);
    }
  }
  const resolver = resolverNameOf(node);
  if (resolver) return entryPoint({ kind: 'route', framework: 'graphql', at }, resolver);
  return matches(ROUTE_OBJECT_HANDLER, key) ? routeAround(holder) : undefined;
}

function isExported({ object, frame }: Holder, { exportedAs = 'default' }: PropertyConvention): boolean {
  const source = object.getSourceFile();
  if (!exportsOf(source).named.has(exportedAs)) return false;
  const values = unmutated(exportNamed(source, exportedAs, moduleFrame(frame.project, source)));
  return ofKind(values, 'object').some(({ node }) => node === object);
}

/** Tables of `{ method, path, handler }` are how hapi, Fastify and many home-made routers are given routes. */
function routeAround({ node, frame, object }: Holder): EntryPoint | undefined {
  for (let each: ts.Node = object; isLiteralPart(each); each = withWrappers(each).parent) {
    if (!ts.isObjectLiteralExpression(each)) continue;
    const method = methodIn(member(evaluate(each, frame), 'method'));
    const written = each.properties.find(({ name }) => /^(path|url|route)$/.test(keyOf(name) ?? ''));
    if (!method || !written || !ts.isPropertyAssignment(written)) continue;
    const text = routeText(written.initializer, frame);
    // A request's options have a method and a URL too.
    if (text.includes('://')) return undefined;
    const at = spanOf(node.name ?? node);
    return entryPoint({ kind: 'route', framework: 'unknown', at, method, path: joinRoute(text) }, '');
  }
  return undefined;
}

function isLiteralPart(node: ts.Node): boolean {
  return (
    ts.isObjectLiteralExpression(node) || ts.isArrayLiteralExpression(node) || ts.isPropertyAssignment(node)
  );
}
