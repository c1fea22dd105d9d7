import ts from 'typescript';
import { nodesWithin } from '../../syntax/nodes';
import { parse, partsOf } from './parts';

export type Dialect = 'typescript' | 'commonjs' | 'module';

export function inDialect(code: string, dialect: Dialect): string {
  if (dialect === 'typescript') return code;
  return dialect === 'module' ? withoutTypes(code) : asCommonJs(withoutTypes(code));
}

/** The compiler would lay the code out afresh. This knows only the syntax that source/ uses. */
function withoutTypes(code: string): string {
  const characters = code.split('');
  for (const [start, end] of nodesWithin(parse(code)).flatMap(typeRangesOf)) characters.fill('', start, end);
  return characters.join('').trimStart();
}

function typeRangesOf(node: ts.Node): [start: number, end: number][] {
  if (ts.isTypeAliasDeclaration(node) || ts.isInterfaceDeclaration(node)) return [[node.pos, node.end]];
  if (ts.isAsExpression(node)) return [[node.expression.end, node.end]];
  const { type, questionToken, typeParameters, typeArguments } = node as Partial<
    Pick<ts.MethodDeclaration, 'type' | 'questionToken' | 'typeParameters'> &
      Pick<ts.CallExpression, 'typeArguments'>
  >;
  const ranges: [number, number][] = [];
  const list = typeParameters ?? typeArguments;
  if (list) ranges.push([list.pos - 1, list.end + 1]);
  if (type) ranges.push([type.pos - (questionToken ? 2 : 1), type.end]);
  return ranges;
}

function asCommonJs(code: string): string {
  const source = parse(code);
  return partsOf(source)
    .map(({ name, code: statement, node }) => {
      const before = source.text.slice(node.pos, node.getStart());
      if (statement.startsWith('export '))
        return `${before}${statement.slice('export '.length)}\nexports.${name} = ${name};`;
      return before + statement.replace(/^import (?:\* as )?(\w+) from (.+);$/, 'const $1 = require($2);');
    })
    .join('')
    .concat('\n');
}
