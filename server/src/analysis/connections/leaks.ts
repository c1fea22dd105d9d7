import ts from 'typescript';
import { BOOKKEEPING, CLOSES_POOL, CONNECTIONS, type ConnectionEntry } from '../../catalog/connections';
import { matches, packageNameOf, storesOf } from '../../catalog/lookup';
import { callsOf, callsWithin } from '../../syntax/file-index';
import {
  calleeName,
  chainedCalls,
  contains,
  isAssignment,
  isAwaited,
  isCall,
  isFunction,
  nodesWithin,
  ownerOf,
  receiverOf,
  spanOf,
  unwrap,
  withWrappers,
  type CallNode,
} from '../../syntax/nodes';
import { declarationOf, referencesTo } from '../../syntax/scopes';
import { callChainsTo } from '../chains/call-chains';
import { calleesOf } from '../graph/resolve';
import type { ConnectionLeak } from '../inventory';
import type { Project } from '../project';
import { evaluate } from '../values/evaluate';
import { invocationOf, openPoint, pointOf } from '../values/frames';
import { GLOBALS, ofKind, type External, type Invocation } from '../values/value';
import { textsIn, useOf, type ConnectionUse } from './connection-uses';
import { heldExitsOf, type HeldExit } from './held-exits';

const METHODS = [...new Set(CONNECTIONS.map(({ method }) => method))];

/** Told without parsing the file, and whatever its marks are. */
export function mayTakeConnection(project: Project, file: string): boolean {
  return project.read('callsMethod', file, METHODS.join());
}

/** The pooled connections that some proven path does not give back. */
export function leaksIn(project: Project, source: ts.SourceFile): ConnectionLeak[] {
  if (!mayTakeConnection(project, source.fileName)) return [];
  return callsWithin(source)
    .filter((node) => METHODS.includes(calleeName(node) ?? '') && receiverOf(node))
    .flatMap((node) => leakAt(project, node) ?? []);
}

/** Where a taken connection is kept, and the code that can still give it back. */
interface Holder {
  variable?: ts.Declaration;
  block: ts.Node;
  /** It is handed to a callback, so it is held from the start of the block. */
  given?: 'with-error' | 'alone';
}

function leakAt(project: Project, node: CallNode): ConnectionLeak | undefined {
  const holder = holderOf(node);
  if (!holder || closesPool(node)) return undefined;
  const take = invocationOf(openPoint(project, node));
  const entry = entryOf(take, holder);
  if (!entry) return undefined;
  const mentions = (holder.variable ? referencesTo(holder.variable) : []).filter(
    (each) => each.parent !== withWrappers(node).parent,
  );
  const uses = mentions.map((each) => useOf(each, entry));
  if (uses.some((use) => mayGiveAway(use, take, holder))) return undefined;

  const releases = uses.flatMap((use) => (use.kind === 'release' ? use.node : []));
  const firstQuery = uses.find(({ kind }) => kind === 'query')?.node;
  if (entry.isLazy && !firstQuery) return undefined;
  const exit: HeldExit | undefined =
    releases.length === 0
      ? { kind: 'end', node: holder.block }
      : heldExitsOf(holder.block, {
          take: holder.given ? undefined : node,
          releases,
          mentions,
          canReject,
        }).find((each) => !entry.isLazy || !firstQuery || each.node.end > firstQuery.pos);
  if (!exit || !runsOften(take, firstQuery !== undefined)) return undefined;
  return {
    at: spanOf(node.expression),
    expression: spanOf(node),
    form: CONNECTIONS.indexOf(entry),
    holds: entry.gives,
    lostBy: releases.length === 0 ? 'no-release' : exit.kind,
    lostAt: exit.kind === 'end' ? undefined : spanOf(exit.node),
  };
}

/** One connection that start-up keeps does not drain a pool. One that is never queried is usually such a check. */
function runsOften(take: Invocation, isQueried: boolean): boolean {
  return callChainsTo(take).some(({ entry }) => (entry ? entry.kind !== 'start-up' : isQueried));
}

