import ts from 'typescript';
import { alwaysRunsOneOf, conditionsOf, loopAround } from '../../syntax/control-flow';
import { contains, isOwner, ownerOf } from '../../syntax/nodes';
import { allHold } from './conditions';
import type { Frame } from './frames';

export interface ReachingWrites<Write> {
  writes: Write[];
  /** No write is sure to replace the first value. */
  keepsInitial: boolean;
}

/**
 * The writes whose value a read may see. Those in the frame's own function are taken in order and under their
 * conditions; those in other functions may happen at any time.
 */
export function reachingWrites<Write extends { node: ts.Node }>(
  all: readonly Write[],
  frame: Frame,
  readAt: ts.Node | undefined,
  replaces: (write: Write) => boolean,
): ReachingWrites<Write> {
  const read = readAt && ownerOf(readAt) === frame.owner ? readAt : undefined;
  const elsewhere = all.filter(({ node }) => ownerOf(node) !== frame.owner);
  const earlier = all.filter(({ node }) => ownerOf(node) === frame.owner && (!read || node.end <= read.pos));
  const writes: Write[] = [];
  for (const write of earlier.toReversed()) {
    const runs = allHold(conditionsOf(write.node, readAt), frame);
    if (runs === false) continue;
    writes.unshift(write);
    const replacing = writes.filter(replaces).map(({ node }) => node);
    if (replaces(write) && (runs || coverAllBranches(replacing, write.node, readAt))) {
      return { writes: [...writes, ...elsewhere], keepsInitial: false };
    }
  }
  return { writes: [...writes, ...elsewhere], keepsInitial: true };
}

/** The writes later in a loop, which can reach the read on the next round. */
export function laterInLoop(writes: readonly ts.Node[], readAt: ts.Node): ts.Node[] {
  const loop = loopAround(readAt);
  return writes.filter((write) => write.end > readAt.pos && loop && contains(loop, write));
}

function coverAllBranches(writes: ts.Node[], first: ts.Node, readAt: ts.Node | undefined): boolean {
  let statement = first;
  while (!isOwner(statement.parent) && !(readAt && contains(statement.parent, readAt)))
    statement = statement.parent;
  return writes.length > 1 && alwaysRunsOneOf(statement, writes);
}
