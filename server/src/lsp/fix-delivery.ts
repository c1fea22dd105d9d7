import {
  MessageType,
  ShowMessageNotification,
  type CodeAction,
  type Command,
  type Location,
} from 'vscode-languageserver';
import { textAfter, type Changes, type FileChange } from '../fixes/fix';
import { isSourcePath, relativePath } from '../workspace/paths';
import { supportOf } from './client-support';
import { asWorkspaceEdit, formatted } from './fix-edits';
import { onCommand } from './requests';
import type { Session } from './session';

const FOLLOW_UP = 'seawall.followUpFix';
const MAX_NAMED_FILES = 3;

/** Writes every file or none, and throws the reason. `before` is absent for a new file. */
export type WriteFiles = (files: { file: string; before: string | undefined; after: string }[]) => void;

/** What the user is shown once an action has run. */
interface FollowUp {
  message?: string;
  isWarning?: boolean;
  place?: Location;
}

export function registerFollowUps(session: Session): void {
  onCommand(session, FOLLOW_UP, ([followUp]) => show(session, followUp as FollowUp));
}

export function followUpCommand(title: string, followUp: FollowUp): Command {
  return { title, command: FOLLOW_UP, arguments: [followUp] };
}

/** A refusal is news for the user, and no failure of the request. */
export function refusal(reason: string): FollowUp {
  return { message: `Not applied: ${reason}.`, isWarning: true };
}

export function show(session: Session, { message, isWarning, place }: FollowUp = {}): void {
  const { connection } = session;
  if (place && supportOf(session).showDocument) {
    connection.window
      .showDocument({ uri: place.uri, selection: place.range, takeFocus: true })
      .catch((error: Error) => connection.console.warn(error.message));
  }
  const type = isWarning ? MessageType.Warning : MessageType.Info;
  if (message) void connection.sendNotification(ShowMessageNotification.type, { type, message });
}

export function fitsInAction(session: Session, { files }: Changes): boolean {
  const { actionLiterals, createFile } = supportOf(session);
  return actionLiterals && (createFile || !files.some(isNew));
}

/** The parts of an action with which the editor makes the changes. `from` is the file that the user is in. */
export async function editAndFollowUp(
  session: Session,
  from: string,
  changes: Changes,
): Promise<Pick<CodeAction, 'edit' | 'command'>> {
  const { files, notes } = await formatted(session, changes);
  const followUp = followUpOf(session, from, files, notes);
  return {
    edit: asWorkspaceEdit(session, files),
    command: followUp.message ? followUpCommand('Show what changed', followUp) : undefined,
  };
}

/** For a client that cannot take the changes in an action. What it cannot do at all is written to disk. */
export async function applyFromServer(
  session: Session,
  from: string,
  changes: Changes,
  write: WriteFiles,
): Promise<void> {
  const { files, notes } = await formatted(session, changes);
  const { applyEdit, createFile } = supportOf(session);
  const onDisk = files.filter((change) => !applyEdit || (isNew(change) && !createFile));
  const inEditor = files.filter((change) => !onDisk.includes(change));
  const written = onDisk.length > 0 ? [`Wrote ${namesOf(session, onDisk)}.`] : [];
  const followUp = followUpOf(session, from, inEditor, [...written, ...notes]);
  const edit = asWorkspaceEdit(session, inEditor);
  try {
    write(onDisk.map((change) => ({ ...change, after: textAfter(change) })));
  } catch (error) {
    const advice = applyEdit ? '' : '. This editor takes no edits from a server, so save your files first';
    return show(session, refusal(`${(error as Error).message}${advice}`));
  }
  session.changedOnDisk(onDisk.map(({ file }) => session.uriOf(file)));
  const isApplied = inEditor.length === 0 || (await session.connection.workspace.applyEdit(edit)).applied;
  const left = onDisk.length > 0 ? `, so only ${namesOf(session, onDisk)} was written` : '';
  show(session, isApplied ? followUp : refusal(`the editor refused the edit${left}`));
}

/** An editor changes other files out of sight, and may leave them unsaved. */
function followUpOf(session: Session, from: string, files: FileChange[], notes: string[]): FollowUp {
  const others = files.filter(({ file }) => file !== from);
  const [first] = others;
  if (!first) return { message: notes.join(' ') };
  const names = namesOf(session, others);
  const advice =
    files.length === 1 ? 'Save it to keep the change.' : 'Save what your editor has left unsaved.';
  if (others.length < files.length)
    return { message: [...notes, `The fix also changed ${names}.`, advice].join(' ') };
  const { file, edits } = others.find((each) => !isNew(each) && isSourcePath(each.file)) ?? first;
  const start = edits[0]?.start ?? 0;
  return {
    message: [`The fix is in ${names}.`, advice, ...notes].join(' '),
    place: session.locationOf({ file, start, end: start }),
  };
}

function namesOf(session: Session, files: FileChange[]): string {
  const names = files
    .slice(0, MAX_NAMED_FILES)
    .map(({ file }) => relativePath(session.reviewerOf(file).workspace.root, file));
  const more = files.length - names.length;
  // VS Code makes a link of `[text](target)` in a message.
  return `${names.join(', ').replaceAll('](', '] (')}${more > 0 ? ` and ${more} more` : ''}`;
}

function isNew({ before }: FileChange): boolean {
  return before === undefined;
}
