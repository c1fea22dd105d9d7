import ts from 'typescript';
import { FIX_LIMITS } from '../../limits';
import type { Project } from '../../analysis/project';
import { accessesNamed } from '../../syntax/file-index';
import {
  isCall,
  isFunction,
  keyOf,
  nodesWithin,
  ownerOf,
  receiverOf,
  unwrap,
  type CallNode,
} from '../../syntax/nodes';
import { declarationOf, isReference } from '../../syntax/scopes';
import { writesTo } from '../../syntax/writes';
import { madeBy } from '../../analysis/values/value';
import { valuesOf } from '../callers';
import { valueOf } from '../edits/options';
import { isPureGlobal, wordsOf } from './known-calls';
import { fetchPatcherIn } from './plain-client';
import type { Read } from './read';

const IDENTITY =
  /^(auth|authori[sz]ation|bearer|cookie|credential|header|token|jwt|session|sid|key|apikey|secret|password|signature|ticket|user|uid|userid|viewer|caller|actor|member|account|tenant)s?$/;
const SAYS_WHAT = /^(url|baseURL|prefixUrl|params|searchParams|query|qs)$/;
const SAYS_NOTHING =
  /^(signal|timeout|method|cache|next|retry|responseType|validateStatus|accept(-\w+)?|content-type|user-agent|if-[\w-]+|trace(parent|state)|(x-)?(request|correlation|trace)-id)$/i;
const SETTINGS = /^this\.(\w*(config|settings|env)\w*\b|(api|service|client)(Key|Token|Secret|Id)$)/i;

/** Whether a request may say who the service's own caller is. A key that is the same for everyone does not. */
export function carriesCredentials({ draft, project, site, result }: Read): boolean {
  const { call, node, form, entry } = site;
  const creation = call.clientCreation && draft.callAt(call.clientCreation);
  const own = (node.arguments ?? []).some((argument, index) =>
    index === form.options ? optionsIdentify(argument) : namesCaller(argument),
  );
  return (
    own ||
    [...builtOn(result, node), ...(creation?.arguments ?? [])].some((each) => optionsIdentify(each)) ||
    (entry.alteredBy === 'patched-global'
      ? !!fetchPatcherIn(project)
      : isGivenIdentity(project, node, creation))
  );
}

/** The arguments of the methods that build on a call, as in `.set('cookie', cookie)`. */
function builtOn(result: ts.Expression | undefined, call: CallNode): ts.Expression[] {
  const node = result && unwrap(result);
  if (!node || node === call || !isCall(node)) return [];
  return [...(node.arguments ?? []), ...builtOn(receiverOf(node), call)];
}

/** Options that differ between requests are taken for an identity, unless they are known to be something else. */
function optionsIdentify(given: ts.Expression, hops = FIX_LIMITS.credentialHops): boolean {
  const options = unwrap(given);
  const written = ts.isIdentifier(options) && !isChanged(options) ? initializerOf(options) : options;
  if (hops === 0 || !written || !ts.isObjectLiteralExpression(written)) return varies(options);
  return written.properties.some((property) => {
    if (ts.isSpreadAssignment(property)) return varies(property.expression);
    if (!ts.isPropertyAssignment(property) && !ts.isShorthandPropertyAssignment(property)) return true;
    const name = keyOf(property.name) ?? '';
    if (SAYS_WHAT.test(name)) return namesCaller(property);
    if (/^(with)?credentials$/i.test(name)) return !/omit|false/.test(property.getText());
    return !SAYS_NOTHING.test(name) && optionsIdentify(valueOf(property), hops - 1);
  });
}

/** An address or a query differs between requests anyway, so only its names can tell. */
function namesCaller(node: ts.Node, hops = FIX_LIMITS.credentialHops): boolean {
  if (!varies(node)) return false;
  if (hops === 0) return true;
  return nodesWithin(node).some((each) => {
    if (ts.isTemplateSpan(each)) {
      const { head, templateSpans } = each.parent;
      const before = templateSpans[templateSpans.indexOf(each) - 1]?.literal ?? head;
      return varies(each.expression) && isIdentity(/\w+(?==$)/.exec(before.text)?.[0] ?? '');
    }
    if (ts.isStringLiteralLike(each)) return isIdentity(/\w+(?==$)|^[\w-]+$/.exec(each.text)?.[0] ?? '');
    if (!ts.isIdentifier(each)) return false;
    if (isIdentity(each.text) && varies(isReference(each) ? each : each.parent)) return true;
    const value = isReference(each) ? initializerOf(each) : undefined;
    return value !== undefined && namesCaller(value, hops - 1);
  });
}

function isIdentity(name: string): boolean {
  return wordsOf(name).some((word) => IDENTITY.test(word));
}

/** Whether a value may differ from one request to the next. */
function varies(node: ts.Node, hops = FIX_LIMITS.credentialHops): boolean {
  if (ts.isTypeNode(node) || SETTINGS.test(node.getText())) return false;
  if (hops === 0 || node.kind === ts.SyntaxKind.ThisKeyword) return true;
  const isPerRequest = isFunction(node) || !ts.isSourceFile(ownerOf(node));
  if (isCall(node) && isPerRequest && ts.isIdentifier(node.expression) && declarationOf(node.expression))
    return true;
  if (isCall(node) && !isPureGlobal(node) && /\.get(Store)?$/.test(node.expression.getText()))
    return !/config|settings|env/i.test(node.expression.getText());
  if (!ts.isIdentifier(node)) return !!ts.forEachChild(node, (child) => varies(child, hops));
  const declaration = isReference(node) ? declarationOf(node) : undefined;
  if (!declaration) return false;
  if (isChanged(node)) return true;
  if (!ts.isParameter(declaration) && ts.isSourceFile(ownerOf(declaration))) return false;
  const value = initializerOf(node);
  return !value || varies(value, hops - 1);
}

function initializerOf(name: ts.Identifier): ts.Expression | undefined {
  const declaration = declarationOf(name);
  const root =
    declaration && ts.isBindingElement(declaration)
      ? ts.walkUpBindingElementsAndPatterns(declaration)
      : declaration;
  return root && ts.isVariableDeclaration(root) && root.initializer ? unwrap(root.initializer) : undefined;
}

function isChanged(name: ts.Identifier): boolean {
  const declaration = declarationOf(name);
  if (!declaration) return false;
  const { assignments, mutations } = writesTo(declaration);
  return [...assignments, ...mutations.flatMap(({ kind, node }) => (kind === 'handed' ? [] : node))].some(
    (write) => !ts.isSourceFile(ownerOf(write)),
  );
}

/** Whether the client is handed in, has a request interceptor, or has defaults that a function sets. */
function isGivenIdentity(project: Project, call: CallNode, creation: CallNode | undefined): boolean {
  const client = receiverOf(call) ?? call.expression;
  const root = ts.isIdentifier(client) ? declarationOf(client) : undefined;
  if (root && ts.isParameter(root) && !creation) return true;
  return ['interceptors', 'defaults'].some((word) =>
    project
      .sourcesUsing(word, /\.(interceptors\s*\.request|defaults\.(headers|auth))\b/)
      .flatMap((source) => accessesNamed(source, word))
      .filter(({ expression }) =>
        valuesOf(project, expression).some((each) => madeBy(each)?.node === creation),
      )
      .filter(({ parent }) => /\.(request|headers|auth)$/.test(parent.getText()))
      .some((access) => word === 'interceptors' || !ts.isSourceFile(ownerOf(access))),
  );
}
