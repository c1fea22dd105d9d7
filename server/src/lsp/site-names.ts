import { posix } from 'node:path';
import type { OutboundCall } from '../analysis/inventory';

/** The most that a row of the side bar shows at its default width. */
const ROOM = 30;

type Naming = (call: OutboundCall) => string | undefined;

const byFunction: Naming = ({ paths }) => {
  const name = paths[0]?.steps.at(-1)?.name;
  // What an entry point or a callback is called says too little, or too much.
  return name && /^[\w$#.]+$/.test(name) && name !== 'handler'
    ? name.slice(name.lastIndexOf('.') + 1)
    : undefined;
};
const byRequest: Naming = ({ request: { method, path } }) =>
  path && /[a-z]/i.test(path) ? [method, endOf(path, ROOM - 7)].filter(Boolean).join(' ') : undefined;
const byEntryPoint: Naming = ({ paths }) => (paths.length === 1 ? paths[0]?.entry?.name : undefined);
const byFile: Naming = ({ at }) => {
  const name = posix.basename(at.file);
  return /^(index|route|\+server)\./.test(name) ? at.file.split('/').slice(-2).join('/') : name;
};

/** A name for each of a dependency's calls that tells it from the others. */
export function namesApart(calls: OutboundCall[], lineOf: (call: OutboundCall) => number): string[] {
  const namings = [byFunction, byRequest, byEntryPoint, byFile].map((naming) => {
    const names = calls.map(naming);
    const counts = new Map<string | undefined, number>();
    for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1);
    return { names, counts };
  });
  return calls.map((call, index) => {
    const known = namings.filter(({ names }) => names[index] !== undefined);
    const unique = known.find(({ names, counts }) => counts.get(names[index]) === 1);
    const name = (unique ?? known[0])?.names[index] ?? '';
    return endOf(unique ? name : `${name}:${lineOf(call)}`, ROOM);
  });
}

/** Long paths and names differ at their end. */
function endOf(text: string, room: number): string {
  return text.length > room ? `…${text.slice(1 - room)}` : text;
}
