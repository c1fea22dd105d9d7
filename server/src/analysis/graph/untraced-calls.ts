import ts from 'typescript';
import { clientsOf, frameworksOf } from '../../catalog/lookup';
import { identifiersNamed } from '../../syntax/file-index';
import {
  callOf,
  isAssignment,
  isCall,
  isFunction,
  keyOf,
  receiverOf,
  unwrap,
  withWrappers,
} from '../../syntax/nodes';
import { declarationOf } from '../../syntax/scopes';
import type { Project } from '../project';
import { query } from '../query';
import { evaluate } from '../values/evaluate';
import { invocationOf, openPoint, type Frame } from '../values/frames';
import { GLOBALS, ofKind, type Invocation } from '../values/value';
import { namesOfClass } from './class-names';
import { untracedMentionsOf } from './references';
import { resolveCallees } from './resolve';

/** Names of fewer words, such as `getUser`, are too likely to be a library's as well. */
const DISTINCTIVE = /^[a-z]+([A-Z][a-z\d]*){2,}$/;

/** The calls `something.name(…)` whose object could not be followed to any of the project's own. */
const untracedCallsNamed = query((project: Project, name: string): Invocation[] =>
  untracedMentionsOf(project, name, resolveCallees).flatMap((mention) => {
    const node = callOf(mention);
    return node && receiverOf(node) ? [invocationOf(openPoint(project, node))] : [];
  }),
);

/**
 * The calls of a method on an object that comes from a container or a request's context. The object must be named
 * after the class, as in `ctx.fileService` or `container.get(FileService)`, or the method's name be like no other.
 */
export function untracedCallsOf(frame: Frame): Invocation[] {
  const { owner, project } = frame;
  const member = memberOf(owner);
  const name = member && keyOf(member.name);
  if (!member || name === undefined) return [];
  const holders = holderNamesOf(member, frame).map(plain).filter(Boolean);
  return untracedCallsNamed(project, name).filter((call) => {
    const libraries = ofKind(evaluate(call.node.expression, call.frame), 'external');
    if (libraries.some(({ module }) => module !== GLOBALS && clientsOf(module).length > 0)) return false;
    if (namesOf(receiverOf(call.node)).some((each) => holders.includes(plain(each)))) return true;
    const isOwn = libraries.every(({ module }) => frameworksOf(module).length > 0);
    return isOwn && DISTINCTIVE.test(name) && definitionsOf(project, name) === 1;
  });
}

/** The method or property that a function is, or the function itself where it is declared by name. */
function memberOf(owner: ts.Node): ts.NamedDeclaration | undefined {
  if (ts.isMethodDeclaration(owner) || ts.isFunctionDeclaration(owner)) return owner;
  const { parent } = withWrappers(owner);
  if (parent && isAssignment(parent) && ts.isPropertyAccessExpression(parent.left)) return parent.left;
  const isNamed =
    parent &&
    (ts.isPropertyDeclaration(parent) || ts.isPropertyAssignment(parent) || ts.isVariableDeclaration(parent));
  return isNamed ? parent : undefined;
}

/** Its class with its bases, or the factory or object that it is written in. */
function holderNamesOf(member: ts.Node, frame: Frame): string[] {
  if (ts.isPropertyAccessExpression(member)) {
    const name =
      member.expression
        .getText()
        .replace(/\.prototype$/, '')
        .split('.')
        .at(-1) ?? '';
    return name === 'this' || name === 'exports' ? [] : [name];
  }
  const holder = ts.findAncestor(
    member.parent,
    (node) => ts.isClassLike(node) || ts.isFunctionDeclaration(node) || ts.isVariableDeclaration(node),
  );
  if (holder && ts.isClassLike(holder)) return namesOfClass(holder, frame);
  return [keyOf((holder as ts.NamedDeclaration | undefined)?.name) ?? ''];
}

function plain(name: string): string {
  return name
    .replaceAll(
      /^[_#$]+|^(get|create|make|Base|Abstract|I)(?=[A-Z][a-z])|(?<=.)(Factory|Impl|Instance|Interface|Service|service)+$/g,
      '',
    )
    .toLowerCase();
}

/** What an object is called, and what it was asked for by. */
function namesOf(expression: ts.Expression | undefined): string[] {
  const node = expression && unwrap(expression);
  if (!node) return [];
  const cast = ts.findAncestor(
    node.parent,
    (each) => ts.isAsExpression(each) || (!ts.isParenthesizedExpression(each) && 'quit'),
  );
  const names = cast && ts.isAsExpression(cast) ? [cast.type.getText()] : [];
  if (isCall(node)) {
    const asked = [...(node.typeArguments ?? []), ...(node.arguments?.slice(0, 1) ?? [])];
    return [...names, ...asked.flatMap((each) => /(\w+)\W*$/.exec(each.getText())?.[1] ?? [])];
  }
  if (ts.isPropertyAccessExpression(node)) {
    // `services.file` is a FileService.
    const group = /(\w+)s$/.exec(node.expression.getText())?.[1];
    return [...names, node.name.text, ...(group ? [node.name.text + group] : [])];
  }
  const declaration = ts.isIdentifier(node) ? declarationOf(node) : undefined;
  const initializer =
    declaration && ts.isVariableDeclaration(declaration) ? declaration.initializer : undefined;
  return [
    ...names,
    keyOf(node) ?? '',
    ...(initializer && isCall(unwrap(initializer)) ? namesOf(initializer) : []),
  ];
}

const definitionsOf = query((project: Project, name: string): number => {
  const definition = `(?<![.\\w])${name}\\s*[(<:=]`;
  const files = project
    .read('containing', name, definition)
    .flatMap((file) => project.workspace.syntax(file) ?? []);
  return files.flatMap((source) => identifiersNamed(source, name)).filter(isDefinition).length;
});

function isDefinition(name: ts.Node): boolean {
  const parent: ts.Node & { name?: ts.Node; initializer?: ts.Expression } = name.parent;
  if (parent.name !== name) return false;
  if (isFunction(parent)) return parent.body !== undefined;
  return parent.initializer !== undefined && isFunction(unwrap(parent.initializer));
}
