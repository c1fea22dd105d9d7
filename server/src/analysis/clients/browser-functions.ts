import ts from 'typescript';
import { BROWSER_EXPORTS } from '../../catalog/runtimes';
import { matches } from '../../catalog/lookup';
import { callsOf } from '../../syntax/file-index';
import { calleeName, hasModifier, isFunction, nameOf, ownerOf, type FunctionNode } from '../../syntax/nodes';
import { referencesTo } from '../../syntax/scopes';

const HOOK = /^use(State|Reducer|Effect|LayoutEffect|Callback|Ref|Transition)$/;

/** For a file that holds code for both sides, such as a page with its loader. */
export function runsInBrowser(node: ts.Node, seen = new Set<ts.Node>()): boolean {
  const around: FunctionNode[] = [];
  for (let owner = ownerOf(node); !ts.isSourceFile(owner); owner = ownerOf(owner))
    if (isFunction(owner)) around.push(owner);
  const outermost = around.at(-1);
  if (!outermost || around.some(isServerAction)) return false;
  // A function that is handed to an element, or written inside a component with state, runs on an event.
  if (ts.findAncestor(around[0], ts.isJsxAttribute) || around.slice(1).some(usesHooks)) return true;
  if (matches(BROWSER_EXPORTS, nameOf(outermost) ?? '')) return true;
  if (seen.has(outermost) || node.getSourceFile().languageVariant !== ts.LanguageVariant.JSX) return false;
  const uses = privateUsesOf(outermost);
  const onward = new Set([...seen, outermost]);
  return uses.length > 0 && uses.every((use) => isHandedToBrowser(use) || runsInBrowser(use, onward));
}

function isServerAction({ body }: FunctionNode): boolean {
  const first = body && ts.isBlock(body) ? body.statements[0] : undefined;
  return first !== undefined && /^['"]use server['"]/.test(first.getText());
}

function usesHooks(owner: FunctionNode): boolean {
  return callsOf(owner).some((call) => HOOK.test(calleeName(call) ?? ''));
}

/** As in `onClick={submit}`. */
function isHandedToBrowser({ parent }: ts.Node): boolean {
  return (
    ts.isJsxExpression(parent) &&
    ts.isJsxAttribute(parent.parent) &&
    /^on[A-Z]/.test(parent.parent.name.getText())
  );
}

/** None for a function that other files may call. */
function privateUsesOf(owner: FunctionNode): ts.Identifier[] {
  const declaration = ts.isFunctionDeclaration(owner) ? owner : owner.parent;
  if (!ts.isFunctionDeclaration(declaration) && !ts.isVariableDeclaration(declaration)) return [];
  const statement = ts.isVariableDeclaration(declaration) ? declaration.parent.parent : declaration;
  return hasModifier(statement, ts.SyntaxKind.ExportKeyword) ? [] : referencesTo(declaration);
}
