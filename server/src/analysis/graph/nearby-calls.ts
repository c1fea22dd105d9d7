import type ts from 'typescript';
import { TOLD_APART } from '../../limits';
import { isEverydayCall } from '../../syntax/call-shapes';
import { callsWithin } from '../../syntax/file-index';
import type { CallNode } from '../../syntax/nodes';
import type { Project } from '../project';
import { evaluate } from '../values/evaluate';
import { openPoint } from '../values/frames';
import { ofKind } from '../values/value';

/** The calls in some code and in the functions nearest below it. It stops early, so it proves no absence. */
export function* nearbyCalls(project: Project, start: ts.Node): Generator<CallNode> {
  const depths = new Map<ts.Node, number>([[start, 0]]);
  for (const [code, depth] of depths) {
    const calls = callsWithin(code);
    yield* calls;
    if (depth >= TOLD_APART.callDepth || depths.size >= TOLD_APART.runs) continue;
    for (const call of calls.filter((each) => !isEverydayCall(each)))
      for (const { node } of ofKind(evaluate(call.expression, openPoint(project, call).frame), 'function'))
        if (!depths.has(node)) depths.set(node, depth + 1);
  }
}
