import { readFileSync } from 'node:fs';
import type { Draft } from '../../../server/src/fixes/edits/draft';
import { workOut } from '../../../server/src/fixes/work-out';
import type { Addition } from '../../../server/src/fixes/module/additions';
import { policyModuleFor, requireAddition } from '../../../server/src/fixes/module/policy-module';
import { fixable } from './fixing';

/** A policy module as the first release wrote it, such as `cockatiel.ts`. */
export const released = (name: string) =>
  readFileSync(`${__dirname}/../fixtures/released/${name}.txt`, 'utf8');

/** A project in which the policy module of one file is worked on directly. */
export function withModule(files: Record<string, string> = {}, modules?: string, caller = 'a.ts') {
  const made = fixable({ [caller]: '', ...files }, modules);
  const attempt = (write: (draft: Draft, module: ReturnType<typeof policyModuleFor>) => void) =>
    workOut(made.reviewer, {
      title: 'test',
      write: (draft) => write(draft, policyModuleFor(draft, `${made.root}/${caller}`)),
    });
  const adding = (...additions: Addition[]) =>
    attempt((draft, module) => additions.forEach((each) => requireAddition(draft, module, each)));
  return {
    ...made,
    attempt,
    adding,
    add: (...additions: Addition[]) => made.applyChanges(adding(...additions)),
    save(name: string, text: string) {
      made.write(name, text);
      made.reviewer.workspace.changedOnDisk([`${made.root}/${name}`]);
    },
  };
}
