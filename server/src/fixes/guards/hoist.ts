import ts from 'typescript';
import type { Bulkhead } from '../../analysis/inventory';
import { identifiersNamed } from '../../syntax/file-index';
import { nodesWithin, accessOn, calleeName, callOf, chainedCalls, contains } from '../../syntax/nodes';
import { declarationOf, isReference, referencesTo, typeDeclarationOf } from '../../syntax/scopes';
import type { Draft } from '../edits/draft';
import { startWithComments } from '../edits/imports';
import { statementAround } from '../edits/statements';
import { afterTrailingComments, indentOf, startsLine } from '../edits/style';
import { withhold } from '../fix';
import { requireSameForEveryRequest, requireOnlyRun, SETS_UP } from './shareable';

/** Moves a breaker or bulkhead to the top level, with the constants that it is built from and its listeners. */
export function hoist(draft: Draft, { expression }: Bulkhead, kind: 'breaker' | 'bulkhead'): void {
  const made = draft.callAt(expression);
  const source = made.getSourceFile();
  const top = ts.findAncestor(made, ({ parent }) => parent === source) ?? made;
  const declaration = ts.isVariableDeclaration(made.parent) ? made.parent : undefined;
  const moving = new Set<ts.Node>();
  const take = (node: ts.Node): void => {
    if (moving.has(node)) return;
    moving.add(node);
    localsOf(node, top).forEach(take);
  };
  take(declaration ? constantStatement(declaration) : made);
  for (const use of declaration ? referencesTo(declaration) : []) {
    const access = accessOn(use);
    if (access && callOf(access) && SETS_UP.test(access.name.text))
      take(setUpStatement(use, declaration ?? made));
  }
  requireOnlyRun(made, declaration);
  requireSameForEveryRequest([...moving], made);
  if (ts.isFunctionDeclaration(top) && referencesTo(top).some((use) => use.pos < top.pos && callOf(use)))
    withhold('its function is called further up, before the top-level constant would exist');

  const { newline, semicolon } = draft.styleOf(source.fileName);
  const moved = [...moving]
    .sort((first, second) => first.pos - second.pos)
    .map((node) =>
      draft.once(`hoist ${source.fileName} ${node.pos} ${node.end}`, () => {
        if (node !== made) return cut(draft, node);
        const name = draft.freshName(
          source.fileName,
          kind === 'breaker' ? 'sharedBreaker' : 'sharedBulkhead',
        );
        draft.replace(made, name);
        return `const ${name} = ${dedent(made.getText(), made)}${semicolon}`;
      }),
    );
  const offset = startWithComments(top);
  draft.edit(source.fileName, offset, offset, moved.join(newline) + newline + newline);
}

/** The statements inside `top` that declare what a node uses. */
function localsOf(node: ts.Node, top: ts.Node): ts.Node[] {
  return nodesWithin(node).flatMap((each) => {
    const isOwnThis = (outer: ts.Node): boolean =>
      ts.isFunctionLike(outer) && !ts.isArrowFunction(outer) && contains(node, outer);
    if (each.kind === ts.SyntaxKind.ThisKeyword && !ts.findAncestor(each, isOwnThis))
      withhold('it uses "this", so it belongs in a field');
    if (ts.isAwaitExpression(each) && !contains(node, ts.findAncestor(each, ts.isFunctionLike) ?? top))
      withhold('it awaits');
    const type = ts.isIdentifier(each) && ts.isTypeReferenceNode(each.parent) && typeDeclarationOf(each);
    if (type && contains(top, type) && !contains(node, type))
      withhold(`it uses the type ${each.getText()}, which the top level cannot see`);
    const declaration = ts.isIdentifier(each) && isReference(each) ? declarationOf(each) : undefined;
    if (!declaration || contains(node, declaration)) return [];
    if (!contains(top, declaration)) {
      const isLater = declaration.pos >= top.end && !ts.isFunctionDeclaration(declaration);
      return isLater ? withhold(`it uses ${each.getText()}, which is declared further down`) : [];
    }
    return ts.isVariableDeclaration(declaration)
      ? constantStatement(declaration)
      : withhold(`it uses ${each.getText()}, which differs for each request`);
  });
}

function constantStatement(declaration: ts.VariableDeclaration): ts.Node {
  const { name, parent: list } = declaration;
  const isAlone =
    ts.isVariableDeclarationList(list) &&
    list.declarations.length === 1 &&
    ts.isVariableStatement(list.parent);
  if (!isAlone || !ts.isIdentifier(name) || !(list.flags & ts.NodeFlags.Const))
    withhold(`${name.getText()} is not a plain constant`);
  const rival = identifiersNamed(list.getSourceFile(), name.text).some(
    (each) =>
      each !== name && ts.isIdentifier(each) && isReference(each) && declarationOf(each) !== declaration,
  );
  return rival ? withhold(`the name ${name.text} has another use in this file`) : list.parent;
}

function setUpStatement(use: ts.Node, declaration: ts.Node): ts.Node {
  const statement = statementAround(use);
  const isBeside =
    statement &&
    ts.isExpressionStatement(statement) &&
    statement.parent === statementAround(declaration)?.parent;
  if (!chainedCalls(use).every((call) => SETS_UP.test(calleeName(call) ?? '')))
    withhold('it is set up and run in one statement');
  return isBeside ? statement : withhold('it is set up under a condition');
}

/** Removes a statement with its comments, and gives its text for the top level. */
function cut(draft: Draft, statement: ts.Node): string {
  const { fileName, text } = statement.getSourceFile();
  const [start, end] = [startWithComments(statement), afterTrailingComments(text, statement.end)];
  const lineEnd = /^[ \t]*\r?\n/.exec(text.slice(end))?.[0];
  const isOnItsOwn = startsLine(statement) && lineEnd !== undefined;
  draft.edit(
    fileName,
    isOnItsOwn ? start - indentOf(statement).length : start,
    end + (isOnItsOwn ? lineEnd.length : 0),
    '',
  );
  return dedent(text.slice(start, end), statement);
}

function dedent(code: string, node: ts.Node): string {
  const hasLongTemplate = nodesWithin(node).some(
    (each) => ts.isTemplateLiteral(each) && each.getText().includes('\n'),
  );
  return hasLongTemplate ? code : code.replaceAll(`\n${indentOf(node)}`, '\n');
}
