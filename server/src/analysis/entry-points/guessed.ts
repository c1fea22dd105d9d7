import ts from 'typescript';
import {
  CONTEXT_PARAMETER,
  CONTROLLER_FILE,
  HANDLER_PARAMETERS,
  MIGRATION_FILE,
  MIGRATION_METHOD,
  PAGE_LOADER,
  SINGLETON,
  TASK_CLASS,
  TASK_KEY,
  TASK_METHOD,
  TASK_NAME,
} from '../../catalog/frameworks/conventions';
import { matches } from '../../catalog/lookup';
import { isFunction, keyOf, nameOf, spanOf, type Owner } from '../../syntax/nodes';
import { namesOfClass } from '../graph/class-names';
import type { Holder } from '../graph/function-flow';
import type { EntryPoint } from '../inventory';
import { evaluate } from '../values/evaluate';
import type { Frame } from '../values/frames';
import { member } from '../values/members';
import { stringsIn } from '../values/value';
import { methodOf } from './class-conventions';
import { entryPoint } from './entry-point';
import { pathFromRoot } from './file-routes';

/** What a function with no known caller is by its name and what holds it, as a task or a migration is. */
export function guessedEntry(owner: Owner, closure: Frame, holders: Holder[]): EntryPoint | undefined {
  const method = methodOf(owner);
  const name = nameOf(owner)?.split('.').at(-1) ?? '';
  const facts = { framework: 'unknown', at: spanOf(method?.name ?? owner) };
  if (matches(MIGRATION_METHOD, name) && matches(MIGRATION_FILE, pathFromRoot(closure.project, owner)))
    return entryPoint({ ...facts, kind: 'start-up' }, name);
  if (matches(PAGE_LOADER, name))
    return entryPoint(
      { ...facts, kind: 'route' },
      `${name} in ${pathFromRoot(closure.project, owner).slice(1)}`,
    );
  const holder = method?.parent;
  const isTask =
    holder &&
    ts.isClassLike(holder) &&
    matches(TASK_METHOD, name) &&
    namesOfClass(holder, closure).some((each) => matches(TASK_CLASS, each));
  const [task] = isTask ? [keyOf(holder.name) ?? name] : holders.flatMap(taskNamesOf);
  return task === undefined ? undefined : entryPoint({ ...facts, kind: 'job' }, task);
}

/** The last resort: a function that takes a request and a response, or the making of an injected service. */
export function entryByShape(owner: Owner, { project }: Frame): EntryPoint | undefined {
  const facts = { framework: 'unknown', at: spanOf(ts.isSourceFile(owner) ? owner : (owner.name ?? owner)) };
  if (ts.isConstructorDeclaration(owner) || ts.isPropertyDeclaration(owner)) {
    const isSingleton = ts.getDecorators(owner.parent)?.some((each) => matches(SINGLETON, each.getText()));
    return isSingleton ? entryPoint({ ...facts, kind: 'start-up' }, '') : undefined;
  }
  if (!isFunction(owner)) return undefined;
  const file = pathFromRoot(project, owner);
  const parameters = owner.parameters.map(({ name }) => name.getText()).join();
  const isHandler =
    matches(HANDLER_PARAMETERS, parameters) ||
    (matches(CONTROLLER_FILE, file) && matches(CONTEXT_PARAMETER, parameters));
  const label = `${nameOf(owner) ?? 'handler'} in ${file.slice(1)}`;
  return isHandler ? entryPoint({ ...facts, kind: 'route' }, label) : undefined;
}

/** As in `{ name: 'resize', run() {} }`. */
function taskNamesOf({ node, frame, object }: Holder): string[] {
  if (!matches(TASK_KEY, keyOf(node.name) ?? '')) return [];
  return TASK_NAME.flatMap((key) => stringsIn(member(evaluate(object, frame), key)));
}
