import { readFileSync } from 'node:fs';
import path from 'node:path';

/** A rule's page, which ships beside the bundle, in the parts that SARIF has for it. */
export function ruleHelp(id: string): { why: string; markdown: string } {
  const page = readFileSync(path.join(__dirname, '../docs/rules', `${id}.md`), 'utf8');
  // The last paragraph is a link to the manual, and no link leads anywhere from code scanning.
  const [, , ...paragraphs] = page
    .trim()
    .split(/\r?\n\r?\n/)
    .slice(0, -1);
  const markdown = paragraphs.join('\n\n').replaceAll(/\[([^\]]+)\]\(\.\.?\/[^)]*\)/g, '$1');
  return { why: (markdown.split('\n\n')[0] ?? '').replaceAll('`', ''), markdown };
}
