import type { CancellationToken } from 'vscode-languageserver';
import type { Requests } from './protocol';
import type { Session } from './session';

type Result<Method extends keyof Requests> = Requests[Method]['result'];

/** Answers one of Seawall's own requests, with the types that the extension asks it with. */
export function onRequest<Method extends keyof Requests>(
  { connection }: Session,
  method: Method,
  answer: (
    params: Requests[Method]['params'],
    token: CancellationToken,
  ) => Result<Method> | Promise<Result<Method>>,
): void {
  connection.onRequest<unknown, unknown>(method, answer);
}

type Command = (args: unknown[], token: CancellationToken) => void | Promise<void>;

const commandsOf = new WeakMap<Session, Map<string, Command>>();

/** A connection has one handler for all commands, so each feature adds its own here. */
export function onCommand(session: Session, name: string, run: Command): void {
  const commands = commandsOf.get(session) ?? new Map<string, Command>();
  commandsOf.set(session, commands.set(name, run));
  session.capabilities.executeCommandProvider = { commands: [...commands.keys()] };
  session.connection.onExecuteCommand(({ command, arguments: args = [] }, token) =>
    commands.get(command)?.(args, token),
  );
}
