import type ts from 'typescript';
import { append } from '../../collections';
import { calleeName, callOf, receiverOf } from '../../syntax/nodes';
import type { Project } from '../project';
import { query } from '../query';
import { asDeclared } from '../values/declared-types';
import { argumentOf, evaluate } from '../values/evaluate';
import { invocationOf } from '../values/frames';
import { madeBy, prefixesOf, stringsIn, type Invocation } from '../values/value';
import { accessesInProject } from './references';

const LISTENS = /^(on|once|addListener|prependListener|subscribe|on[A-Z]\w+)$/;
const EMITS = ['emit', 'emitAsync', 'emitSerial', 'emitAction', 'emitFilter', 'publish'];

/** Streams and sockets emit these themselves, whatever the project does. */
const BUILT_IN = /^(data|end|error|close|finish|message|connect|open|ready|timeout|response|abort|exit)$/;

/** The calls that emit the event which a call such as `bus.on('paid', …)` listens for. */
export function emitsFor(listening: Invocation): Invocation[] {
  if (!LISTENS.test(calleeName(listening.node) ?? '')) return [];
  const events = stringsIn(argumentOf(listening, 0)).filter((event) => !BUILT_IN.test(event));
  const emits = events.flatMap((event) => emitsByEvent(listening.frame.project).get(event) ?? []);
  const own = emits.length > 0 ? makersOf(listening) : [];
  return emits.filter((emit) => {
    const others = makersOf(emit);
    return own.length === 0 || others.length === 0 || others.some((maker) => own.includes(maker));
  });
}

const emitsByEvent = query((project: Project): Map<string, Invocation[]> => {
  const emits = new Map<string, Invocation[]>();
  for (const name of EMITS) {
    for (const { node: access, frame } of accessesInProject(project, name, new RegExp(`\\.${name}\\b`))) {
      const node = callOf(access);
      const call = node && invocationOf({ node, frame });
      if (call) for (const event of stringsIn(argumentOf(call, 0))) append(emits, event, call);
    }
  }
  return emits;
});

/** Where the emitter of a call is made, if that is known. */
function makersOf({ node, frame }: Invocation): ts.Node[] {
  const receiver = receiverOf(node);
  return asDeclared(receiver ? evaluate(receiver, frame) : []).flatMap((value) => {
    if (value.kind === 'instance') return value.made?.node ?? [];
    return (value.kind === 'external' && prefixesOf(value).map(madeBy).find(Boolean)?.node) || [];
  });
}
