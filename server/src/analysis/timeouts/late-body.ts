import ts from 'typescript';
import type { LibraryCall } from '../clients/library-call';
import { conditionsOf } from '../../syntax/control-flow';
import { contains, nodesWithin, ownerOf } from '../../syntax/nodes';
import { perNode } from '../../syntax/per-node';
import { resultOf } from '../../syntax/policy-result';
import { bodyReadsOf } from './bodies';

const awaitsOf = perNode((owner: ts.Node) =>
  nodesWithin(owner).filter((node) => ts.isAwaitExpression(node) && ownerOf(node) === owner),
);

/** Whether the code waits for something else between a response and its body, while a deadline would run on. */
export function readsBodyLate({ call, entry }: LibraryCall): boolean {
  if (entry.failure.shows !== 'resolves') return false;
  const result = resultOf(call.node);
  const owner = ownerOf(result);
  const reads = bodyReadsOf(call).here.filter((read) => ownerOf(read) === owner && read.pos >= result.end);
  const waits = reads.length > 0 ? awaitsOf(owner).filter(({ pos }) => pos >= result.end) : [];
  return reads.some((read) =>
    waits.some(
      (wait) =>
        wait.end <= read.pos &&
        conditionsOf(wait, read).length === 0 &&
        !reads.some((other) => contains(wait, other)),
    ),
  );
}
