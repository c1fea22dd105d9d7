import ts from 'typescript';
import { FRAMEWORKS } from '../../catalog/frameworks';
import { frameworksOf, matches } from '../../catalog/lookup';
import { calleesOf } from '../graph/resolve';
import { optionOf } from '../guards/settings';
import type { EntryPoint } from '../inventory';
import { calleeName, keyOf, nameOf, spanOf } from '../../syntax/nodes';
import { invocationOf, pointOf, type Frame } from '../values/frames';
import { numberIn, ofKind, stringsIn, type Invocation } from '../values/value';
import { entryPoint, httpMethodOf, joinRoute } from './entry-point';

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
        const kind = decorators?.find((each) => matches(each.path, path))?.kind;
        if (!kind) continue;
        const verb = httpMethodOf(path);
        const controller = onClass.find(({ node }) => calleeName(node) === 'Controller');
        const route = verb && joinRoute(controller && textOf(controller), textOf(decorator));
        const size = numberIn([0, 1].flatMap((index) => optionOf(decorator, index, 'concurrency')));
        const concurrency = size === undefined ? undefined : { size, at: spanOf(decorator.node) };
        const label = (processor[0] && textOf(processor[0])) ?? nameOf(method) ?? name;
        return entryPoint({ kind, framework, at, method: verb, path: route, concurrency }, label);
      }
    }
  }
  return undefined;
}

function decoratorsOf(node: ts.HasDecorators, frame: Frame): Invocation[] {
  const calls = ts.getDecorators(node)?.map(({ expression }) => expression) ?? [];
  return calls.filter(ts.isCallExpression).map((call) => invocationOf(pointOf(call, frame)));
}

function textOf(decorator: Invocation): string | undefined {
  return stringsIn([...optionOf(decorator, 0), ...optionOf(decorator, 0, 'path')])[0];
}
