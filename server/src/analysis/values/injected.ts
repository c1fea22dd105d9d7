import ts from 'typescript';
import { INJECTION } from '../../catalog/injection';
import { identifiersNamed } from '../../syntax/file-index';
import { tokenAskedBy, tokenProvidedBy, type Token } from '../../syntax/injection';
import type { Project } from '../project';
import { recursiveQuery } from '../query';
import { asDeclared, instancesOf, valuesOfType } from './declared-types';
import { evaluate } from './evaluate';
import { moduleFrame, openFrame, openPoint } from './frames';
import { resultOf } from './invoke';
import { member } from './members';
import { externalModule } from './modules';
import { GLOBALS, ofKind, union, unionOver, WHEN_CUT, type Values } from './value';

type Injected = ts.ParameterDeclaration | ts.PropertyDeclaration;

/** What a container gives for a token, where the declared type does not say. */
export function injectedInto(node: Injected, project: Project): Values {
  return node.modifiers?.some(ts.isDecorator) ? injected(project, node) : [];
}

/** What the providers make for the token of the parameter or field that is declared with this type. */
export function providedAs(type: ts.Node, project: Project): Values {
  const holder = ts.findAncestor(type, (each) => !ts.isTypeNode(each));
  const token = holder && (ts.isParameter(holder) || ts.isPropertyDeclaration(holder)) && tokenOf(holder);
  return token ? providedFor(project, token.key).filter(({ kind }) => kind !== 'nothing') : [];
}

function tokenOf(node: Injected): Token | undefined {
  return (ts.getDecorators(node) ?? []).flatMap((each) => tokenAskedBy(each) ?? [])[0];
}

const injected = recursiveQuery(WHEN_CUT, (project: Project, node: Injected): Values => {
  const token = tokenOf(node);
  if (!token) return [];
  const frame = moduleFrame(project, node.getSourceFile());
  const { type } = node;
  if (type && type.kind !== ts.SyntaxKind.AnyKeyword && type.kind !== ts.SyntaxKind.UnknownKeyword) {
    // An interface of the project's own may stand for a library's client.
    const isInterface = valuesOfType(type, frame).some(({ kind }) => kind === 'shape');
    return isInterface ? fromPackages(providedFor(project, token.key)) : [];
  }
  const provided = providedFor(project, token.key).filter(
    ({ kind }) => kind !== 'unknown' && kind !== 'nothing',
  );
  if (provided.length > 0) return provided;
  const named = evaluate(token.node, frame);
  const types = instancesOf([...ofKind(named, 'class'), ...fromPackages(named)], node, frame);
  // With nothing else known, it is like an import that leads nowhere.
  return types.length > 0 ? types : externalModule(project, token.key);
});

const providedFor = recursiveQuery(WHEN_CUT, (project: Project, key: string): Values => {
  const properties = project
    .sourcesUsing(key)
    .flatMap((source) => identifiersNamed(source, INJECTION.token))
    .flatMap(({ parent }) => (tokenProvidedBy(parent)?.key === key ? parent : []));
  return unionOver(properties, ({ parent }) => {
    const { node, frame } = openPoint(project, parent as ts.ObjectLiteralExpression);
    const provider = evaluate(node, frame);
    const made = unionOver(ofKind(member(provider, INJECTION.factory), 'function'), (factory) =>
      asDeclared(resultOf(openFrame(factory.node, factory.closure))),
    );
    return union(
      member(provider, INJECTION.value),
      made,
      instancesOf(member(provider, INJECTION.class), node, frame),
    );
  });
});

function fromPackages(values: Values): Values {
  return ofKind(values, 'external').filter(({ module }) => module !== GLOBALS);
}
