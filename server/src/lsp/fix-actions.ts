import {
  CodeActionKind,
  CodeActionTriggerKind,
  LSPErrorCodes,
  MessageType,
  ResponseError,
  ShowMessageNotification,
  type CodeAction,
  type CodeActionParams,
  type Range,
} from 'vscode-languageserver';
import type { Changes } from '../fixes/fix';
import { fixTimeoutsIn } from '../fixes/fix-all';
import { usesPrettier } from '../fixes/formatting/prettier-config';
import { blindSpotActions, declarationEdit, type Declaring } from './blind-spot-actions';
import { toWorkspaceEdit } from './fix-edits';
import { offersAt, type Offer } from './fix-offers';
import { onCommand } from './requests';
import type { Session } from './session';
import { toDiagnostic } from './to-diagnostics';

const FIX_ALL = `${CodeActionKind.SourceFixAll}.seawall`;
const SHOW_NOTES = 'seawall.showFixNotes';

/** What it takes to find an offer again when it is chosen. */
interface Deferred {
  uri: string;
  range: Range;
  version: number | undefined;
  title: string;
}

export function registerFixes(session: Session): void {
  const { connection, capabilities } = session;
  capabilities.codeActionProvider = {
    codeActionKinds: [CodeActionKind.QuickFix, CodeActionKind.RefactorRewrite, FIX_ALL],
    resolveProvider: true,
  };
  connection.onCodeAction((params) => actionsFor(session, params));
  connection.onCodeActionResolve((action) => resolve(session, action));
  onCommand(session, SHOW_NOTES, (notes) => {
    void connection.sendNotification(ShowMessageNotification.type, {
      type: MessageType.Info,
      message: notes.join(' '),
    });
  });
}

async function actionsFor(
  session: Session,
  { textDocument: { uri }, range, context }: CodeActionParams,
): Promise<CodeAction[]> {
  const file = session.fileOf(uri);
  if (file === undefined) return [];
  const isAskedFor = (kind: string): boolean =>
    context.only?.some((each) => `${kind}.`.startsWith(`${each}.`)) ?? kind !== FIX_ALL;
  const support = session.client?.capabilities.textDocument?.codeAction;
  const defers = support?.resolveSupport?.properties.includes('edit') ?? false;

  const offers = offersAt(session, uri, range);
  const isOffered = ({ outcome }: Offer): boolean => !('withheld' in (outcome(defers) ?? {}));
  const preferred = offers.find((offer) => offer.fix.isPreferred && isOffered(offer))?.fix;
  const pending = offers.map(async ({ fix, findings, outcome }): Promise<CodeAction[]> => {
    const kind = findings.length > 0 ? CodeActionKind.QuickFix : CodeActionKind.RefactorRewrite;
    if (!isAskedFor(kind)) return [];
    const { title } = fix;
    const isPreferred = fix === preferred || undefined;
    const action = { title, kind, diagnostics: findings.map((finding) => toDiagnostic(session, finding)) };
    const data: Deferred = { uri, range, title, version: session.documents.get(uri)?.version };
    const result = outcome(defers);
    // Formatting waits until a fix is chosen, as every move of the cursor asks for them all.
    const formatsLater = defers && usesPrettier(session.reviewerOf(file).workspace, file);
    if (!result || (formatsLater && !('withheld' in result))) return [{ ...action, isPreferred, data }];
    if (!('withheld' in result)) return [{ ...(await withChanges(session, action, result)), isPreferred }];
    return support?.disabledSupport ? [{ ...action, disabled: { reason: sentence(result.withheld) } }] : [];
  });
  if (isAskedFor(CodeActionKind.QuickFix))
    pending.push(
      blindSpotActions(session, file, range, { defers, showsDisabled: support?.disabledSupport ?? false }),
    );
  const quick = (await Promise.all(pending)).flat();
  if (!isAskedFor(FIX_ALL)) return quick;

  // On save nobody looks at the value, so only one from the configuration is written.
  const isOnSave = context.triggerKind === CodeActionTriggerKind.Automatic;
  const changes = fixTimeoutsIn(session.reviewerOf(file), file, isOnSave);
  const all = { title: 'Add all missing timeouts', kind: FIX_ALL };
  return changes.files.length > 0 ? [...quick, await withChanges(session, all, changes)] : quick;
}

async function resolve(session: Session, action: CodeAction): Promise<CodeAction> {
  if (!action.data) return action;
  if ('declares' in action.data)
    return { ...action, edit: await declarationEdit(session, action.data as Declaring) };
  const { uri, range, version, title } = action.data as Deferred;
  const isCurrent = session.documents.get(uri)?.version === version;
  const offer = isCurrent ? offersAt(session, uri, range).find(({ fix }) => fix.title === title) : undefined;
  const result = offer?.outcome(false) ?? { withheld: 'the code has changed' };
  if ('withheld' in result)
    throw new ResponseError(LSPErrorCodes.RequestFailed, `Not applied: ${result.withheld}.`);
  return withChanges(session, action, result);
}

async function withChanges(session: Session, action: CodeAction, changes: Changes): Promise<CodeAction> {
  const { notes } = changes;
  const command =
    notes.length > 0 ? { title: 'Show notes', command: SHOW_NOTES, arguments: notes } : undefined;
  return { ...action, edit: await toWorkspaceEdit(session, changes), command };
}

function sentence(reason: string): string {
  return `${reason.charAt(0).toUpperCase()}${reason.slice(1)}.`;
}
