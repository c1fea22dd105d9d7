import ts from 'typescript';
import { Project } from '../../analysis/project';
import {
  accessOn,
  calleeName,
  chainedCalls,
  hasModifier,
  isAwaited,
  ownerOf,
  withWrappers,
  type CallNode,
} from '../../syntax/nodes';
import { laterMentionsOf } from '../../analysis/timeouts/request-handles';
import type { Draft } from '../edits/draft';
import { bare } from '../edits/options';
import { withhold } from '../fix';
import { isCallback } from '../options-argument';
import type { Site } from '../site';
import { SETTLES, staysPlainPromise } from './promise-uses';

const READS_BODY = /^(json|text|buffer|arrayBuffer|blob|bytes|formData)$/;
const OUTLIVES_PROMISE = /^(autoPaging\w+|iter\w*|pipe|on|once|end|cancel|abort)$/;

const NOT_A_PROMISE = {
  observable: 'an observable',
  handle: 'a stream or handle',
  iterable: 'an iterator that makes many requests',
};

/** The expression that goes inside the policy: the call, with the methods that build on it. */
export function wrapTarget(draft: Draft, { node, form, entry, call }: Site): CallNode {
  const { returns = 'promise' } = form;
  const chain = chainedCalls(node);
  const asPromise = returns === 'handle' && calleeName(chain[0] ?? node) === 'promise' ? chain[0] : undefined;
  if (asPromise) return asPromise;
  if (returns === 'observable') return awaitedObservable(node);
  if (returns === 'handle' || returns === 'iterable')
    withhold(`it returns ${NOT_A_PROMISE[returns]}, not a promise`);
  const last = node.arguments?.at(-1);
  if (last && node.arguments?.[0] !== last && isCallback(bare(last))) withhold('it takes a callback');
  if (ts.isOptionalChain(node)) withhold('it is an optional call, which may not return a promise');
  if (returns === 'promise') return node;

  const settled = chain.findIndex((each) => SETTLES.test(calleeName(each) ?? ''));
  const built = settled < 0 ? chain : chain.slice(0, settled);
  const lasting = built.map((each) => calleeName(each) ?? '').find((name) => OUTLIVES_PROMISE.test(name));
  if (lasting) withhold(`${lasting} goes on after the first response`);
  const target = built.at(-1) ?? node;
  const isOnlyAwaited =
    settled >= 0 ||
    isUsedAsPromise(target, returns === 'lazy-builder') ||
    // A body shortcut gives a promise, though got's can also be cancelled.
    (target !== node &&
      returns === 'extended-promise' &&
      READS_BODY.test(calleeName(target) ?? '') &&
      (entry.hasPlainShortcuts || staysPlainPromise(new Project(draft.workspace), target)));
  return isOnlyAwaited || (call.effect !== 'read' && returns !== 'lazy-builder' && isDropped(target))
    ? target
    : withhold(`its result is more than a promise in ${entry.label}, and is not simply awaited`);
}

/** Nest's `firstValueFrom(http.get(…))`. */
function awaitedObservable(node: CallNode): CallNode {
  const last = chainedCalls(node).at(-1) ?? node;
  const { parent } = last;
  if (calleeName(last) === 'toPromise') return last;
  const isAwaitedWhole =
    ts.isCallExpression(parent) && /^(first|last)ValueFrom$/.test(calleeName(parent) ?? '');
  // An operator could hide a failure from the breaker, or retry inside it.
  return isAwaitedWhole && last === node
    ? parent
    : withhold(`it returns ${NOT_A_PROMISE.observable}, not a promise`);
}

function isDropped(node: ts.Node): boolean {
  return ts.isExpressionStatement(node.parent) || ts.isVoidExpression(node.parent);
}

function isUsedAsPromise(node: ts.Node, isLazy: boolean): boolean {
  if (isAwaited(node) || SETTLES.test(accessOn(node)?.name.text ?? '')) return true;
  const { parent } = withWrappers(node);
  if (ts.isArrayLiteralExpression(parent)) return /^Promise\.\w+\(/.test(parent.parent.getText());
  if (ts.isReturnStatement(parent) || ts.isArrowFunction(parent)) {
    const owner = ownerOf(node);
    const type = ts.isFunctionLike(owner) ? owner.type?.getText() : undefined;
    return (
      hasModifier(owner, ts.SyntaxKind.AsyncKeyword) || /^Promise</.test(type ?? '') || isMappedForAll(owner)
    );
  }
  // A builder sends nothing until it is awaited, and a policy would send it at once.
  const mentions = isLazy ? [] : laterMentionsOf(node);
  return mentions.length > 0 && mentions.every(isAwaited);
}

function isMappedForAll({ parent }: ts.Node): boolean {
  return (
    parent &&
    ts.isCallExpression(parent) &&
    calleeName(parent) === 'map' &&
    /^Promise\.\w+\(/.test(parent.parent.getText())
  );
}
