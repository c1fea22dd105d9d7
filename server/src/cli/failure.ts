import { plain } from './terminal';
import { causeOf, UsageError } from './usage-error';

export function complain(message: string): void {
  message.split('\n').forEach((line) => process.stderr.write(`seawall: ${plain(line)}\n`));
}

/** Status 1 means findings, so every failure takes 2. */
export function fail(error: unknown): void {
  const isExpected = error instanceof UsageError || (error instanceof Error && 'syscall' in error);
  complain(error instanceof Error ? (isExpected ? error.message : String(error.stack)) : String(error));
  process.exitCode = 2;
}

export function watchStreams(): void {
  // A reader such as `head` may leave before the output ends.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code === 'EPIPE') return;
    complain(`the output is incomplete: ${causeOf(error)}`);
    process.exitCode = 2;
  });
  // With nowhere left to complain, the exit status must still be the command's own.
  process.stderr.on('error', () => undefined);
}
