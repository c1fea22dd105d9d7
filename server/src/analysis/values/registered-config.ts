import { REGISTERED_CONFIG } from '../../catalog/injection';
import { matches } from '../../catalog/lookup';
import { callsWithin } from '../../syntax/file-index';
import { calleeName } from '../../syntax/nodes';
import type { Project } from '../project';
import { recursiveQuery } from '../query';
import { asDeclared } from './declared-types';
import { argumentOf } from './evaluate';
import { invocationOf, openFrame, openPoint } from './frames';
import { resultOf } from './invoke';
import { member } from './members';
import { ofKind, stringsIn, UNKNOWN, unionOver, WHEN_CUT, type Invocation, type Values } from './value';

/**
 * The object that `config.get('database')` gives, where `registerAs('database', …)` makes it. A single setting is
 * left alone, as its key names it better than its value does.
 */
export function registeredConfig(name: string, receiver: Values, call: Invocation): Values | undefined {
  if (!matches(REGISTERED_CONFIG.read, name)) return undefined;
  const isService = ofKind(asDeclared(receiver), 'external').some(
    ({ module, path }) => module === REGISTERED_CONFIG.module && matches(REGISTERED_CONFIG.service, path),
  );
  const keys = isService ? argumentOf(call, 0) : [];
  const [namespace, ...path] = (keys.length === 1 && stringsIn(keys)[0]?.split('.')) || [];
  if (namespace === undefined) return undefined;
  const values = path.reduce((found, key) => member(found, key), registered(call.frame.project, namespace));
  const areObjects = values.every(({ kind }) => kind === 'object' || kind === 'merged' || kind === 'mutated');
  return values.length > 0 && areObjects ? values : undefined;
}

/** Of two with one name, it is not known which is loaded. */
const registered = recursiveQuery(WHEN_CUT, (project: Project, namespace: string): Values => {
  const [node, rival] = project
    .sourcesUsing(REGISTERED_CONFIG.register)
    .flatMap((source) => callsWithin(source))
    .filter((call) => calleeName(call) === REGISTERED_CONFIG.register)
    .filter((call) => stringsIn(argumentOf(invocationOf(openPoint(project, call)), 0)).includes(namespace));
  if (!node || rival) return UNKNOWN;
  return unionOver(argumentOf(invocationOf(openPoint(project, node)), 1), (factory) =>
    factory.kind === 'function' ? resultOf(openFrame(factory.node, factory.closure)) : UNKNOWN,
  );
});
