import ts from 'typescript';
import { FRAMEWORKS } from '../../catalog/frameworks';
import { frameworksOf, matches } from '../../catalog/lookup';
import { calleesOf } from '../graph/resolve';
import { optionOf } from '../guards/settings';
import type { EntryPoint } from '../inventory';
import { calleeName, keyOf, nameOf, spanOf } from '../../syntax/nodes';
import type { Frame } from '../values/frames';
import { numberIn, ofKind } from '../values/value';
import { conventionalEntry } from './class-conventions';
import { entryPoint, httpMethodOf, joinRoute } from './entry-point';
import { periodOf } from './period';
import { decoratorsOf, textOf } from './places';

/** The entry point that a method is by its decorators or, for a worker or a hook, by its name. */
export function decoratedEntry(method: ts.MethodDeclaration, frame: Frame): EntryPoint | undefined {
  const onClass = ts.isClassLike(method.parent) ? decoratorsOf(method.parent, frame) : [];
  const name = keyOf(method.name) ?? '';
  const at = spanOf(method.name);
  const starter = FRAMEWORKS.find(({ startHooks }) => matches(startHooks, name));
  if (starter) return { name: 'start-up', kind: 'start-up', framework: starter.id, at };

  const processor = onClass.filter(({ node }) => calleeName(node) === 'Processor');
  for (const decorator of [...decoratorsOf(method, frame), ...(name === 'process' ? processor : [])]) {
    for (const { module, path } of ofKind(calleesOf(decorator), 'external')) {
      for (const { id: framework, decorators } of frameworksOf(module)) {
        const registration = decorators?.find((each) => matches(each.path, path));
        if (!registration) continue;
        const { kind } = registration;
        const everyMs = periodOf(decorator, registration.period);
        const verb = httpMethodOf(path);
        const controller = onClass.find(({ node }) => calleeName(node) === 'Controller');
        const route = verb && joinRoute(controller && textOf(controller), textOf(decorator));
        const size = numberIn([0, 1].flatMap((index) => optionOf(decorator, index, 'concurrency')));
        const concurrency = size === undefined ? undefined : { size, at: spanOf(decorator.node) };
        const label = (processor[0] && textOf(processor[0])) ?? nameOf(method) ?? name;
        return entryPoint({ kind, framework, at, method: verb, path: route, everyMs, concurrency }, label);
      }
    }
  }
  return conventionalEntry(method, frame);
}
