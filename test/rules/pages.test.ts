import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { RULE_IDS, RULES } from '../../server/src/rules/all-rules';
import { project } from '../support/project';

const DOCS = path.join(__dirname, '../../docs');
const read = (name: string) => readFileSync(path.join(DOCS, name), 'utf8').replaceAll('\r\n', '\n');

function exampleUnder(heading: string, page: string) {
  const section = page.split(/^## /m).find((each) => each.startsWith(heading)) ?? '';
  const code = /```ts\n(.+?)```/s.exec(section)?.[1];
  if (!code) throw new Error(`no example under "${heading}"`);
  return code;
}

function linesReported(rule: string, code: string) {
  return project({ 'app/api/route.ts': code })
    .findings('app/api/route.ts')
    .filter((finding) => finding.rule === rule)
    .map(({ line }) => line);
}

it('has a page for each rule and no other', () => {
  expect(readdirSync(path.join(DOCS, 'rules')).sort()).toEqual(RULE_IDS.map((id) => `${id}.md`).sort());
});

describe.each(RULES)('$id', ({ id: rule, severity }) => {
  it('reports the marked line of the wrong example', () => {
    const code = exampleUnder('Wrong', read(`rules/${rule}.md`));
    const marked = code.split('\n').findIndex((line) => line.endsWith('// reported')) + 1;
    expect(linesReported(rule, code)).toEqual([marked]);
  });

  it('leaves the right example alone', () => {
    expect(linesReported(rule, exampleUnder('Right', read(`rules/${rule}.md`)))).toEqual([]);
  });

  it('gives its default severity, and says when to ignore it', () => {
    expect(read(`rules/${rule}.md`)).toContain(`Default severity: ${severity}.`);
    expect(read(`rules/${rule}.md`)).toContain('## When to ignore it');
    expect(read('rules.md')).toMatch(new RegExp(`\\(rules/${rule}\\.md\\) +\\| ${severity} `));
  });
});
