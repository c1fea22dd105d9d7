import { Command, CommanderError } from 'commander';
import { version } from '../../../package.json';
import type { CacheFolder } from '../workspace/cache-folder';
import { addBaselineCommand } from './baseline';
import { addCallsCommand } from './calls';
import { addCheckCommand } from './check';
import { addDrillCommand } from './drill';
import { addImportCommand } from './import';
import { addLspCommand } from './lsp';
import { addRecordCommand } from './record';
import { addRisksCommand } from './risks';
import { addSimulateCommand } from './simulate';
import { addFixCommand } from './fix';
import { complain, fail } from './failure';

export async function run(cache: CacheFolder): Promise<void> {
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
  addRisksCommand(program);
  addCallsCommand(program);
  addSimulateCommand(program);
  addFixCommand(program);
  addBaselineCommand(program);
  addImportCommand(program);
  addRecordCommand(program);
  addDrillCommand(program);
  addLspCommand(program);

  for (const command of program.commands)
    command.option('--no-cache', 'neither read nor write the cache on disk');
  // Commands are handed the cache itself in place of the flag.
  program.hook('preAction', (_, command) => {
    command.setOptionValue('cache', command.getOptionValue('cache') ? cache : undefined);
  });

  try {
    await program.parseAsync();
  } catch (error) {
    if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
    else fail(error);
  }
}
