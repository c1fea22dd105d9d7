import ts from 'typescript';
import { FRAMEWORKS } from '../../catalog/frameworks';
import { frameworksOf, matches } from '../../catalog/lookup';
import { isFunction, keyOf, spanOf, withWrappers, type Owner } from '../../syntax/nodes';
import { basesOf } from '../graph/class-names';
import type { EntryPoint } from '../inventory';
import { anyInstanceOf, classValueOf, lineageOf } from '../values/classes';
import { evaluate } from '../values/evaluate';
import type { Frame } from '../values/frames';
import { ofKind } from '../values/value';
import { entryPoint } from './entry-point';
import { decoratorsOf, textOf } from './places';

const CONVENTIONS = FRAMEWORKS.flatMap(({ methods = [] }) => methods);

type Method = ts.MethodDeclaration | ts.PropertyDeclaration;

/** The method that a function is, or the field that holds it. */
export function methodOf(owner: Owner): Method | undefined {
  if (ts.isMethodDeclaration(owner)) return owner;
  const { parent } = withWrappers(owner);
  return isFunction(owner) && ts.isPropertyDeclaration(parent) ? parent : undefined;
}

/** The entry point that a method is by what its class extends, implements or is decorated by. */
export function conventionalEntry(method: Method, frame: Frame): EntryPoint | undefined {
  const name = keyOf(method.name) ?? '';
  const holder = method.parent;
  if (!ts.isClassLike(holder) || !CONVENTIONS.some((each) => matches(each.name, name))) return undefined;
  for (const { of } of lineageOf(anyInstanceOf(classValueOf(holder, frame))).layers) {
    const decorators = decoratorsOf(of.node, of.closure);
    for (const mark of [...decorators.map(({ node }) => node), ...basesOf(of.node)]) {
      for (const { module, path } of ofKind(evaluate(mark.expression, of.closure), 'external')) {
        for (const { id: framework, methods } of frameworksOf(module)) {
          const kind = methods?.find((each) => matches(each.of, path) && matches(each.name, name))?.kind;
          if (!kind) continue;
          const decorator = decorators.find(({ node }) => node === mark);
          const label = (decorator && textOf(decorator)) ?? keyOf(holder.name) ?? name;
          return entryPoint({ kind, framework, at: spanOf(method.name) }, label);
        }
      }
    }
  }
  return undefined;
}
