import ts from 'typescript';
import { MIDDLEWARE } from '../../../catalog/middleware';
import { identifiersNamed } from '../../../syntax/file-index';
import { callOf, keyOf } from '../../../syntax/nodes';
import { accessesInProject } from '../../graph/references';
import type { Project } from '../../project';
import { query } from '../../query';
import { anyInstanceOf } from '../../values/classes';
import { evaluate } from '../../values/evaluate';
import { openPoint, type Frame } from '../../values/frames';
import { member } from '../../values/members';
import { madeBy, type Values } from '../../values/value';
import { holdAmong, type Hold } from './holding';

const { method, decorator, combines, addsToAll, token, provides } = MIDDLEWARE.interceptor;

/** The hold of an interceptor on a decorated handler, on its class, or on the whole application. */
export function holdAroundMethod(handler: ts.MethodDeclaration, frame: Frame): Hold | undefined {
  const decorated = ts.isClassLike(handler.parent) ? [handler, handler.parent] : [handler];
  const decorators = decorated
    .flatMap((node) => ts.getDecorators(node) ?? [])
    .flatMap(({ expression }) => evaluate(expression, frame));
  return holdOfInterceptors(interceptorsIn(decorators)) ?? holdAroundAll(frame.project);
}

function interceptorsIn(decorators: Values): Values {
  return decorators.flatMap((value) => {
    const made = madeBy(value);
    const name = value.kind === 'external' ? value.parent?.path : undefined;
    if (!made || (name !== decorator && name !== combines)) return [];
    const given = made.args.flatMap((each) => evaluate(each, made.frame));
    return name === decorator ? given : interceptorsIn(given);
  });
}

function holdOfInterceptors(values: Values): Hold | undefined {
  const instances = values.map((value) => (value.kind === 'class' ? anyInstanceOf(value) : value));
  return holdAmong(member(instances, method), 'wraps');
}

const holdAroundAll = query((project: Project): Hold | undefined => {
  const added = accessesInProject(project, addsToAll).flatMap(({ node }) => [
    ...(callOf(node)?.arguments ?? []),
  ]);
  const provided = project
    .sourcesUsing(token)
    .flatMap((source) => identifiersNamed(source, token))
    .flatMap(({ parent }) => (ts.isPropertyAssignment(parent) ? [...parent.parent.properties] : []))
    .flatMap((each) =>
      ts.isPropertyAssignment(each) && keyOf(each.name) === provides ? each.initializer : [],
    );
  return holdOfInterceptors(
    [...added, ...provided].flatMap((node) => evaluate(node, openPoint(project, node).frame)),
  );
});
