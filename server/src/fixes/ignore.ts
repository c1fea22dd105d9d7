import ts from 'typescript';
import type { FileInventory, OutboundCall } from '../analysis/inventory';
import { sameSpan } from '../analysis/same-span';
import { isOwner } from '../syntax/nodes';
import type { Reviewer } from '../reviewer';
import { isRuleId, RULE_IDS } from '../rules/all-rules';
import { mistakesIn } from '../rules/comment-mistakes';
import type { Finding } from '../rules/finding';
import type { Draft } from './edits/draft';
import { indentOf, lineStartOf, startsLine } from './edits/style';
import { withhold, type Fix } from './fix';

export function ignoreFix({ comments }: FileInventory, { rule, at }: Finding): Fix {
  return {
    title: `Ignore ${rule} here`,
    write(draft) {
      const node = draft.nodeAt(at);
      const isCovered = (each: ts.Node): boolean =>
        ts.isStatement(each) || (isOwner(each) && ts.isPropertyDeclaration(each));
      const statement =
        ts.findAncestor(node, (each) => isCovered(each) && !ts.isBlock(each)) ??
        withhold('it is in no statement');
      const start = statement.getStart();
      const last = comments.ignores
        .findLast(({ covers, at: comment }) => covers.start === start && comment.end <= start)
        ?.rules.findLast(({ mayBeReason }) => !mayBeReason);
      if (last) return draft.edit(at.file, last.at.end, last.at.end, `, ${rule}`);
      const comment = `seawall-ignore ${rule} -- TODO: say why`;
      if (!startsLine(statement)) return draft.insertBefore(statement, `/* ${comment} */ `);
      // Another tool's "next line" comment has to stay next to its line.
      const { text } = statement.getSourceFile();
      const above = ts.getLeadingCommentRanges(text, statement.pos)?.at(-1);
      const offset =
        above && /next-line|@ts-(expect-error|ignore)/.test(text.slice(above.pos, above.end))
          ? above.pos
          : start;
      draft.edit(
        at.file,
        offset,
        offset,
        `// ${comment}${draft.styleOf(at.file).newline}${indentOf(statement)}`,
      );
    },
  };
}

export function removeIgnoreFix({ comments }: FileInventory, { at }: Finding): Fix {
  const write = (draft: Draft): void => {
    const ignore =
      comments.ignores.find(
        (each) => sameSpan(each.at, at) || each.rules.some((rule) => sameSpan(rule.at, at)),
      ) ?? withhold('the code has changed');
    const index = ignore.rules.findIndex((rule) => sameSpan(rule.at, at));
    const [previous, later] = [ignore.rules[index - 1], ignore.rules[index + 1]];
    const next = later?.mayBeReason && !isRuleId(later.name) ? undefined : later;
    if (index >= 0 && next) return draft.edit(at.file, at.start, next.at.start, '');
    if (previous) return draft.edit(at.file, previous.at.end, at.end, '');

    const { text } = draft.source(at.file);
    const { start, end } = ignore.at;
    const before = text.slice(lineStartOf(text, start), start);
    const lineEnd = before.trim() === '' ? /^[ \t]*\r?\n/.exec(text.slice(end))?.[0] : undefined;
    draft.edit(at.file, start - (before.length - before.trimEnd().length), end + (lineEnd?.length ?? 0), '');
  };
  return { title: 'Remove the unused ignore', isPreferred: true, write };
}

export function correctCommentFixes({ comments }: FileInventory, { at }: Finding): Fix[] {
  const { correction } = mistakesIn(comments, RULE_IDS).find((each) => sameSpan(each.at, at)) ?? {};
  if (!correction) return [];
  const { title, at: place, text } = correction;
  return [
    {
      title,
      isPreferred: true,
      isComment: true,
      write: (draft) => draft.edit(place.file, place.start, place.end, text),
    },
  ];
}

/** Whether a comment in the call's file says that it is to stay as it is. */
export function isIgnored(reviewer: Reviewer, { at }: OutboundCall, rule: string): boolean {
  const ignores = reviewer.review(at.file).inventory?.comments.ignores ?? [];
  return ignores.some(
    ({ covers, rules }) =>
      covers.start <= at.start && at.start < covers.end && rules.some(({ name }) => name === rule),
  );
}
