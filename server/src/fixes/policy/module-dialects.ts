import ts from 'typescript';

const BLANK_LINE = '//<blank>';

export function asJavaScript(template: string): string {
  // The compiler drops blank lines, and keeps comments.
  const marked = template.replace(/\n\n(?= *[^\s}])/g, `\n${BLANK_LINE}\n`);
  const compilerOptions = {
    target: ts.ScriptTarget.ES2022,
    module: ts.ModuleKind.ES2022,
    newLine: ts.NewLineKind.LineFeed,
  };
  return ts
    .transpileModule(marked, { compilerOptions })
    .outputText.replace(/^(?: {4})+/gm, (spaces) => spaces.slice(spaces.length / 2))
    .replace(new RegExp(`^ *${BLANK_LINE}$`, 'gm'), '')
    .replace(/, } from/, ' } from');
}

export function asCommonJs(code: string): string {
  const names = [...code.matchAll(/^export (?:function|class) (\w+)/gm)].map(([, name]) => name);
  const body = code
    .replace(/^import (.+) from ('.+');$/m, 'const $1 = require($2);')
    .replace(/^export /gm, '');
  return `${body}\n${names.map((name) => `exports.${name} = ${name};\n`).join('')}`;
}
