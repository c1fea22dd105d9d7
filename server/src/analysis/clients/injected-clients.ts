import ts from 'typescript';
import type { ClientEntry } from '../../catalog/client-entry';
import { packageNameOf } from '../../catalog/lookup';
import type { Project } from '../project';
import { accessesNamed, callsWithin, identifiersNamed } from '../../syntax/file-index';
import {
  accessOn,
  assignmentTo,
  callOf,
  hasModifier,
  isAssignment,
  isCall,
  keyOf,
  ownerOf,
  unwrap,
  withWrappers,
  type CallNode,
} from '../../syntax/nodes';
import { declarationOf, referencesTo } from '../../syntax/scopes';
import { query } from '../query';
import { thisIn } from '../values/classes';
import { descendantsOf } from '../values/descendants';
import { argumentOf, evaluate } from '../values/evaluate';
import { invocationOf, openFrame, openPoint } from '../values/frames';
import { resultOf } from '../values/invoke';
import { member } from '../values/members';
import { madeBy, ofKind, UNKNOWN, unionOver, type Invocation, type Values } from '../values/value';
import { clientsAlong, type Client, type LibraryCall } from './library-call';

/**
 * A client that is known only by its type is taken to be one of those that the project makes and hands on. It
 * stays as it is if there is none.
 */
export function withInjectedClients(found: LibraryCall): LibraryCall[] {
  const { client, entry } = found;
  if (!client.declaredAt) return [found];
  const candidates = entry.injectedByModule
    ? clientsRegistered(found, client.declaredAt, entry.injectedByModule)
    : clientsMade(found, client.declaredAt);
  if (candidates.length === 0) return [found];
  return candidates.map(({ value, creations }) => ({
    ...found,
    client: { value, creations: [...creations, ...client.creations] },
  }));
}

/** Whether the call is made for instances that may each have an address of their own. */
export function servesSeveralInstances(calls: LibraryCall[]): boolean {
  const hasSubclasses = ({ frame }: Invocation): boolean =>
    ofKind(thisIn(frame), 'instance').some(
      ({ of, made }) => !made && descendantsOf(of.node, frame).length > 1,
    );
  return calls.some((found) => withInjectedClients(found).length > 1 || hasSubclasses(found.call));
}

function clientsMade({ call, client, entry }: LibraryCall, declaredAt: ts.Node): Client[] {
  const all = clientsMadeFrom(call.frame.project, entry, packageNameOf(client.value.module));
  const makerOf = ({ value }: Client): CallNode | undefined => madeBy(value)?.node;
  const fitsType = (each: Client): boolean => !entry.typesDiffer || lastNameOf(each) === lastNameOf(client);
  const reachable = all.filter((each) => fitsType(each) && mayBeHandedOn(makerOf(each)));
  // A value that is built here and given the type, as a proxy is, stands for a client of this file.
  const isBuiltHere =
    ts.isAssertionExpression(declaredAt.parent) ||
    (ts.isVariableDeclaration(declaredAt.parent) && declaredAt.parent.initializer !== undefined);
  const own = reachable.filter((each) => makerOf(each)?.getSourceFile() === declaredAt.getSourceFile());
  return isBuiltHere && own.length > 0 ? own : reachable;
}

function lastNameOf({ value }: Client): string | undefined {
  return /(\w+)\W*$/.exec(value.path)?.[1]?.toLowerCase();
}

/** False for a private variable or field that is only ever called. */
function mayBeHandedOn(maker: CallNode | undefined): boolean {
  const uses = maker && privateUsesOfHolder(maker);
  return !uses || uses.some((use) => !accessOn(use) && !callOf(use) && !assignmentTo(use));
}

