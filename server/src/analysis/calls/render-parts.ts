import ts from 'typescript';
import { MEMOIZED_RENDER } from '../../catalog/rendering';
import { calleeName, callTaking, keyOf, nodesWithin } from '../../syntax/nodes';
import { referencesTo } from '../../syntax/scopes';
import { edgesFrom } from '../chains/edges';
import type { LibraryCall } from '../clients/library-call';
import { optionAt } from '../clients/options';
import { ValueReader } from '../graph/value-reader';
import type { RenderPart } from '../inventory';
import type { Frame } from '../values/frames';

/** One item for each way in which a server render reaches a read that its framework memoizes. */
export function renderPartsOf(found: LibraryCall, method: string | undefined): RenderPart[] | undefined {
  if (!isMemoized(found, method)) return undefined;
  const parts: RenderPart[] = [];
  const visits = new Map<Frame, number>();
  const pending = [found.call.frame];
  for (const frame of pending) {
    const count = (visits.get(frame) ?? 0) + 1;
    visits.set(frame, count);
    // Two ways through a function prove as much as more would.
    if (count > 2 || ts.isSourceFile(frame.owner) || isCached(frame.owner)) continue;
    const callers = edgesFrom(frame).flatMap(({ call }) => call?.frame ?? []);
    if (callers.length === 0) parts.push(...partsAt(frame.owner));
    for (const caller of callers) pending.push(caller);
  }
  return parts.length > 0 ? parts : undefined;
}

function isMemoized(found: LibraryCall, method = 'GET'): boolean {
  const { node, frame } = found.call;
  if (found.entry.id !== MEMOIZED_RENDER.client || !MEMOIZED_RENDER.methods.includes(method)) return false;
  const { dependencies = {} } = frame.project.workspace.packageOf(node.getSourceFile().fileName) ?? {};
  if (!(MEMOIZED_RENDER.package in dependencies)) return false;
  return !optionAt(found, 'call', 'signal', new ValueReader('all-callers')).every(
    ({ node: written, values }) => written && values.every(({ kind }) => kind === 'external'),
  );
}

function isCached(owner: ts.Node): boolean {
  const isGivenToCache = (node: ts.Node): boolean => {
    const taker = callTaking(node)?.call;
    return taker !== undefined && MEMOIZED_RENDER.caches.test(calleeName(taker) ?? '');
  };
  const declaration = ts.isVariableDeclaration(owner.parent) ? owner.parent : owner;
  const isNamed = ts.isVariableDeclaration(declaration) || ts.isFunctionDeclaration(declaration);
  const mentions = isNamed ? referencesTo(declaration) : [owner];
  const { body } = owner as ts.FunctionLikeDeclaration;
  const firsts = [owner.getSourceFile().statements[0], body && ts.isBlock(body) && body.statements[0]];
  return (
    (mentions.length > 0 && mentions.every(isGivenToCache)) ||
    firsts.some(
      (first) =>
        first &&
        ts.isExpressionStatement(first) &&
        MEMOIZED_RENDER.cacheDirective.test(keyOf(first.expression) ?? ''),
    )
  );
}

/** What a function that no code calls is to a render. A component may be shown any number of times. */
function partsAt(owner: ts.Node): RenderPart[] {
  const { fileName } = owner.getSourceFile();
  const isPage = MEMOIZED_RENDER.page.test(fileName);
  const part = isPage ? { page: fileName } : {};
  const isComponent = nodesWithin(owner).some(
    (node) => ts.isJsxOpeningLikeElement(node) || ts.isJsxFragment(node),
  );
  if (!isPage && !MEMOIZED_RENDER.aroundPages.test(fileName)) return isComponent ? [part, part] : [];
  const isDefault = /^export default\b/.test(ts.findAncestor(owner, ts.isStatement)?.getText() ?? '');
  return isComponent && !isDefault && isShownInFile(owner) ? [part, part] : [part];
}

function isShownInFile(component: ts.Node): boolean {
  const name = ts.getNameOfDeclaration(component as ts.Declaration)?.getText();
  return nodesWithin(component.getSourceFile()).some(
    (node) => ts.isJsxOpeningLikeElement(node) && node.tagName.getText() === name,
  );
}
