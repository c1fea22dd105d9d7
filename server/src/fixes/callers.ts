import ts from 'typescript';
import { decoratedEntry } from '../analysis/entry-points/decorated';
import { exportedEntry } from '../analysis/entry-points/exported';
import { registeredBy } from '../analysis/entry-points/registrations';
import { usesOf } from '../analysis/graph/resolve';
import type { Project } from '../analysis/project';
import type { CallNode, FunctionNode } from '../syntax/nodes';
import { evaluate } from '../analysis/values/evaluate';
import { frameOf, openPoint } from '../analysis/values/frames';
import { ofKind, type Values } from '../analysis/values/value';

export interface Callers {
  /** A framework calls it, for a request or a job. */
  isHandler: boolean;
  calls: CallNode[];
  /** The calls that are given the function itself, such as `list.map(it)`. */
  takers: CallNode[];
}

export function callersOf(project: Project, owner: FunctionNode): Callers {
  const closure = openPoint(project, owner).frame;
  const callers: Callers = {
    isHandler: ts.isMethodDeclaration(owner) && decoratedEntry(owner, closure) !== undefined,
    calls: [],
    takers: [],
  };
  for (const use of usesOf(frameOf(owner, closure))) {
    if (use.kind === 'exported') callers.isHandler ||= !!exportedEntry(project, use.name, use.node);
    else if (use.kind === 'called') callers.calls.push(use.call.node);
    else if (registeredBy(use.call)) callers.isHandler = true;
    else callers.takers.push(use.call.node);
  }
  return callers;
}

/** The one function of the project that an expression stands for. */
export function functionAt(project: Project, expression: ts.Expression): FunctionNode | undefined {
  const values = valuesOf(project, expression);
  const node = values.length === 1 ? ofKind(values, 'function')[0]?.node : undefined;
  return node?.body ? node : undefined;
}

/** What an expression may be, with nothing assumed about the callers of the functions around it. */
export function valuesOf(project: Project, expression: ts.Expression): Values {
  return evaluate(expression, openPoint(project, expression).frame);
}
