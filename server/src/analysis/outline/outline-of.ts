import ts from 'typescript';
import { matches } from '../../catalog/lookup';
import {
  MAY_BE_DEADLINE,
  MAY_REGISTER,
  MAY_SET_DEADLINE,
  SERVER_DEADLINES,
  SERVER_OBJECT,
} from '../../catalog/sharing';
import { accessesNamed, callsWithin } from '../../syntax/file-index';
import {
  assignmentTo,
  calleeName,
  callTaking,
  isAwaited,
  spanOf,
  unwrap,
  type CallNode,
} from '../../syntax/nodes';
import { entryPointsIn } from '../entry-points/entry-points-in';
import { periodOf } from '../entry-points/period';
import { calleesOf } from '../graph/resolve';
import type { FileOutline } from '../outline';
import type { Project } from '../project';
import { evaluate } from '../values/evaluate';
import { invocationOf, openPoint } from '../values/frames';
import { numberIn, ofKind } from '../values/value';

export function outlineOf(project: Project, source: ts.SourceFile): FileOutline {
  const deadlines = MAY_SET_DEADLINE.test(source.text)
    ? [
        ...callsWithin(source).flatMap((call) => deadlineSetBy(project, call)),
        ...assignedDeadlines(project, source),
      ]
    : [];
  return {
    entries: entryPointsIn(project, source, mayRegister),
    deadlines: deadlines.filter(({ ms }) => ms > 0 && Number.isFinite(ms)),
  };
}

/** Queries share these names, and must not be evaluated. They are awaited, or take no handler. */
function mayRegister(call: CallNode): boolean {
  const name = calleeName(call) ?? '';
  if (!matches(MAY_REGISTER, name) || isAwaited(call)) return false;
  const [first, second] = call.arguments ?? [];
  if (!first) return false;
  return second !== undefined || !ts.isLiteralExpression(unwrap(first));
}

function deadlineSetBy(project: Project, node: CallNode): FileOutline['deadlines'] {
  if (!MAY_BE_DEADLINE.test(calleeName(node) ?? 'require')) return [];
  const call = invocationOf(openPoint(project, node));
  const entry = SERVER_DEADLINES.find(({ modules, path }) =>
    ofKind(calleesOf(call), 'external').some(
      (callee) => modules.includes(callee.module) && matches(path, callee.path),
    ),
  );
  const ms = entry && periodOf(call, entry.places);
  if (ms === undefined) return [];
  const at = spanOf(node);
  const taker = calleeName(node) === 'setTimeout' ? undefined : callTaking(node)?.call;
  const [path] = taker?.arguments ?? [];
  if (!taker || !path || !ts.isStringLiteralLike(path)) return [{ ms, at }];
  return [
    calleeName(taker) === 'use'
      ? { ms, at, under: path.text.replace(/\/?\*$/, '') }
      : { ms, at, route: spanOf(taker.expression) },
  ];
}

/** `server.timeout = …` */
function assignedDeadlines(project: Project, source: ts.SourceFile): FileOutline['deadlines'] {
  return accessesNamed(source, 'timeout').flatMap((access) => {
    const assignment = assignmentTo(access);
    if (!assignment) return [];
    const { frame } = openPoint(project, access);
    const isServer = ofKind(evaluate(access.expression, frame), 'external').some(({ path }) =>
      matches(SERVER_OBJECT, path),
    );
    const ms = isServer ? numberIn(evaluate(assignment.right, frame)) : undefined;
    return ms === undefined ? [] : [{ ms, at: spanOf(assignment) }];
  });
}
