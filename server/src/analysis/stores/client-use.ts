import ts from 'typescript';
import { calleeName, callTaking, isAwaited, keyOf, ownerOf, spanOf, withWrappers } from '../../syntax/nodes';
import type { ClientUse } from '../store-client';
import { truthOfValue } from '../values/conditions';
import type { Choice } from './choose-entry';
import { blockingCallFor, type Act } from './client-acts';
import type { Creation } from './creations';
import { isUsedOnce } from './one-off';

/** For a client whose options already settle the matter. It claims nothing. */
export const NOT_FOLLOWED: ClientUse = {
  isEveryUseVisible: false,
  onlySubscribes: false,
  isScript: false,
  isConnectAwaitedFirst: false,
  hasErrorListener: false,
  bindsBeforeUse: false,
};

export function useOf(creation: Creation, choice: Choice, acts: readonly Act[]): ClientUse {
  const first = (deed: Act['deed']): ts.Node | undefined => acts.find((act) => act.deed === deed)?.node;
  const [escapes, works] = [first('escapes'), first('works')];
  const blocks = first('blocks') ?? (escapes && blockingCallFor(creation, choice.entry));
  // A copy that subscribes says nothing of an original that has gone out of sight.
  const subscribes = acts.some(({ deed, isOnCopy }) => deed === 'subscribes' && !(isOnCopy && escapes));
  return {
    isEveryUseVisible: !escapes,
    escapesAt: escapes && spanOf(escapes),
    blocksAt: blocks && spanOf(blocks),
    worksAt: works && spanOf(works),
    onlySubscribes: subscribes && !first('commands'),
    isScript: isUsedOnce(creation, choice, acts),
    isConnectAwaitedFirst: isConnectAwaitedFirst(creation, acts),
    hasErrorListener: acts.some(listensForErrors),
    bindsBeforeUse: bindsBeforeUse(choice, acts),
  };
}

/** The code that makes it also sets a timer that closes it. */
export function isClosedByTimer({ node }: Creation, acts: readonly Act[]): boolean {
  return acts.some((act) => {
    const timer = act.deed === 'closes' ? callTaking(ownerOf(act.node))?.call : undefined;
    return timer && calleeName(timer) === 'setTimeout' && timer.getSourceFile() === node.getSourceFile();
  });
}

/** In a function: a module's own `finally` may be the end of a server's life. */
export function isClosedInFinally(acts: readonly Act[]): boolean {
  const isFinally = (node: ts.Node): boolean =>
    node.parent !== undefined && ts.isTryStatement(node.parent) && node.parent.finallyBlock === node;
  return acts.some(
    ({ deed, node }) =>
      deed === 'closes' &&
      ts.findAncestor(node, isFinally) !== undefined &&
      !ts.isSourceFile(ownerOf(node)) &&
      acts.some((act) => act.deed === 'commands' && ownerOf(act.node) === ownerOf(node)),
  );
}

function isConnectAwaitedFirst({ node }: Creation, acts: readonly Act[]): boolean {
  const opening = acts.find(({ deed }) => deed === 'opens');
  const call = opening?.kind === 'member' ? opening.call : undefined;
  if (!call || !isAwaited(call) || acts.some(({ deed }) => deed === 'copies')) return false;
  const [made, opened] = [node, call].map((each) => ts.findAncestor(each, ts.isStatement));
  if (!made || made === opened) return made !== undefined;
  // In a field or an outer variable, other code could find it while it connects.
  if (!ts.isVariableStatement(made) || made.parent !== opened?.parent) return false;
  if (!ts.isExpressionStatement(withWrappers(call).parent)) return false;
  return acts.every(
    (act) =>
      act === opening ||
      act.deed === 'nothing' ||
      act.node.getSourceFile() !== call.getSourceFile() ||
      act.node.pos >= call.end,
  );
}

function listensForErrors(act: Act): boolean {
  if (act.kind !== 'member') return act.deed === 'awaits-event';
  const isListening = /^(on|once|addListener|addEventListener)$/.test(act.name);
  return act.name === 'onerror' || (isListening && keyOf(act.call?.arguments?.[0]) === 'error');
}

function bindsBeforeUse({ entry, given }: Choice, acts: readonly Act[]): boolean {
  const binding = entry.methods?.binding;
  if (!binding) return false;
  const repeats = given
    .slots(binding.option)
    .every(({ values }) => values.every((each) => truthOfValue(each)));
  const binds = acts.filter((act) => act.kind === 'member' && act.name === binding.method);
  const isBound = ({ node }: Act): boolean =>
    binds.some((bind) => ownerOf(bind.node) === ownerOf(node) && bind.node.pos <= node.pos);
  return repeats || acts.every((act) => act.deed !== 'escapes' && (act.deed !== 'commands' || isBound(act)));
}
