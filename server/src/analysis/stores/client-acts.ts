import { matches, storesOf } from '../../catalog/lookup';
import type { ClientTaker, StoreEntry, StoreMethods } from '../../catalog/store-entry';
import { TOLD_APART } from '../../limits';
import { callOf, keyOf, type CallNode } from '../../syntax/nodes';
import { accessesInProject } from '../graph/references';
import { calleesOf } from '../graph/resolve';
import type { Project } from '../project';
import { invocationOf } from '../values/frames';
import { providedAs } from '../values/injected';
import { prefixesOf, type Value } from '../values/value';
import type { Choice } from './choose-entry';
import { ClientFlow, type ClientEvent } from './client-flow';
import { creationBehind, type Creation } from './creations';

type Deed = ClientTaker['does'] | 'blocks' | 'opens' | 'closes' | 'copies' | 'nothing' | 'escapes';

/** An event, and what the catalog says that it does. */
export type Act = ClientEvent & { deed: Deed };

export function actsOn(creation: Creation, { entry, form }: Choice): Act[] {
  const escape: Act = { kind: 'escapes', deed: 'escapes', node: creation.node, isOnCopy: false };
  if (form.hidesClient) return [escape];
  const { methods = {} } = entry;
  const needsAll = methods.blocking !== undefined || entry.pileUp?.fix.conditions !== undefined;
  const acts: Act[] = [];
  for (const event of new ClientFlow(creation, methods).events()) {
    acts.push({ ...event, deed: deedOf(event, methods) });
    // A pool with so many uses serves the application, which is all that there is to learn.
    if (!needsAll && acts.length >= TOLD_APART.runs) return [...acts, escape];
  }
  return acts;
}

function deedOf(event: ClientEvent, methods: StoreMethods): Deed {
  if (event.kind !== 'member') return event.kind === 'taken' ? event.does : 'escapes';
  const { name, call } = event;
  if (isBlocking(name, call, methods)) return 'blocks';
  const text = keyOf(call?.arguments?.[0]) ?? call?.arguments?.[0]?.getText().slice(1) ?? '';
  if (matches(methods.subscribing, name) || methods.subscribingText?.test(text)) return 'subscribes';
  if (matches(methods.maintaining, name)) return 'maintains';
  if (matches(methods.opening, name)) return 'opens';
  if (matches(methods.closing, name)) return 'closes';
  if (matches(methods.copying, name)) return 'copies';
  return matches(methods.chaining, name) || matches(methods.local, name) ? 'nothing' : 'commands';
}

function isBlocking(name: string, call: CallNode | undefined, methods: StoreMethods): boolean {
  const { blocking = [], blockingWith, sendingByName } = methods;
  const given = call?.arguments ?? [];
  if (matches(sendingByName, name)) {
    const command = /\w+/.exec(given[0]?.getText() ?? '')?.[0].toLowerCase() ?? '';
    return (
      !matches(sendingByName, command) &&
      [command, command.toUpperCase()].some((each) => isBlocking(each, call, methods))
    );
  }
  if (!blockingWith?.names.includes(name)) return blocking.includes(name);
  // Arguments that are put together elsewhere may hold the word.
  return given.some(
    (each) =>
      /^\.\.\.|^\w*(options|opts|args)$/i.test(each.getText()) || blockingWith.word.test(each.getText()),
  );
}

/** For a client that is injected by a token, where each provider of that token is seen to make one. */
function providedCreations(callee: Value, project: Project): CallNode[] | undefined {
  if (callee.kind !== 'external') return undefined;
  const provided = prefixesOf(callee).flatMap(({ step }) =>
    step?.kind === 'typed' ? providedAs(step.point.node, project) : [],
  );
  const made = provided.flatMap((value) => creationBehind(value) ?? []);
  return made.length > 0 && made.length === provided.length ? made : undefined;
}

/** A blocking command anywhere in the project that is sent on this client, or on one that cannot be told from it. */
export function blockingCallFor({ node, frame }: Creation, entry: StoreEntry): CallNode | undefined {
  const { methods = {} } = entry;
  const mayBeThis = (callee: Value, name: string): boolean => {
    const made = creationBehind(callee);
    if (made) return made === node;
    const provided = providedCreations(callee, frame.project);
    if (provided) return provided.some((each) => each === node);
    if (callee.kind === 'function' || callee.kind === 'nothing') return false;
    const isOfStore = callee.kind === 'external' && storesOf(callee.module).length > 0;
    return isOfStore || !matches(methods.everyday, name);
  };
  for (const name of [...(methods.blocking ?? []), ...(methods.blockingWith?.names ?? [])])
    for (const access of accessesInProject(frame.project, name)) {
      const call = callOf(access.node);
      if (!call || !isBlocking(name, call, methods)) continue;
      const callees = calleesOf(invocationOf({ node: call, frame: access.frame }));
      // A container that is handed the class gives it what the token says, which the declared type stands for.
      const isInjected = callees.some((callee) => providedCreations(callee, frame.project));
      const told = callees.filter(
        (each) => !(isInjected && each.kind === 'external' && each.path.includes('<')),
      );
      if (told.some((callee) => mayBeThis(callee, name))) return call;
    }
  return undefined;
}
