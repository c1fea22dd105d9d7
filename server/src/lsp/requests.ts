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
  connection.onRequest(method, answer);
}
