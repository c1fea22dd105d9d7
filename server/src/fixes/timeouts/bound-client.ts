import ts from 'typescript';
import type { OutboundCall } from '../../analysis/inventory';
import { sameSpan } from '../../analysis/same-span';
import { calleeName, receiverOf, withWrappers, type CallNode } from '../../analysis/syntax/nodes';
import { declarationOf } from '../../analysis/syntax/scopes';
import type { Bound } from '../../catalog/client-entry';
import { matches } from '../../catalog/lookup';
import type { Reviewer } from '../../reviewer';
import type { Draft } from '../edits/draft';
import { objectOf, setOptions, slotAt, type Option, type OptionsSlot } from '../edits/options';
import { insertStatementAfter } from '../edits/statements';
import { numeral } from '../edits/style';
import { withhold } from '../fix';
import { allCalls, type Site, siteOf } from '../site';
import { numberOption } from './bound-call';
import { timeoutMsFor } from './budget';

export function clientBound({ bounds }: Pick<Site, 'bounds'>): Bound | undefined {
  return bounds.find((bound) =>
    bound.mechanism === 'number-option'
      ? bound.on === 'client' && !bound.needs && !bound.droppedBy
      : bound.mechanism === 'setter' && bound.style === 'call',
  );
}

/** The timeouts that the calls on the same client would each be given, leaving out those that have one. */
export function timeoutsOnClient(draft: Draft, reviewer: Reviewer, site: Site): number[] {
  const isSibling = ({ client, clientCreation, timeout }: OutboundCall): boolean =>
    (sameSpan(clientCreation, site.call.clientCreation) ||
      (client === site.call.client && !clientCreation && !site.call.clientCreation)) &&
    (timeout.state !== 'present' || !timeout.setAt);
  const timeouts = [timeoutMsFor(draft, site, clientBound(site))];
  for (const call of allCalls(draft, reviewer).filter(isSibling)) {
    if (sameSpan(call.at, site.call.at)) continue;
    draft.attempt(() => timeouts.push(timeoutMsFor(draft, siteOf(draft, call), clientBound(site))));
  }
  return timeouts;
}

/** Sets the timeout where the client is made. Its slowest call decides the value, unless one is given. */
export function boundClient(
  draft: Draft,
  reviewer: Reviewer,
  site: Site,
  given?: { ms: number; others: Option[] },
): void {
  const { entry, call } = site;
  const bound = clientBound(site) ?? withhold(`${entry.label} has no timeout for this call`);
  const made = call.clientCreation && draft.callAt(call.clientCreation);
  const file = made?.getSourceFile().fileName ?? site.file;
  draft.once(`client timeout ${file} ${made?.pos ?? entry.id}`, () => {
    const ms = numeral(
      given?.ms ?? Math.max(...timeoutsOnClient(draft, reviewer, site)),
      draft.styleOf(file),
    );
    if (bound.mechanism === 'setter')
      return callSetter(
        draft,
        site,
        made,
        `${bound.member}(${bound.within ? objectOf([{ name: bound.within, value: ms }]) : ms})`,
      );
    if (!made || bound.mechanism !== 'number-option')
      withhold('the place where its client is made is not known');
    setOptions(draft, creationOptions(site, made), [
      numberOption(bound.option, ms),
      ...(given?.others ?? []),
    ]);
  });
}

function creationOptions({ entry }: Site, made: CallNode): OptionsSlot {
  const name = calleeName(made) ?? '';
  const derivation = entry.derivations?.find(({ path }) => matches(path, `${name}()`));
  const forms = entry.clients.filter(({ options }) => options !== undefined);
  const named = forms.find(({ path }) => matches(path, `${name}()`));
  const index = entry.sendsThrough ? 0 : (derivation ?? named ?? forms[0])?.options;
  // These take another client or a transport, and have no options of their own.
  if (
    index === undefined ||
    (/^(from|create(Promise)?Client|HttpService)$/.test(name) && entry.id !== 'supabase')
  ) {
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
