import ts from 'typescript';
import { isFunction, ownerOf, spanOf } from '../../syntax/nodes';
import { ValueReader } from '../graph/value-reader';
import type { OutboundCall } from '../inventory';
import { numberIn } from '../values/value';
import type { LibraryCall } from './library-call';
import { optionAt } from './options';

/** The cap on the client's connections, past which its calls queue. */
export function socketsOf(found: LibraryCall, creation: ts.Node | undefined): OutboundCall['sockets'] {
  const { entry, call } = found;
  // One that is made for each call limits nothing.
  const isShared = (node: ts.Node): boolean =>
    ownerOf(node) !== ownerOf(call.node) || !isFunction(ownerOf(node));
  for (const { on, option } of entry.socketLimits ?? []) {
    const { node, values = [] } =
      optionAt(found, on, option, new ValueReader('all-callers')).find((slot) => slot.node) ?? {};
    if (!node) continue;
    const size = numberIn(values);
    return isShared(node) && size !== 0 && size !== Infinity ? { size, at: spanOf(node) } : undefined;
  }
  if (!entry.defaultSockets || !creation || !isShared(creation)) return undefined;
  return { size: entry.defaultSockets, at: spanOf(creation), isDefault: true };
}
