import ts from 'typescript';
import { isCall, keyOf, nodesWithin, unwrap } from '../../syntax/nodes';
import { isReference, opensScope, scopeOf } from '../../syntax/scopes';
import type { Draft } from '../edits/draft';
import { insertStatementBefore } from '../edits/statements';

/** Declares a constant for each expression, in order, before a statement. Returns their names. */
export function declareConstants(draft: Draft, statement: ts.Statement, values: ts.Node[]): string[] {
  const constants = values.map((value) => ({ value, name: constantName(draft, statement, namesFor(value)) }));
  const runs: { object: string | undefined; members: typeof constants }[] = [];
  for (const constant of constants) {
    const { value, name } = constant;
    const isMember =
      ts.isPropertyAccessExpression(value) && value.name.text === name && !value.questionDotToken;
    const object = isMember && !ts.isOptionalChain(value) ? value.expression.getText() : undefined;
    const last = runs.at(-1);
    if (object !== undefined && last?.object === object) last.members.push(constant);
    else runs.push({ object, members: [constant] });
  }
  for (const { object, members } of runs) {
    const names = members.map(({ name }) => name).join(', ');
    const code =
      members.length > 1 ? `{ ${names} } = ${object}` : `${names} = ${members[0]?.value.getText()}`;
    insertStatementBefore(draft, statement, `const ${code}`);
  }
  return constants.map(({ name }) => name);
}

/** The first of the names that is free in the statement's block, and shadows nothing. */
export function constantName(draft: Draft, statement: ts.Statement, wanted: string[]): string {
  const block = ts.isCaseOrDefaultClause(statement.parent) ? statement.parent.parent : statement.parent;
  const { fileName } = block.getSourceFile();
  const mentioned = nodesWithin(block).flatMap((node) =>
    ts.isIdentifier(node) && isReference(node) ? node.text : [],
  );
  const isVisible = (name: string): boolean =>
    ts.findAncestor(block, (node) => opensScope(node) && scopeOf(node).values.has(name)) !== undefined;
  const claim = {};
  const name = wanted
    // The wrap names its parameter `signal`.
    .filter((each) => each !== 'signal' && isName(each) && !mentioned.includes(each) && !isVisible(each))
    .find((each) => draft.once(`constant ${fileName} ${block.pos} ${each}`, () => claim) === claim);
  return name ?? draft.freshName(fileName, wanted.at(-1) ?? 'value');
}

function isName(text: string): boolean {
  const keyword = ts.identifierToKeywordKind(ts.factory.createIdentifier(text));
  const isReserved = keyword !== undefined && keyword <= ts.SyntaxKind.LastFutureReservedWord;
  return /^[A-Za-z_$][\w$]*$/.test(text) && !isReserved && !/^(await|arguments|eval|undefined)$/.test(text);
}

/** After where a value comes from, or the property that takes it. The best comes first. */
function namesFor(node: ts.Node): string[] {
  const inner = unwrap(node as ts.Expression);
  const words = (isCall(inner) ? inner.expression : inner).getText().match(/[A-Za-z_$][\w$]*/g) ?? [];
  const [last = 'value', owner] = words.filter((word) => word !== 'this').reverse();
  const stem = last.replace(/^(get|load|read|fetch|create|build|make|resolve|to)(?=[A-Z])/, '');
  const key = ts.isPropertyAssignment(node.parent) ? keyOf(node.parent.name) : undefined;
  const isVerb = isCall(inner) && stem === last;
  const choices = [isVerb ? [key] : [stem], [key], [owner, stem], ['current', stem]];
  return choices.filter((parts) => !parts.includes(undefined)).map((parts) => camelCase(parts.join(' ')));
}

function camelCase(text: string): string {
  return text
    .replace(/\b[A-Z_\d]{2,}\b/g, (shouted) => shouted.toLowerCase())
    .replace(/[^A-Za-z\d$]+(.?)/g, (_, letter: string) => letter.toUpperCase())
    .replace(/^./, (letter) => letter.toLowerCase());
}
