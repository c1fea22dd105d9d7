import { CONNECTIONS } from '../../catalog/connections';
import { matches, packageNameOf } from '../../catalog/lookup';
import { conditionsOf } from '../../syntax/control-flow';
import { callsOf } from '../../syntax/file-index';
import { calleeName, isAwaited, spanOf, type Owner } from '../../syntax/nodes';
import { perNode } from '../../syntax/per-node';
import { calleesOf } from '../graph/resolve';
import type { ConnectionGuard } from '../inventory';
import { invocationOf } from '../values/frames';
import { ofKind, type ProgramPoint } from '../values/value';
import { clientBehind } from './transactions';

const TAKEN_AT_ONCE = CONNECTIONS.filter(({ gives, isLazy }) => gives === 'connection' && !isLazy);

const takesIn = perNode((owner: Owner) =>
  callsOf(owner).filter(
    (call) => TAKEN_AT_ONCE.some(({ method }) => method === calleeName(call)) && isAwaited(call),
  ),
);

/** A connection that an earlier statement of the same function took from a pool, and none has given back. */
export function connectionAround({ node, frame }: ProgramPoint): ConnectionGuard | undefined {
  const take = takesIn(frame.owner).findLast(({ end }) => end <= node.pos);
  if (!take || conditionsOf(take, node).length > 0) return undefined;
  for (const callee of ofKind(calleesOf(invocationOf({ node: take, frame })), 'external')) {
    const entry = TAKEN_AT_ONCE.find(
      ({ method, packages, on }) =>
        method === calleeName(take) &&
        packages.includes(packageNameOf(callee.module)) &&
        matches(on, callee.parent?.path ?? ''),
    );
    if (!entry) continue;
    const isBack = callsOf(frame.owner).some(
      (call) =>
        call.pos >= take.end &&
        call.end <= node.pos &&
        calleeName(call) === entry.releases[0] &&
        !conditionsOf(call, node).some(({ test }) => test),
    );
    if (!isBack)
      return {
        kind: 'connection',
        at: spanOf(take.expression),
        library: entry.id,
        clientAt: clientBehind(callee),
      };
  }
  return undefined;
}
