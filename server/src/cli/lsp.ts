import { Option, type Command } from 'commander';
import { pendingWrite } from './fix-files';
import type { ReviewOptions } from './targets';
import { writeAll } from './write-files';

export function addLspCommand(program: Command): void {
  program
    .command('lsp')
    .description('run the language server')
    .option('--stdio', 'speak the protocol on standard input and output, which is the only transport')
    // Editors add it, and the server's library reads it to end with them.
    .addOption(new Option('--clientProcessId <id>').hideHelp())
    .action(async ({ cache }: ReviewOptions) => {
      const { startServer } = await import('../lsp/server');
      startServer(cache, (files) => writeAll(files.map(pendingWrite)));
    });
}
