#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { version } from '../../../package.json';
import { addBaselineCommand } from './baseline';
import { addCallsCommand } from './calls';
import { addCheckCommand } from './check';
import { addLspCommand } from './lsp';
import { addSimulateCommand } from './simulate';
import { addFixCommand } from './fix';
import { plain } from './terminal';
import { causeOf, UsageError } from './usage-error';

const program = new Command('seawall')
  .description('A resilience review for TypeScript services.')
  .version(version)
  .configureOutput({
    outputError: (text) =>
      complain(
        text
          .replace(/^error: /, '')
          .trim()
          .replace('\n', ' '),
      ),
  })
  .exitOverride();

addCheckCommand(program);
addCallsCommand(program);
addSimulateCommand(program);
addFixCommand(program);
addBaselineCommand(program);
addLspCommand(program);

function complain(message: string): void {
  message.split('\n').forEach((line) => process.stderr.write(`seawall: ${plain(line)}\n`));
}

// A reader such as `head` may leave before the output ends.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code === 'EPIPE') return;
  complain(`the output is incomplete: ${causeOf(error)}`);
  process.exitCode = 2;
});
// With nowhere left to complain, the exit status must still be the command's own.
process.stderr.on('error', () => undefined);

// Status 1 means findings, so every failure takes 2.
program.parseAsync().catch((error: unknown) => {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2;
    return;
  }
  const isExpected = error instanceof UsageError || (error instanceof Error && 'syscall' in error);
  complain(error instanceof Error ? (isExpected ? error.message : String(error.stack)) : String(error));
  process.exitCode = 2;
});
