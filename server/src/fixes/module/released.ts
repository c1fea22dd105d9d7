import { createHash } from 'node:crypto';
import ts from 'typescript';
import { nodesWithin } from '../../syntax/nodes';
import type { Draft } from '../edits/draft';
import { indentOf, restyle } from '../edits/style';
import { withhold } from '../fix';
import { inDialect } from './dialects';
import { fingerprintOf, nameOf, parse, partsOf, policyOptionsIn, type Part } from './parts';
import type { PolicyModule } from './policy-module';
import { withRegions } from './render';
import { SOURCE_TEXTS } from './source-texts';

/** Of the first release's module, on each engine and in each dialect. test/fixes/fixtures/released has them. */
const RELEASED_DIGESTS = [
  '9032163f321c5a65',
  '8830be81e6395568',
  'f625359f39d4afad',
  '6cb6083c84bf9a29',
  'd47083a0011ae7ff',
  'e140424f0d1adab6',
];

/** `isFailure` does their work. */
const DROPPED = ['statusOf', 'CONNECTION_ERROR', 'isConnectionError'];

/** Whether a module is as the first release wrote it, but for its formatting and its policies. */
export function isUneditedRelease(draft: Draft, module: PolicyModule): boolean {
  return module.isReleased && RELEASED_DIGESTS.includes(digestOf(draft.source(module.file), module.factory));
}

function digestOf(source: ts.SourceFile, factory: string): string {
  const prints = partsOf(source)
    .filter((part) => !part.name.startsWith('exports.') && !policyOptionsIn(part, factory))
    .map(({ comment, node }, index) => (index > 0 ? comment.replace(/\W/g, '') : '') + fingerprintOf(node));
  return createHash('sha256').update(prints.join('\n')).digest('hex').slice(0, 16);
}

export function mendModule(draft: Draft, module: PolicyModule): void {
  if (!isUneditedRelease(draft, module)) withhold('it has been edited or mended since it was written');
  draft.once(`mend ${module.file}`, () => {
    const source = draft.source(module.file);
    const statements = nodesWithin(source).filter(ts.isStatement);
    const named = (name: string): ts.Statement | undefined =>
      statements.find((each) => nameOf(each) === name);
    let last: ts.Node = source;
    let added = '';
    for (const { name, comment, code } of mendedParts(module)) {
      const own = named(name);
      if (!own) added += `\n\n${comment}${code}`;
      else draft.replace(own, restyle(code, module.style).replaceAll('\n', `\n${indentOf(own)}`));
      last = own ?? last;
    }
    draft.insertAfter(last, restyle(added, module.style));
    for (const { pos, end } of DROPPED.flatMap((name) => named(name) ?? []))
      draft.edit(module.file, pos, end, '');
    draft.note(
      "The policy module no longer downloads a Response's body for the caller. Read it before the timeout, which still ends it.",
    );
  });
}

function mendedParts({ variant: { engine, dialect } }: PolicyModule): Part[] {
  const mended = partsOf(parse(withRegions(SOURCE_TEXTS.mended, [engine])));
  const shared = partsOf(parse(SOURCE_TEXTS.base)).filter(({ name }) => name === 'isFailure');
  const code = [...mended, ...shared]
    .filter((part) => !/^(import|declare) /.test(part.code))
    .map((part) => part.comment + part.code.replace(/^export /, ''))
    .join('\n');
  return partsOf(parse(inDialect(code, dialect)));
}