function privateUsesOfHolder(maker: CallNode): ts.Expression[] | undefined {
  const { parent } = withWrappers(maker);
  if (ts.isVariableDeclaration(parent)) {
    const isExported = hasModifier(parent.parent.parent, ts.SyntaxKind.ExportKeyword);
    return isExported || !ts.isIdentifier(parent.name) ? undefined : referencesTo(parent);
  }
  const name = keyOf(
    ts.isPropertyDeclaration(parent)
      ? parent.name
      : isAssignment(parent) && ts.isPropertyAccessExpression(parent.left)
        ? parent.left.name
        : undefined,
  );
  const field = ts.findAncestor(maker, ts.isClassLike)?.members.find((each) => keyOf(each.name) === name);
  const isPrivate = name?.startsWith('#') || (field && hasModifier(field, ts.SyntaxKind.PrivateKeyword));
  return name && isPrivate ? accessesNamed(maker.getSourceFile(), name) : undefined;
}

const clientsMadeFrom = query((project: Project, entry: ClientEntry, name: string): Client[] => {
  return project.sourcesImporting(name).flatMap((source) =>
    callsWithin(source)
      .filter((node) => startsFromPackage(project, node, name))
      .flatMap((node) =>
        ofKind(evaluate(node, openPoint(project, node).frame), 'external')
          .filter((value) => packageNameOf(value.module) === name && madeBy(value)?.node === node)
          .flatMap((value) =>
            clientsAlong(value, entry).filter((each) => each.value === value && !each.declaredAt),
          ),
      ),
  );
});

/** Spares working out the result of every other call in the file. */
function startsFromPackage(project: Project, call: CallNode, name: string): boolean {
  let root = unwrap(call.expression);
  while (isCall(root) || ts.isPropertyAccessExpression(root)) root = unwrap(root.expression);
  if (!ts.isIdentifier(root)) return root.kind === ts.SyntaxKind.ImportKeyword;
  const declaration = declarationOf(root);
  if (!declaration) return root.text === 'require';
  if (!ts.isNewExpression(call) && !ts.isSourceFile(ownerOf(declaration))) return false;
  const values = evaluate(root, openPoint(project, root).frame);
  return ofKind(values, 'external').some(({ module }) => packageNameOf(module) === name);
}

/** A class is given the client of the module that provides it, as Nest does with `HttpModule.register(…)`. */
function clientsRegistered(
  { call, client }: LibraryCall,
  declaredAt: ts.Node,
  moduleClass: string,
): Client[] {
  const { project } = call.frame;
  const className = ts.findAncestor(declaredAt, ts.isClassLike)?.name?.text;
  const modules = project.sourcesUsing(moduleClass);
  const own = modules.filter(
    (source) =>
      className && identifiersNamed(source, className).some(({ parent }) => !ts.isClassLike(parent)),
  );
  const uses = (own.length > 0 ? own : modules)
    .flatMap((source) => identifiersNamed(source, moduleClass))
    .map((name) =>
      ts.isPropertyAccessExpression(name.parent) && name.parent.name === name ? name.parent : name,
    );
  const bare: Client = { value: client.value, creations: [] };
  const clients = uses.flatMap((use): Client[] => {
    const access = accessOn(use);
    const node = access && callOf(access);
    if (!node) return isImportedBare(use) ? [bare] : [];
    const made = invocationOf(openPoint(project, node));
    const options =
      access.name.text === 'register' ? argumentOf(made, 0) : factoryResult(argumentOf(made, 0));
    return [{ value: client.value, creations: [{ made, options }] }];
  });
  return clients.length > 0 ? clients : [bare];
}

function isImportedBare({ parent }: ts.Node): boolean {
  const property = parent.parent;
  return (
    ts.isArrayLiteralExpression(parent) &&
    ts.isPropertyAssignment(property) &&
    property.name.getText() === 'imports'
  );
}

function factoryResult(options: Values): Values {
  return unionOver(member(options, 'useFactory'), (factory) =>
    factory.kind === 'function' ? resultOf(openFrame(factory.node, factory.closure)) : UNKNOWN,
  );
}
