import ts from 'typescript';
import { nodesWithin } from '../../syntax/nodes';
import { perNode } from '../../syntax/per-node';
import { isTypeScriptPath } from '../../workspace/paths';

export interface Style {
  quote: string;
  semicolon: string;
  indent: string;
  newline: string;
  /** Whether long numbers are written as `10_000`. */
  separatesDigits: boolean;
  isTypeScript: boolean;
}

export const styleOf = perNode((source: ts.SourceFile): Style => {
  const { text } = source;
  const nodes = nodesWithin(source);
  const strings = nodes.filter((node) => ts.isStringLiteral(node) && !ts.isJsxAttribute(node.parent));
  const statements = nodes.filter(takesSemicolon);
  const most = (some: ts.Node[], test: (node: ts.Node) => boolean): boolean =>
    some.filter(test).length * 2 > some.length;
  return {
    quote: most(strings, ({ end }) => text[end - 1] === '"') ? '"' : "'",
    semicolon: most(statements, ({ end }) => text[end - 1] !== ';') ? '' : ';',
    indent: /^\S.*[{([]\r?\n(\t| +)[^\s*]/m.exec(text)?.[1] ?? '  ',
    newline: text.includes('\r\n') ? '\r\n' : '\n',
    separatesDigits: /\d_\d{3}\b/.test(text),
    isTypeScript: isTypeScriptPath(source.fileName),
  };
});

function takesSemicolon(node: ts.Node): boolean {
  return (
    ts.isVariableStatement(node) ||
    ts.isExpressionStatement(node) ||
    ts.isReturnStatement(node) ||
    ts.isThrowStatement(node) ||
    ts.isImportDeclaration(node) ||
    ts.isTypeAliasDeclaration(node) ||
    ts.isPropertyDeclaration(node) ||
    ts.isTypeElement(node)
  );
}

/** Rewrites code that has single quotes, semicolons and two spaces. No line of it may open with `(` or `[`. */
export function restyle(code: string, { quote, semicolon, indent, newline }: Style): string {
  const source = ts.createSourceFile('code.ts', code, ts.ScriptTarget.Latest, true);
  const characters = code.split('');
  for (const node of nodesWithin(source)) {
    if (ts.isStringLiteral(node) && !node.text.includes(quote)) {
      characters[node.getStart()] = characters[node.end - 1] = quote;
    }
    const endsLine = /^;( *\/\/.*)?(\n|$)/.test(code.slice(node.end - 1));
    if (takesSemicolon(node) && endsLine) characters[node.end - 1] = semicolon;
  }
  return characters
    .join('')
    .replace(/^(?: {2})+/gm, (spaces) => indent.repeat(spaces.length / 2))
    .replaceAll('\n', newline);
}

/** A string literal that holds any text, and nothing but text. */
export function quoted(text: string, quote = "'"): string {
  const escaped = JSON.stringify(text)
    .slice(1, -1)
    .replace(/[\u2028\u2029]/g, (character) => `\\u${character.charCodeAt(0).toString(16)}`);
  return quote === '"' ? `"${escaped}"` : `'${escaped.replaceAll('\\"', '"').replaceAll("'", "\\'")}'`;
}

export function numeral(value: number, { separatesDigits }: Style): string {
  return separatesDigits && value >= 10_000 ? value.toLocaleString('en').replaceAll(',', '_') : String(value);
}

export function lineStartOf(text: string, offset: number): number {
  return offset === 0 ? 0 : text.lastIndexOf('\n', offset - 1) + 1;
}

/** The white space that opens the line on which a node starts. */
export function indentOf(node: ts.Node): string {
  const { text } = node.getSourceFile();
  return /^[ \t]*/.exec(text.slice(lineStartOf(text, node.getStart()), node.getStart()))?.[0] ?? '';
}

export function startsLine(node: ts.Node): boolean {
  const { text } = node.getSourceFile();
  return lineStartOf(text, node.getStart()) + indentOf(node).length === node.getStart();
}

/** Past the comments that follow an offset on its line. */
export function afterTrailingComments(text: string, offset: number): number {
  return ts.getTrailingCommentRanges(text, offset)?.at(-1)?.end ?? offset;
}
