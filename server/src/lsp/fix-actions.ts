import {
  CodeActionKind,
  CodeActionTriggerKind,
  type CodeAction,
  type CodeActionParams,
  type Command,
  type Range,
  type ServerCapabilities,
} from 'vscode-languageserver';
import { fixTimeoutsIn } from '../fixes/fix-all';
import { usesPrettier } from '../fixes/formatting/prettier-config';
import type { Outcome } from '../fixes/work-out';
import { blindSpotChoices } from './blind-spot-actions';
import type { Choice } from './choice';
import { supportOf } from './client-support';
import {
  applyFromServer,
  editAndFollowUp,
  fitsInAction,
  followUpCommand,
  refusal,
  registerFollowUps,
  show,
  type WriteFiles,
} from './fix-delivery';
import { offersAt } from './fix-offers';
import { onCommand } from './requests';
import type { Session } from './session';
import { toDiagnostic } from './to-diagnostics';

const FIX_ALL = `${CodeActionKind.SourceFixAll}.seawall`;
const APPLY_FIX = 'seawall.applyFix';

interface Place {
  uri: string;
  range: Range;
  isOnSave?: boolean;
}

/** What it takes to find a choice again when it is chosen. */
interface Deferred extends Place {
  version: number | undefined;
  title: string;
}

export function registerFixes(session: Session, write: WriteFiles): void {
  session.connection.onCodeAction((params) => actionsFor(session, params));
  session.connection.onCodeActionResolve((action) => resolve(session, action));
  registerFollowUps(session);
  onCommand(session, APPLY_FIX, async ([data]) => {
    const { file, outcome } = chosen(session, data as Deferred);
    if ('withheld' in outcome) show(session, refusal(outcome.withheld));
    else await applyFromServer(session, file, outcome, write);
  });
}

export function codeActionProviderOf(session: Session): ServerCapabilities['codeActionProvider'] {
  const codeActionKinds = [CodeActionKind.QuickFix, CodeActionKind.RefactorRewrite, FIX_ALL];
  const { actionLiterals, resolvedEdits } = supportOf(session);
  return actionLiterals ? { codeActionKinds, resolveProvider: resolvedEdits } : true;
}

function choicesAt(session: Session, file: string, { uri, range, isOnSave = false }: Place): Choice[] {
  const fixes = offersAt(session, uri, range).map(({ fix, findings, outcome }) => ({
    title: fix.title,
    kind: findings.length > 0 ? CodeActionKind.QuickFix : CodeActionKind.RefactorRewrite,
    findings,
    isPreferred: fix.isPreferred,
    outcome,
  }));
  const all: Choice = {
    title: 'Add all missing timeouts',
    kind: FIX_ALL,
    // On save nobody looks at the value, so only one from the configuration is written.
    outcome: () => fixTimeoutsIn(session.reviewerOf(file), file, isOnSave),
  };
  return [...fixes, ...blindSpotChoices(session, file, range), all];
}

async function actionsFor(
  session: Session,
  { textDocument: { uri }, range, context }: CodeActionParams,
): Promise<(CodeAction | Command)[]> {
  const file = session.fileOf(uri);
  if (file === undefined) return [];
  const isAskedFor = (kind: string): boolean =>
    context.only?.some((each) => `${kind}.`.startsWith(`${each}.`)) ?? kind !== FIX_ALL;
  const support = supportOf(session);
  const isAutomatic = context.triggerKind === CodeActionTriggerKind.Automatic;
  const place = { uri, range, isOnSave: isAutomatic };
  const version = session.documents.get(uri)?.version;
  const canDefer = support.resolvedEdits && support.createFile;
  // Formatting waits until a fix is chosen, as every move of the cursor asks for them all.
  const formatsLater = canDefer && usesPrettier(session.reviewerOf(file).workspace, file);

  // A menu that the user has asked for is worth the wait for every check. One that follows the cursor is not.
  const listed = choicesAt(session, file, place)
    .filter(({ kind }) => isAskedFor(kind))
    .map((choice) => ({ ...choice, result: choice.outcome(canDefer && (isAutomatic || !!choice.isCertain)) }))
    .filter(
      ({ result }) => !result || ('withheld' in result ? support.disabledActions : result.files.length > 0),
    );
  const preferred = listed.find(({ isPreferred, result }) => isPreferred && !('withheld' in (result ?? {})));
  const pending = listed.map(async (choice): Promise<CodeAction | Command> => {
    const { title, kind, findings = [], result } = choice;
    const data: Deferred = { ...place, version, title };
    const command = { title, command: APPLY_FIX, arguments: [data] };
    if (!support.actionLiterals) return command;
    const action = {
      title,
      kind,
      // Also those that are not shown here, as VS Code puts an action without any at the end of its menu.
      diagnostics: findings.map((finding) => toDiagnostic(session, finding)),
      isPreferred: (support.preferredActions && choice === preferred) || undefined,
    };
    if (!result) return { ...action, title: choice.isCertain ? title : `${title} (not checked yet)`, data };
    if ('withheld' in result) return { ...action, disabled: { reason: sentence(result.withheld) } };
    if (!fitsInAction(session, result)) return { ...action, command };
    if (formatsLater && kind !== FIX_ALL) return { ...action, data };
    return { ...action, ...(await editAndFollowUp(session, file, result)) };
  });
  const ways = isAskedFor(CodeActionKind.QuickFix) ? wayToWrapper(session, place) : [];
  return [...(await Promise.all(pending)), ...ways];
}

function wayToWrapper(session: Session, { uri, range }: Place): (CodeAction | Command)[] {
  const { showDocument, actionLiterals } = supportOf(session);
  const { wrapper, timeout } = session.callAt({ uri, position: range.start }) ?? {};
  if (!showDocument || !wrapper || timeout?.state !== 'absent') return [];
  const title = `Go to ${wrapper.name}, which sends the request without a timeout`;
  const { libraryCall } = wrapper;
  const command = followUpCommand(title, {
    place: session.locationOf({ ...libraryCall, end: libraryCall.start }),
  });
  return [actionLiterals ? { title, kind: CodeActionKind.QuickFix, command } : command];
}

async function resolve(session: Session, action: CodeAction): Promise<CodeAction> {
  if (!action.data) return action;
  const { file, outcome } = chosen(session, action.data as Deferred);
  if (!('withheld' in outcome)) return { ...action, ...(await editAndFollowUp(session, file, outcome)) };
  return { ...action, command: followUpCommand('Say why', refusal(outcome.withheld)) };
}

function chosen(session: Session, data: Deferred): { file: string; outcome: Outcome } {
  const file = session.fileOf(data.uri) ?? '';
  const isCurrent = file !== '' && session.documents.get(data.uri)?.version === data.version;
  const choice = isCurrent
    ? choicesAt(session, file, data).find(({ title }) => title === data.title)
    : undefined;
  return { file, outcome: choice?.outcome(false) ?? { withheld: 'the code has changed' } };
}

function sentence(reason: string): string {
  return `${reason.charAt(0).toUpperCase()}${reason.slice(1)}.`;
}
