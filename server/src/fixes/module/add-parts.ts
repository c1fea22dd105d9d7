import type ts from 'typescript';
import { afterTrailingComments, restyle } from '../edits/style';
import { withhold, type TextEdit } from '../fix';
import { fingerprintOf, parse, partsOf, type Part } from './parts';
import type { PolicyModule } from './policy-module';
import { gapAbove } from './render';

/** The edits that take a user's module from one rendering to another. Parts that do not change may be edited. */
export function editsBetween(
  source: ts.SourceFile,
  { factory, style }: PolicyModule,
  renderings: [before: string, after: string],
): TextEdit[] {
  const [before = [], after = []] = renderings.map((code) =>
    partsOf(parse(code.replace(/\bcreatePolicy\b/g, () => factory))),
  );
  const theirs = partsOf(source);
  const named = (parts: Part[], name: string): Part | undefined => parts.find((part) => part.name === name);
  const refuse = (name: string): never =>
    withhold(`${name} in the policy module has been edited, and the addition goes there`);

  const edits: TextEdit[] = [];
  let anchor: Part | undefined;
  for (const part of after) {
    const [old, own] = [named(before, part.name), named(theirs, part.name)];
    anchor = own ?? anchor;
    if (old?.code === part.code) continue;
    const gone = before.find(({ name }) => !named(theirs, name) && part.code.split(/\W+/).includes(name));
    if (gone) withhold(`the policy module no longer has ${gone.name}`);
    if (old) {
      if (!own || fingerprintOf(own.node) !== fingerprintOf(old.node)) return refuse(part.name);
      edits.push({ start: own.node.getStart(), end: own.node.end, text: restyle(part.code, style) });
    } else {
      if (own) withhold(`the policy module already has a ${part.name} of its own`);
      const start = afterTrailingComments(source.text, (anchor ?? refuse('the import')).node.end);
      const text = restyle(gapAbove(part) + part.comment + part.code, style);
      edits.push({ start, end: start, text });
    }
  }
  return edits;
}
