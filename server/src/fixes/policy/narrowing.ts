import satisfies from 'semver/functions/satisfies';
import ts from 'typescript';
import { conditionsOf } from '../../syntax/control-flow';
import { evaluatedIn } from '../../syntax/evaluation';
import { contains, isAccess, nodesWithin, ownerOf } from '../../syntax/nodes';
import { declarationOf, isReference } from '../../syntax/scopes';
import { writesTo } from '../../syntax/writes';
import type { Workspace } from '../../workspace/workspace';
import { isNothing } from '../edits/options';
import { writtenTypeOf } from '../edits/written-type';
import type { Site } from '../site';
import { narrowingsAt, pathOf, type Narrowing } from './earlier-tests';
import { isTolerated, looseArgumentsOf } from './tolerance';

/** Properties that tell apart the results of well-known libraries. */
const USUAL_TAGS = /^(ok|success|error|data|done|valid)$/;

/** The references that would no longer compile in a callback, where the compiler forgets what it has narrowed. */
export function narrowedIn(
  nodes: ts.Node[],
  target: ts.Expression,
  workspace: Workspace,
  site?: Site,
): ts.Node[] {
  const file = target.getSourceFile().fileName;
  const narrowings = narrowingsAt(target);
  const loose = site ? looseArgumentsOf(site, workspace) : [];
  const kindOf = (node: ts.Node): Narrowing['kind'] | undefined => {
    const kinds = narrowings
      .filter(({ path }) => path === pathOf(node))
      .filter(({ ifTaggedBy }) => ifTaggedBy === undefined || isTag(ifTaggedBy, workspace))
      .map(({ kind }) => kind);
    return kinds.includes('type') || isNarrowedByInitializer(node) ? 'type' : kinds[0];
  };
  return nodes.filter((node) => {
    const isForgotten =
      isAccess(node) || (ts.isIdentifier(node) && isForgottenVariable(node, target, workspace));
    const kind = isForgotten ? kindOf(node) : undefined;
    if (kind === undefined || isNeverUnion(node) || isTestedAgain(node, target)) return false;
    if (kind === 'presence' && !workspace.compilerSettingsFor(file).checksNulls) return false;
    return hasEvolvingType(node) || !isTolerated(node, kind, loose);
  });
}

/** Whether a variable that may be null or undefined could have been narrowed to neither. */
export function mayBeKnownPresent(node: ts.Node, target: ts.Expression): boolean {
  const declaration = ts.isIdentifier(node) ? declarationOf(node) : undefined;
  if (!declaration || !(ts.isVariableDeclaration(declaration) || ts.isParameter(declaration))) return true;
  const { type, initializer } = declaration;
  if (type && !/\b(null|undefined)\b|\?:/.test(declaration.getText())) return false;
  const isTested = narrowingsAt(target).some(({ path }) => path === node.getText());
  return isTested || (initializer !== undefined && !isNothing(initializer));
}

/** Annotated as a string, say, or set to one. */
export function isNeverUnion(node: ts.Node): boolean {
  const type = writtenTypeOf(node);
  if (!type || (type.parent as ts.ParameterDeclaration | undefined)?.questionToken) return false;
  return (
    ts.isLiteralExpression(type) ||
    ts.isTemplateExpression(type) ||
    /^(string|number|any)(\[\])?$/.test(type.getText())
  );
}

export function variableOf(node: ts.Node): ts.VariableDeclaration | ts.ParameterDeclaration | undefined {
  const declaration = ts.isIdentifier(node) ? declarationOf(node) : undefined;
  const root =
    declaration && ts.isBindingElement(declaration)
      ? ts.walkUpBindingElementsAndPatterns(declaration)
      : declaration;
  return root && (ts.isVariableDeclaration(root) || ts.isParameter(root)) ? root : undefined;
}

function isForgottenVariable(name: ts.Identifier, target: ts.Expression, workspace: Workspace): boolean {
  const declaration = isReference(name) ? declarationOf(name) : undefined;
  const variable = variableOf(name);
  if (!declaration || !variable) return declaration !== undefined && ts.isImportSpecifier(declaration);
  if (ts.getCombinedNodeFlags(variable) & ts.NodeFlags.Const) return false;
  const { assignments } = writesTo(declaration);
  if (ts.isParameter(variable) && variable === declaration && assignments.length === 0) return false;
  // From 5.4 the compiler remembers a local variable's narrowing past the statement that last assigns it.
  const owner = ownerOf(variable);
  const isLocal =
    ts.isParameter(variable) ||
    (ts.getCombinedNodeFlags(variable) & ts.NodeFlags.Let && !ts.isSourceFile(owner));
  const isSettled = assignments.every(
    (each) =>
      ownerOf(each) === owner &&
      (ts.findAncestor(each, ({ parent }) => contains(parent, variable) || parent.parent === owner) ?? each)
        .end <= target.pos,
  );
  return !(isLocal && isSettled && remembersNarrowing(workspace, name.getSourceFile().fileName));
}

function remembersNarrowing(workspace: Workspace, file: string): boolean {
  const isDeclared = workspace.packageOf(file)?.dependencies.typescript !== undefined;
  return isDeclared && satisfies(workspace.versionOf('typescript', file) ?? '', '>=5.4');
}

/** As in `let id: string | null = 'a'`. */
function isNarrowedByInitializer(node: ts.Node): boolean {
  const variable = variableOf(node);
  return (
    variable?.type !== undefined &&
    variable.initializer !== undefined &&
    variable.name.getText() === node.getText()
  );
}

/** A `let` with no type and no value has a type only by what was assigned last. */
export function hasEvolvingType(node: ts.Node): boolean {
  const variable = variableOf(node);
  return (
    !!variable &&
    ts.isVariableDeclaration(variable) &&
    !variable.type &&
    (!variable.initializer || isNothing(variable.initializer))
  );
}

/** A test inside the call narrows in the callback too, and may be all that makes the reference safe to read. */
function isTestedAgain(node: ts.Node, target: ts.Expression): boolean {
  return conditionsOf(node, target).some(
    ({ test }) => test && evaluatedIn(test).some((each) => pathOf(each) === pathOf(node)),
  );
}

/** Whether some type of the project has a property of this name that is always true, false or missing. */
function isTag(name: string, workspace: Workspace): boolean {
  const signature = new RegExp(
    `\\b${name.replaceAll('$', '\\$')}\\??:\\s*(true|false|undefined|null|never)\\s*([;,}]|$)`,
    'm',
  );
  const declares = (source: ts.SourceFile | undefined): boolean =>
    !!source &&
    nodesWithin(source).some((node) => ts.isPropertySignature(node) && signature.test(node.getText()));
  return (
    USUAL_TAGS.test(name) ||
    workspace
      .filesContaining(name)
      .some((file) => signature.test(workspace.text(file) ?? '') && declares(workspace.syntax(file)))
  );
}
