import ts from 'typescript';
import type { Registration } from '../../catalog/framework-entry';
import { FRAMEWORKS } from '../../catalog/frameworks';
import {
  COMMON_DECORATORS,
  CONTROLLER_DECORATOR,
  QUEUE_DECORATOR,
} from '../../catalog/frameworks/conventions';
import { frameworksOf, matches } from '../../catalog/lookup';
import { calleesOf } from '../graph/resolve';
import { optionOf } from '../guards/settings';
import type { EntryPoint } from '../inventory';
import { calleeName, keyOf, nameOf, spanOf, type Owner } from '../../syntax/nodes';
import { pointOf, type Frame } from '../values/frames';
import { numberIn, ofKind, type Invocation } from '../values/value';
import { conventionalEntry, methodOf } from './class-conventions';
import { entryPoint, httpMethodOf, joinRoute } from './entry-point';
import { periodOf } from './period';
import { decoratorsOf, textOf } from './places';
import { routeText } from './route-text';

/** The entry point that a method is by its decorators or, for a worker or a hook, by its name. */
export function decoratedEntry(owner: Owner, closure: Frame): EntryPoint | undefined {
  const method = methodOf(owner);
  if (!method) return undefined;
  const { frame } = pointOf(method, closure);
  const name = keyOf(method.name) ?? '';
  const at = spanOf(method.name);
  const starter = FRAMEWORKS.find(({ startHooks }) => matches(startHooks, name));
  if (starter) return { name: 'start-up', kind: 'start-up', framework: starter.id, at };

  const onClass = (pattern: RegExp): Invocation | undefined =>
    (ts.isClassLike(method.parent) ? decoratorsOf(method.parent, frame) : []).find(({ node }) =>
      matches(pattern, calleeName(node) ?? ''),
    );
  const queue = onClass(QUEUE_DECORATOR);
  for (const decorator of decoratorsOf(method, frame)) {
    const found = meaningOf(decorator);
    if (!found) continue;
    const { registration, framework, word } = found;
    const verb = registration.method ?? httpMethodOf(word.replace(/^http/, ''));
    const path = verb && joinRoute(...[onClass(CONTROLLER_DECORATOR), decorator].map(pathOf));
    const everyMs = periodOf(decorator, registration.period);
    const concurrency = concurrencyOf(decorator);
    const label = (queue && textOf(queue)) ?? nameOf(owner) ?? name;
    return entryPoint(
      { kind: registration.kind, framework, at, method: verb, path, everyMs, concurrency },
      label,
    );
  }
  const entry = conventionalEntry(method, frame);
  return entry && queue ? { ...entry, concurrency: concurrencyOf(queue) } : entry;
}

function meaningOf(
  decorator: Invocation,
): { registration: Registration; framework: string; word: string } | undefined {
  for (const { module, path: word } of ofKind(calleesOf(decorator), 'external')) {
    for (const { id: framework, decorators } of frameworksOf(module)) {
      const registration = decorators?.find(({ path }) => matches(path, word));
      if (registration) return { registration, framework, word };
    }
  }
  const word = calleeName(decorator.node) ?? '';
  const registration = COMMON_DECORATORS.find(({ path }) => matches(path, word));
  return registration && { registration, framework: 'unknown', word };
}

function pathOf(decorator: Invocation | undefined): string | undefined {
  const first = decorator?.args[0];
  if (!first) return undefined;
  return (
    textOf(decorator) ?? (ts.isObjectLiteralExpression(first) ? undefined : routeText(first, decorator.frame))
  );
}

function concurrencyOf(decorator: Invocation): EntryPoint['concurrency'] {
  const size = numberIn([0, 1].flatMap((index) => optionOf(decorator, index, 'concurrency')));
  return size === undefined ? undefined : { size, at: spanOf(decorator.node) };
}
