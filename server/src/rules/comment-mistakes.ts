import { closest, distance } from 'fastest-levenshtein';
import type { CommentProblem, FileComments, IgnoreComment } from '../analysis/comments';

/** What is wrong in a file's comments, each with its correction where that is plain. */
export function mistakesIn(
  { problems, ignores }: FileComments,
  ruleIds: readonly string[],
): CommentProblem[] {
  return [...problems, ...ignores.flatMap((ignore) => unknownRulesIn(ignore, ruleIds))];
}

function unknownRulesIn({ rules }: IgnoreComment, ruleIds: readonly string[]): CommentProblem[] {
  const mistakes: CommentProblem[] = [];
  for (const [index, { name, at, mayBeReason }] of rules.entries()) {
    if (ruleIds.includes(name) || mayBeReason) continue;
    // Other linters put the plug-in's name first.
    const bare = name.toLowerCase().replace(/^@?seawall\//, '');
    const nearest = closest(bare, ruleIds);
    const suggestion = `"${name}" is not a rule. Did you mean ${nearest}?`;
    if (distance(bare, nearest) <= nearest.length / 3) {
      // A bracket may stand where the space belongs.
      const text = /^[[(]/.test(name) ? ` ${nearest}` : nearest;
      mistakes.push({ at, message: suggestion, correction: { title: `Change to ${nearest}`, at, text } });
      continue;
    }
    const message = `${name.includes('-') ? suggestion : `"${name}" is not a rule.`} A reason goes after " -- ".`;
    if (rules.slice(index).some((later) => ruleIds.includes(later.name))) {
      mistakes.push({ at, message });
      continue;
    }
    // The rest is prose, which is one mistake however long it is.
    const previous = rules[index - 1]?.at;
    const gap = previous && { ...at, start: previous.end, end: at.start };
    const correction = gap && { title: 'Make this the reason', at: gap, text: ' -- ' };
    return [...mistakes, { at: { ...at, end: rules.at(-1)?.at.end ?? at.end }, message, correction }];
  }
  return mistakes;
}
