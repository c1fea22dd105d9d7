import { posix } from 'node:path';
import ts from 'typescript';
import { isAssignment, isFunction, keyOf, nameOf, withWrappers } from '../../syntax/nodes';
import { relativePath } from '../../workspace/paths';
import type { Dependency } from '../inventory';
import { thisIn } from '../values/classes';
import type { Frame } from '../values/frames';
import type { Invocation } from '../values/value';
import type { LibraryCall } from './library-call';
import { namesOnlyPurpose, tellingPartOf, tellingPartOfAddress } from './telling-words';

/** A class that stands for one service. */
const CLIENT_CLASS = /(API|Api|Client|Adapter|Provider|Driver|Agent|Gateway|Connector|Sdk|SDK)$/;
/** A framework chooses these names, so every file has them. */
const CONVENTIONAL =
  /^(GET|POST|PUT|PATCH|DELETE|handler?|run|main|execute|default|loader|action|fetch|send|constructor)$/;

/**
 * Names a dependency whose address is not written out after the code that owns it. `isOneOfSeveral` says
 * that its expression belongs to just one of the instances that make the call.
 */
export function namedByOwner(
  dependency: Dependency,
  site: Invocation,
  found: LibraryCall,
  isOneOfSeveral: boolean,
): Dependency {
  const expression = dependency.name;
  const name = dependency.isHostSupplied
    ? `the hosts of ${placeOf(site)}`
    : serviceName(found, isOneOfSeveral ? undefined : tellingPartOfAddress(expression));
  return name ? { ...dependency, name, expression } : dependency;
}

function serviceName(found: LibraryCall, address: string | undefined): string | undefined {
  const creations = found.client.creations.map(({ made }) => made).reverse();
  const calls = [...creations, ...callersOf(found.call)];
  const classes = calls.flatMap(({ frame }) => classNameIn(frame) ?? []);
  const first = (names: (string | undefined)[]): string | undefined =>
    names.flatMap((name) => tellingPartOf(name ?? '') ?? [])[0];
  const client = first(classes.filter((name) => CLIENT_CLASS.test(name)));
  if (client) return client;
  const owner = first([...creations.map(holderOf), ...calls.flatMap(ownersOf), ...calls.flatMap(foldersOf)]);
  if (!address || !owner) return owner ?? address ?? classes[0];
  if (owner.includes(address)) return owner;
  return namesOnlyPurpose(address) ? `${owner} ${address.toLowerCase()}` : address;
}

/** The call, and those that its run is known to come from. */
function callersOf(call: Invocation): Invocation[] {
  const calls: Invocation[] = [];
  for (let each: Invocation | undefined = call; each; each = each.frame.call) calls.push(each);
  return calls;
}

/** Of the instance, which may be of a subclass of the class that the code stands in. */
function classNameIn(frame: Frame): string | undefined {
  const [self] = thisIn(frame);
  const of = self?.kind === 'instance' ? self.of : self?.kind === 'class' ? self : undefined;
  return of?.node.name?.text;
}

/** The variable or field that a client is kept in. */
function holderOf({ node }: Invocation): string | undefined {
  const { parent } = withWrappers(node);
  if (ts.isVariableDeclaration(parent) || ts.isPropertyDeclaration(parent)) return keyOf(parent.name);
  if (!isAssignment(parent)) return undefined;
  return keyOf(ts.isPropertyAccessExpression(parent.left) ? parent.left.name : parent.left);
}

/** A file such as `externalapi.ts` tells no more than the class `ExternalAPI` in it. */
function ownersOf(call: Invocation): string[] {
  const className = classNameIn(call.frame) ?? '';
  const stem = posix.parse(pathOf(call)).name;
  return stem.startsWith('[') || stem.toLowerCase() === className.toLowerCase()
    ? [className]
    : [className, stem];
}

/** The nearest two within its package, without a route's parameters. */
function foldersOf(call: Invocation): string[] {
  const folders = pathOf(call).split('/').slice(0, -1);
  return folders
    .filter((name) => !/^[[(]/.test(name))
    .slice(-2)
    .reverse();
}

function pathOf({ node, frame }: Invocation): string {
  const { fileName } = node.getSourceFile();
  const { workspace } = frame.project;
  return relativePath(workspace.packageOf(fileName)?.folder ?? workspace.root, fileName);
}

/** The function that a call stands in, or its file where the function's name tells nothing. */
export function placeOf(call: Invocation): string {
  const owner = ts.findAncestor(call.node, (each) => isFunction(each) && nameOf(each) !== undefined);
  const name = owner && isFunction(owner) ? nameOf(owner) : undefined;
  return name && !CONVENTIONAL.test(name) ? name : pathOf(call).split('/').slice(-2).join('/');
}
