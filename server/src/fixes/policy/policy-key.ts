import ts from 'typescript';
import { receiverOf } from '../../syntax/nodes';
import type { Draft } from '../edits/draft';
import { bare, writtenAt } from '../edits/options';
import { withhold } from '../fix';
import type { Site } from '../site';

/** From which `hostOf` can tell the host: an expression of the call, or code that reads its client's base URL. */
export function addressOf(draft: Draft, { node, form, entry, call }: Site): ts.Expression | string {
  const options = form.options === undefined ? undefined : node.arguments?.[form.options];
  const isWrittenOut = options && ts.isObjectLiteralExpression(bare(options));
  const url =
    typeof form.url === 'number'
      ? node.arguments?.[form.url]
      : form.url && (isWrittenOut ? writtenAt(options, form.url) : options);
  const { addressOptions = [] } = entry;
  const base = addressOptions.map((option) => writtenAt(options, option)).find(Boolean);
  if (base) return base;

  // A path says nothing about the host of the client that it is given to.
  const creation = call.clientCreation ? draft.nodeAt(call.clientCreation).getText() : '';
  const isPath =
    url && (/^['"`]\//.test(url.getText()) || addressOptions.some((each) => creation.includes(each)));
  if (url && !isPath && !ts.isSpreadElement(url)) return originOf(url);
  const client = (receiverOf(node) ?? node.expression).getText();
  return entry.addressMember && isPath && /^[\w$.#]+$/.test(client)
    ? `${client}.${entry.addressMember}`
    : withhold(
        'its host is chosen at run time, out of sight of the call, and hosts must not share a breaker',
      );
}

/** `base` says all that `${base}/orders/${id}` says about the host. */
function originOf(address: ts.Expression): ts.Expression {
  const node = bare(address);
  const [first] = ts.isTemplateExpression(node) && node.head.text === '' ? node.templateSpans : [];
  if (first?.literal.text.startsWith('/')) return first.expression;
  if (!ts.isBinaryExpression(node) || node.operatorToken.kind !== ts.SyntaxKind.PlusToken) return address;
  const left = originOf(node.left);
  return left !== node.left || /^['"`]\//.test(node.right.getText()) ? left : address;
}

/**
 * The routes of one of the user's own services fail apart, as each has dependencies of its own.
 * One breaker for them all would let a failing route shut out the healthy ones.
 */
export function routeKeyOf({ call }: Site, routes: string[]): string | undefined {
  const { method, path } = call.request;
  return routes.length > 1 && method && path ? `${method} ${path}` : undefined;
}
