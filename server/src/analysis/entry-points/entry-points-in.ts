import ts from 'typescript';
import { frameworkById } from '../../catalog/lookup';
import type { EntryPoint } from '../inventory';
import type { Project } from '../project';
import { callsWithin } from '../../syntax/file-index';
import { exportsOf } from '../../syntax/module-exports';
import type { CallNode } from '../../syntax/nodes';
import { invocationOf, moduleFrame, openPoint } from '../values/frames';
import { decoratedEntry } from './decorated';
import { exportedEntry } from './exported';
import { registeredBy } from './registrations';

/** The routes, jobs and handlers that a file declares. Middleware, which has no method, is left out. */
export function entryPointsIn(
  project: Project,
  source: ts.SourceFile,
  isCandidate: (call: CallNode) => boolean = () => true,
): EntryPoint[] {
  const frame = moduleFrame(project, source);
  const registered = callsWithin(source)
    .filter(isCandidate)
    .flatMap((call) => registeredBy(invocationOf(openPoint(project, call))) ?? [])
    .filter(
      ({ kind, method, framework }) => kind !== 'route' || method || frameworkById(framework)?.hasProcedures,
    );
  const decorated = source.statements
    .filter(ts.isClassDeclaration)
    .flatMap(({ members }) => members.filter(ts.isMethodDeclaration))
    .flatMap((method) => decoratedEntry(method, frame) ?? []);
  const exported = [...exportsOf(source).named].flatMap(
    ([name, [node]]) => (node && exportedEntry(project, name, node)) ?? [],
  );
  return [...registered, ...decorated, ...exported].sort((first, second) => first.at.start - second.at.start);
}
