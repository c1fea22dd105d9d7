import ts from 'typescript';
import { KEEPS_CONNECTION, type ConnectionEntry } from '../../catalog/connections';
import { matches } from '../../catalog/lookup';
import {
  assignmentTo,
  calleeName,
  callTaking,
  isAccess,
  isAwaited,
  keyOf,
  nodesWithin,
  withWrappers,
  type CallNode,
} from '../../syntax/nodes';

/** What one mention of a connection's variable does with it. */
export type ConnectionUse =
  | { kind: 'release'; node: ts.CallExpression }
  /** `node` is the whole chain, such as `runner.manager.save(row)`, or the library call that it is lent to. */
  | { kind: 'query'; node: ts.Node }
  | { kind: 'test'; node: ts.Node }
  /** It is returned, stored, handed on or kept to listen, so that other code may give it back. */
  | { kind: 'escape'; node: ts.Node };

export function useOf(mention: ts.Identifier, entry: ConnectionEntry): ConnectionUse {
  const chain = chainFrom(mention);
  const node = chain.at(-1) ?? mention;
  const release = chain
    .filter(ts.isCallExpression)
    .find((call) => entry.releases.includes(calleeName(call) ?? ''));
  if (release) return { kind: 'release', node: release };
  if (chain.some((each) => ts.isCallExpression(each) || ts.isTaggedTemplateExpression(each))) {
    const isKept = textsIn(node).some((text) => KEEPS_CONNECTION.test(text));
    const passesRelease = chain
      .filter(ts.isPropertyAccessExpression)
      .some(({ name }) => entry.releases.includes(name.text));
    return { kind: isKept || passesRelease ? 'escape' : 'query', node };
  }
  const borrower = node === mention ? borrowerOf(mention, entry) : undefined;
  if (borrower) return { kind: 'query', node: borrower };
  return { kind: isOnlyTested(node) ? 'test' : 'escape', node };
}

/** The members, calls and tagged templates that follow a name, up to the `await` of their result. */
function chainFrom(node: ts.Node): ts.Node[] {
  const outer = withWrappers(node);
  const { parent } = outer;
  const continues =
    ((isAccess(parent) || ts.isCallExpression(parent)) && parent.expression === outer) ||
    (ts.isTaggedTemplateExpression(parent) && parent.tag === outer);
  return continues && !isAwaited(node) ? [parent, ...chainFrom(parent)] : [];
}

/** The texts that are written out in some code, a template's parts included. */
export function textsIn(node: ts.Node): string[] {
  return nodesWithin(node).flatMap((each) =>
    ts.isStringLiteralLike(each) || ts.isTemplateLiteralToken(each) ? each.text : [],
  );
}

function borrowerOf(mention: ts.Identifier, { lent }: ConnectionEntry): CallNode | undefined {
  if (!lent) return undefined;
  const { parent } = withWrappers(mention);
  const isOption = ts.isObjectLiteralElementLike(parent) && keyOf(parent.name) === lent.option;
  const call = lent.option && !isOption ? undefined : callTaking(isOption ? parent.parent : mention)?.call;
  return call && matches(lent.to, calleeName(call) ?? '') ? call : undefined;
}

function isOnlyTested(node: ts.Node): boolean {
  const outer = withWrappers(node);
  const { parent } = outer;
  if (assignmentTo(node)) return /^(null|undefined)$/.test(assignmentTo(node)?.right.getText() ?? '');
  if (ts.isIfStatement(parent) || ts.isPrefixUnaryExpression(parent)) return true;
  if (!ts.isBinaryExpression(parent)) return false;
  const isGuard =
    parent.operatorToken.kind === ts.SyntaxKind.AmpersandAmpersandToken && parent.left === outer;
  return isGuard || /^[!=]==?$/.test(parent.operatorToken.getText());
}
