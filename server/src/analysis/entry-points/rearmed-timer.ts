import ts from 'typescript';
import { calleeName, nameOf, spanOf } from '../../syntax/nodes';
import { nearbyCalls } from '../graph/nearby-calls';
import type { EntryPoint } from '../inventory';
import type { Frame } from '../values/frames';
import type { Invocation } from '../values/value';
import { entryPoint } from './entry-point';
import { periodOf } from './period';

/** A timer whose callback sets it again is a schedule, unless it only tries again for a caller that waits. */
export function rearmedEntry(timer: Invocation, { project, owner }: Frame): EntryPoint | undefined {
  if (calleeName(timer.node) !== 'setTimeout') return undefined;
  const setter = timer.frame.owner;
  if ('parameters' in setter && setter.parameters.length > 0) return undefined;
  if (ts.findAncestor(timer.node, (each) => ts.isNewExpression(each) && calleeName(each) === 'Promise'))
    return undefined;
  for (const call of nearbyCalls(project, owner)) {
    if (call !== timer.node) continue;
    const everyMs = periodOf(timer, [{ argument: 1 }]);
    const label = nameOf(owner) ?? nameOf(setter) ?? 'setTimeout';
    return entryPoint({ kind: 'schedule', framework: 'timers', at: spanOf(call.expression), everyMs }, label);
  }
  return undefined;
}
