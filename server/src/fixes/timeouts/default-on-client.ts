import ts from 'typescript';
import type { OutboundCall } from '../../analysis/inventory';
import { sameSpan } from '../../analysis/same-span';
import { calleeName, receiverOf, withWrappers, type CallNode } from '../../syntax/nodes';
import { declarationOf } from '../../syntax/scopes';
import type { Bound, ClientEntry } from '../../catalog/client-entry';
import { matches } from '../../catalog/lookup';
import { boundOnClient } from '../../plan/bounds';
import { runsOf } from '../../plan/root';
import { plannedMs, timingOf } from '../../plan/timeout';
import type { Reviewer } from '../../reviewer';
import type { Draft } from '../edits/draft';
import { objectOf, setOptions, slotAt, type OptionsSlot } from '../edits/options';
import { insertStatementAfter } from '../edits/statements';
import { numeral } from '../edits/style';
import { withhold } from '../fix';
import { allCalls, libraryCallOf, siteOf, type Site } from '../site';
import { callBounds, numberOption } from './bound-call';
import { overrideDefault, sharedDefault } from './shared-default';

/** Sets the timeout where the client is made. The calls that need another value get one of their own. */
export function defaultOnClient(draft: Draft, reviewer: Reviewer, call: OutboundCall, keptMs?: number): void {
  const site = siteOf(draft, libraryCallOf(reviewer, call));
  const bound = boundOnClient(site.bounds) ?? withhold(noTimeoutIn(site.entry));
  setOnClient(draft, site, bound, () => {
    const timing = timingOf(bound);
    const others = callsOnClient(draft, reviewer, site.call).filter(
      ({ timeout }) => timeout.state === 'absent',
    );
    if (keptMs !== undefined) return keptMs;
    const { ms, exceptions } = sharedDefault(draft, others.length > 0 ? others : [call], timing);
    // Where only the client takes a timeout, the slowest call decides, and the check judges the others.
    if (callBounds(site).length === 0)
      return Math.max(ms, ...exceptions.map((each) => plannedMs(draft.workspace, each, timing)));
    for (const each of exceptions) overrideDefault(draft, each, timing);
    return ms;
  });
}

function noTimeoutIn({ label, remedy }: ClientEntry): string {
  return remedy
    ? `${label} has no timeout that a fix can set, so ${remedy}`
    : `${label} has no timeout for this call`;
}

function callsOnClient(draft: Draft, reviewer: Reviewer, model: OutboundCall): OutboundCall[] {
  const isSibling = ({ client, clientCreation }: OutboundCall): boolean =>
    model.clientCreation
      ? sameSpan(clientCreation, model.clientCreation)
      : client === model.client && !clientCreation;
  return allCalls(draft, reviewer)
    .filter((each) => !each.wrapper && isSibling(each))
    .flatMap((each) => runsOf(reviewer, each));
}

function setOnClient(draft: Draft, site: Site, bound: Bound, decide: () => number): void {
  const { entry, call } = site;
  const made = call.clientCreation && draft.callAt(call.clientCreation);
  const file = made?.getSourceFile().fileName ?? site.file;
  draft.once(`client timeout ${file} ${made?.pos ?? entry.id}`, () => {
    const wanted = decide();
    const ms = numeral(bound.inSeconds ? wanted / 1000 : wanted, draft.styleOf(file));
    if (bound.mechanism === 'setter') {
      const argument = bound.within ? objectOf([{ name: bound.within, value: ms }]) : ms;
      return callSetter(draft, site, made, `${bound.member}(${argument})`);
    }
    if (!made || bound.mechanism !== 'number-option')
      withhold('the place where its client is made is not known');
    setOptions(draft, creationOptions(site, made), [numberOption(bound.option, ms)]);
  });
}

function creationOptions({ entry }: Site, made: CallNode): OptionsSlot {
  const name = calleeName(made) ?? '';
  const derivation = entry.derivations?.find(({ path }) => matches(path, `${name}()`));
  const forms = entry.clients.filter(({ options }) => options !== undefined);
  const named = forms.find(({ path }) => matches(path, `${name}()`));
  const index = entry.sendsThrough ? 0 : (derivation ?? named ?? forms[0])?.options;
  if (index === undefined || matches(entry.makersWithoutOptions, name)) {
    withhold(`its client comes from ${name}, which takes no timeout`);
  }
  const first = made.arguments?.[0];
  if (index === 0 && first && ts.isStringLiteralLike(first)) withhold('its client is made from a string');
  return slotAt(made, index);
}

function callSetter(draft: Draft, { node }: Site, made: CallNode | undefined, setting: string): void {
  const receiver = receiverOf(node);
  const holder = made
    ? withWrappers(made).parent
    : receiver && ts.isIdentifier(receiver) && declarationOf(receiver);
  const name =
    holder &&
    (ts.isBinaryExpression(holder) ? holder.left : ts.getNameOfDeclaration(holder as ts.Declaration));
  const statement =
    holder && ts.findAncestor(holder, ({ parent }) => ts.isBlock(parent) || ts.isSourceFile(parent));
  if (!name || !statement || ts.isClassDeclaration(statement))
    withhold('its client is not kept in a variable');
  // Beside the client's other settings, or else after the last import.
  const siblings = (statement.parent as ts.Block).statements;
  const isSetUp = (each: ts.Statement): boolean =>
    each === statement ||
    (each.pos > statement.pos &&
      (ts.isImportDeclaration(each) || each.getText().startsWith(`${name.getText()}.set`)));
  insertStatementAfter(draft, siblings.findLast(isSetUp) ?? statement, `${name.getText()}.${setting}`);
}