function holderOf(take: CallNode): Holder | undefined {
  const owner = ownerOf(take);
  const [chained] = isAwaited(take) ? [] : chainedCalls(take);
  const isThen = chained !== undefined && calleeName(chained) === 'then';
  const callback = (isThen ? chained : take).arguments?.find(isFunction) as
    ts.FunctionLikeDeclaration | undefined;
  if (callback) return holderIn(callback, isThen);
  if (!isFunction(owner) || !owner.body || owner.asteriskToken) return undefined;
  const { parent } = withWrappers(take);
  if (ts.isExpressionStatement(parent)) return { block: owner.body };
  const isAssigned = isAssignment(parent) && parent.operatorToken.kind === ts.SyntaxKind.EqualsToken;
  const variable = isAssigned && ts.isIdentifier(parent.left) ? declarationOf(parent.left) : parent;
  if (!variable || !ts.isVariableDeclaration(variable) || !ts.isIdentifier(variable.name)) return undefined;
  const list = variable.parent;
  if (ownerOf(variable) !== owner || list.flags & ts.NodeFlags.Using) return undefined;
  if (!ts.isVariableStatement(list.parent) || (isAssigned && !ts.isExpressionStatement(parent.parent)))
    return undefined;
  const scope = list.parent.parent;
  return { variable, block: list.flags & ts.NodeFlags.BlockScoped && ts.isBlock(scope) ? scope : owner.body };
}

function holderIn({ parameters, body }: ts.FunctionLikeDeclaration, isAlone: boolean): Holder | undefined {
  const [variable, release] = parameters.slice(isAlone ? 0 : 1);
  if (!body || !variable || !ts.isIdentifier(variable.name)) return undefined;
  if (release && referencesTo(release).length > 0) return undefined;
  return { variable, block: body, given: isAlone ? 'alone' : 'with-error' };
}

function closesPool(take: CallNode): boolean {
  const pool = receiverOf(take)?.getText();
  return callsOf(ownerOf(take)).some(
    (call) => matches(CLOSES_POOL, calleeName(call) ?? '') && receiverOf(call)?.getText() === pool,
  );
}

function entryOf(take: Invocation, { given }: Holder): ConnectionEntry | undefined {
  const method = calleeName(take.node) ?? '';
  const callees = calleesOf(take);
  if (callees.some(({ kind }) => kind === 'function')) return undefined;
  const entries = ofKind(callees, 'external').flatMap((callee) => {
    const found = CONNECTIONS.find(
      (each) =>
        each.method === method &&
        each.packages.includes(packageNameOf(callee.module)) &&
        matches(each.on, callee.parent?.path ?? ''),
    );
    return found || !saysNothing(callee) ? [found] : [];
  });
  const [entry] = entries;
  if (!entry || entries.includes(undefined)) return undefined;
  if (given === 'with-error') return entry.takesCallback ? entry : undefined;
  // A function that is passed by name makes the transaction a managed one, and only options are known not to be one.
  const takesOnlyOptions = take.args.every((each) =>
    evaluate(each, take.frame).every(({ kind }) => kind === 'object' || kind === 'constant'),
  );
  return takesOnlyOptions && (given || entry.isLazy || isAwaited(take.node)) ? entry : undefined;
}

/** What is kept on a global, or given by a framework that is handed the class, tells nothing against the other values. */
function saysNothing({ module, path }: External): boolean {
  return module === GLOBALS || (path.includes('<') && storesOf(module).length === 0);
}

function mayGiveAway(
  { kind, node }: ConnectionUse,
  { frame }: Invocation,
  { block, given }: Holder,
): boolean {
  if (kind === 'escape') return true;
  // With callbacks, and from inside another function, the order of things is not known.
  if (kind === 'release') return given === 'with-error' || ownerOf(node) !== ownerOf(block);
  // A method of the project's own may share its name with one of the library's.
  return (
    isCall(node) && calleesOf(invocationOf(pointOf(node, frame))).some((each) => each.kind === 'function')
  );
}

const NEVER_REJECTS = /^(allSettled|Promise|resolve|setTimeout|setImmediate|sleep|delay|wait)$/;

function canReject({ expression }: ts.AwaitExpression): boolean {
  const work = unwrap(expression);
  if (!isCall(work) && !ts.isTaggedTemplateExpression(work)) return false;
  const name = isCall(work) ? (calleeName(work) ?? '') : '';
  if (name === 'catch')
    return nodesWithin(work).some(
      (each) => ts.isThrowStatement(each) && !contains((work as CallNode).expression, each),
    );
  if (NEVER_REJECTS.test(name) || matches(BOOKKEEPING.methods, name)) return false;
  return !BOOKKEEPING.statements.test(textsIn(work)[0] ?? '');
}
