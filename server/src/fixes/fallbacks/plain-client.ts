import ts from 'typescript';
import { referencesByName } from '../../analysis/graph/references';
import type { Project } from '../../analysis/project';
import {
  accessOn,
  calleeName,
  callOf,
  isFunction,
  keyOf,
  nodesWithin,
  ownerOf,
  receiverOf,
  withWrappers,
  type CallNode,
} from '../../syntax/nodes';
import { declarationOf, referencesTo, scopeOf } from '../../syntax/scopes';
import { madeBy, ofKind, type Values } from '../../analysis/values/value';
import { PATCHES_FETCH } from '../../catalog/clients/shared-names';
import { valuesOf } from '../callers';
import { withhold } from '../fix';
import type { Site } from '../site';
import { excerpt } from './known-calls';

const LEAVES_CLIENT_ALONE =
  /^(get|head|options|delete|(post|put|patch)(Form)?|request|create|isAxiosError|isCancel)$/;
const FIXED_OPTIONS = /^(baseURL|timeout|headers|params|auth|https?Agent|proxy|max[A-Z]\w+|responseType)$/;
const DIFFERS = 'its client may differ from one caller to the next';

/** Withholds unless the client sends just what the call gives it, with settings that are the same for everyone. */
export function requirePlainClient(project: Project, { entry, node }: Site): void {
  if (entry.alteredBy === 'patched-global') requirePlainFetch(project, node);
  else if (entry.alteredBy === 'interceptors')
    requireNoInterceptors(project, receiverOf(node) ?? node.expression);
  else withhold(`${entry.label} may add to a request in ways that a key cannot hold`);
}

export function fetchPatcherIn(project: Project): ts.SourceFile | undefined {
  const [file] = PATCHES_FETCH.flatMap(([text, pattern]) => project.read('containing', text, pattern.source));
  return file === undefined ? undefined : project.workspace.syntax(file);
}

function requirePlainFetch(project: Project, { expression }: CallNode): void {
  const isGlobal = ts.isIdentifier(expression) && !declarationOf(expression);
  if (!isGlobal && expression.getText() !== 'globalThis.fetch') withhold(DIFFERS);
  const patcher = fetchPatcherIn(project);
  if (patcher)
    withhold(
      `${patcher.fileName.slice(project.workspace.root.length + 1)} changes fetch, and may add a user's identity that a key cannot hold`,
    );
}

function requireNoInterceptors(project: Project, client: ts.Expression): void {
  const declaration = ts.isIdentifier(client) ? declarationOf(client) : undefined;
  const values = valuesOf(project, client);
  if (!declaration || !ts.isSourceFile(ownerOf(declaration)) || values.length !== 1) withhold(DIFFERS);
  const creation = madeBy(values[0])?.node;
  const mentions = creation
    ? mentionsOfInstance(project, creation, values)
    : mentionsOfImport(project, values);
  const other = mentions.find((mention) => {
    const method = accessOn(mention);
    return !callOf(mention) && !(method && callOf(method) && LEAVES_CLIENT_ALONE.test(method.name.text));
  });
  if (other)
    withhold(
      `"${excerpt(withWrappers(other).parent)}" may add a user's identity to the request, which a key cannot hold`,
    );
}

function mentionsOfImport(project: Project, client: Values): ts.Node[] {
  const { module } = ofKind(client, 'external')[0] ?? withhold(DIFFERS);
  const isImport = (use: ts.Identifier): boolean =>
    ofKind(valuesOf(project, use), 'external').some(
      (value) => value.module === module && /^(default)?$/.test(value.path),
    );
  return project
    .sourcesImporting(module)
    .flatMap((source) => [...scopeOf(source).values.values()].flatMap(referencesTo))
    .filter(isImport);
}

function mentionsOfInstance(project: Project, creation: CallNode, values: Values): ts.Node[] {
  const holder = withWrappers(creation).parent;
  const isConstant = ts.isVariableDeclaration(holder) && holder.parent.flags & ts.NodeFlags.Const;
  const maker = receiverOf(creation);
  const isFromImport = calleeName(creation) === 'create' && maker && !valuesOf(project, maker).some(madeBy);
  if (!ts.isSourceFile(ownerOf(creation)) || !isFromImport || !(isConstant || ts.isExportAssignment(holder)))
    withhold(DIFFERS);
  requireFixedOptions(creation.arguments?.[0]);
  const own = ts.isVariableDeclaration(holder) ? referencesTo(holder) : [];
  const names = [
    ...(ts.isVariableDeclaration(holder) ? [holder.name.getText()] : []),
    ...project.defaultNamesOf(creation.getSourceFile().fileName),
  ];
  const elsewhere = names.flatMap((name) => referencesByName(project, name, values, (found) => found));
  return [...own, ...elsewhere].filter(
    ({ parent }) => !ts.isExportSpecifier(parent) && !ts.isExportAssignment(parent),
  );
}

function requireFixedOptions(options: ts.Expression | undefined): void {
  if (!options) return;
  const unread = ts.isObjectLiteralExpression(options)
    ? options.properties.find(
        (each) => !FIXED_OPTIONS.test(keyOf(each.name) ?? '') || nodesWithin(each).some(isFunction),
      )
    : options;
  if (unread)
    withhold(`its client's "${excerpt(unread)}" may add to the request in ways that a key cannot hold`);
}
