import ts from 'typescript';
import type { CallLink, CallChain } from '../chains/call-chains';
import { loopAround } from '../../syntax/control-flow';
import { callsWithin } from '../../syntax/file-index';
import {
  calleeName,
  callTaking,
  isFunction,
  keyOf,
  nameOf,
  ownerOf,
  receiverOf,
  type CallNode,
  type Owner,
} from '../../syntax/nodes';
import { perNode } from '../../syntax/per-node';

/** How many calls one run of a chain can have in flight. It errs high, as a bulkhead below it rejects healthy calls. */
export function widthOf({ guards, top }: CallChain): number {
  const sizes = guards.flatMap((guard) => (guard.kind === 'fan-out' ? (guard.size ?? Infinity) : []));
  const caps = guards.flatMap((guard) => (guard.kind === 'limiter' ? (guard.limit ?? Infinity) : []));
  // A limiter is there because many calls come at once, even where the fan-out itself is out of sight.
  if (caps.length > 0) return Math.min(...caps);
  if (isListedTask(ownerOf(top.node))) return Infinity;
  for (let link: CallLink | undefined = top; link; link = link.below)
    sizes.push(forks(ownerOf(link.node)) ? Infinity : (joinAround(link.node)?.elements.length ?? 1));
  return sizes.reduce((product, size) => product * size, 1);
}

/** A function that is made for each item of a list, to be run by code that was not followed. */
function isListedTask(task: ts.Node): boolean {
  if (!isFunction(task)) return false;
  const taker = callTaking(task)?.call;
  const isPushed = taker !== undefined && calleeName(taker) === 'push';
  if (isPushed && loopAround(taker)) return true;
  const isMade = isPushed || ts.isArrowFunction(task.parent) || ts.isReturnStatement(task.parent);
  const maker = isMade ? callTaking(ownerOf(task))?.call : undefined;
  return maker !== undefined && /^(map|flatMap|forEach|from)$/.test(calleeName(maker) ?? '');
}

/** The written list of `Promise.all([a(), b()])`. */
function joinAround(node: CallNode): ts.ArrayLiteralExpression | undefined {
  const owner = ownerOf(node);
  const found = ts.findAncestor(node, (each) => each === owner || ts.isArrayLiteralExpression(each));
  if (!found || !ts.isArrayLiteralExpression(found)) return undefined;
  const taker = callTaking(found)?.call;
  return taker && keyOf(receiverOf(taker)) === 'Promise' && calleeName(taker) !== 'race' ? found : undefined;
}

/** The function runs itself beside other work, as over the halves of a list or a tree. */
const forks = perNode((owner: Owner): boolean => {
  const name = nameOf(owner);
  return (
    !!name &&
    callsWithin(owner).some((call) => calleeName(call) === name && isOwnCall(call) && joinAround(call))
  );
});

function isOwnCall(call: CallNode): boolean {
  return (receiverOf(call)?.kind ?? ts.SyntaxKind.ThisKeyword) === ts.SyntaxKind.ThisKeyword;
}
