import ts from 'typescript';
import type { Project } from '../../analysis/project';
import {
  accessOn,
  calleeName,
  contains,
  isCall,
  isFunction,
  ownerOf,
  withWrappers,
  type CallNode,
} from '../../syntax/nodes';
import { declarationOf, isReference, referencesTo } from '../../syntax/scopes';
import { parametersOf } from '../../analysis/values/parameters';
import { callersOf, functionAt } from '../callers';
import { withhold } from '../fix';
import { carriesCredentials } from './credentials';
import { statementsAfter } from './effects';
import { excerpt, isLogging, isOnResponse, sendsResponse } from './known-calls';
import type { Read } from './read';

const CHECKS = "it carries the caller's credentials and may be the check of access";
const REQUEST = /^_?(req|request|ctx|context|c|event)$/;
const OWN_INPUTS = /^(params|query|body|url|originalUrl|path|method|headers|cookies|nextUrl)$/;
const GIVES_NO_DATA = /^(status|sendStatus|code|type|set|setHeader|header)$/;
const HOLDS_DATA = /^(fetch|process|global(This)?|require)$/;

/**
 * A dependency that refuses the caller's credentials stops all the code after the call, in its callers too. Any
 * fallback lets that code run for a stranger, or for someone whose access has ended, so it must give out nothing else.
 */
export function refuseAccessCheck(read: Read): void {
  if (!carriesCredentials(read)) return;
  const { project, result, answer } = read;
  const dropped = answer.calls.find((call) => ts.isExpressionStatement(withWrappers(call).parent));
  if (dropped) withhold(`${CHECKS}, as only the success of "${excerpt(dropped)}" matters`);
  const gates = callsThatFailWith(project, result);
  const other = new OtherData(project, gates).firstIn([...gates].flatMap(codeFrom));
  if (other) withhold(`${CHECKS} to "${excerpt(other)}", which a fallback would give out unchecked`);
}

function callsThatFailWith(project: Project, call: CallNode): Set<ts.Node> {
  const calls = new Set<ts.Node>([call]);
  for (const each of calls) {
    const owner = ownerOf(each);
    if (!isFunction(owner)) continue;
    const callers = callersOf(project, owner);
    [...callers.calls, ...callers.takers].forEach((caller) => calls.add(caller));
  }
  return calls;
}

/** The statement that holds a call, and the rest of its function. */
function codeFrom(call: ts.Node): ts.Node[] {
  const owner = ownerOf(call);
  const own = ts.findAncestor(call, (each) => ts.isStatement(each) || each.parent === owner) ?? call;
  return ts.isSourceFile(owner) ? [own] : [own, ...statementsAfter(own)];
}

/** Finds data that is neither the answer, nor written out in place, nor what the caller sent. */
class OtherData {
  private readonly seen = new Set<ts.Node>();
  /** The functions whose arguments have been searched already. */
  private readonly helpers = new Set<ts.Node>();

  constructor(
    private readonly project: Project,
    private readonly gates: ReadonlySet<ts.Node>,
  ) {}

  firstIn(nodes: readonly (ts.Node | undefined)[]): ts.Node | undefined {
    return nodes.reduce<ts.Node | undefined>(
      (found, node) => found ?? (node && this.search(node)),
      undefined,
    );
  }

  private search(node: ts.Node): ts.Node | undefined {
    if (this.seen.has(node) || this.gates.has(node)) return undefined;
    this.seen.add(node);
    const givesNothing = ts.isTypeNode(node) || ts.isCatchClause(node) || ts.isThrowStatement(node);
    if (givesNothing || (isCall(node) && isLogging(node))) return undefined;
    if (node.kind === ts.SyntaxKind.ThisKeyword) return this.inHelper(node.parent, node.parent);
    if (ts.isIdentifier(node)) return isReference(node) ? this.behind(node) : undefined;
    if (
      isCall(node) &&
      isOnResponse(node.expression) &&
      !sendsResponse(node) &&
      !GIVES_NO_DATA.test(calleeName(node) ?? '')
    )
      return node;
    if (ts.isFunctionDeclaration(node)) return undefined;
    return ts.forEachChild(node, (child) => this.search(child));
  }

  private behind(name: ts.Identifier): ts.Node | undefined {
    const shown = accessOn(name) ?? name;
    const declaration = declarationOf(name);
    if (!declaration) return HOLDS_DATA.test(name.text) ? shown : undefined;
    const root = ts.isBindingElement(declaration)
      ? ts.walkUpBindingElementsAndPatterns(declaration)
      : declaration;
    if (ts.isParameter(root)) return this.inParameter(name, root);
    if (!ts.isVariableDeclaration(root) || ts.isSourceFile(ownerOf(root)))
      return /^(Next)?Response$/.test(name.text) || isFixedNumber(root)
        ? undefined
        : this.inHelper(name, shown);
    const changes = referencesTo(declaration).map((use) => ts.findAncestor(use, ts.isStatement));
    const list = ts.isForOfStatement(root.parent.parent) ? root.parent.parent.expression : undefined;
    return this.firstIn([
      root.initializer,
      list,
      ...changes.filter((each) => each && ts.isExpressionStatement(each)),
    ]);
  }

  private inParameter(name: ts.Identifier, parameter: ts.ParameterDeclaration): ts.Node | undefined {
    const member = accessOn(name);
    if (member?.name.text === 'locals') return member;
    if (REQUEST.test(name.text) && !isOnResponse(name))
      return member && OWN_INPUTS.test(member.name.text) ? undefined : (member ?? name);
    if (isOnResponse(name)) return member?.name.text === 'state' ? member : undefined;
    const owner = parameter.parent;
    const isAroundGate = [...this.gates].some((gate) => contains(owner, gate));
    if (!isFunction(owner) || this.helpers.has(owner) || !isAroundGate) return undefined;
    const { calls, takers } = callersOf(this.project, owner);
    const position = parametersOf(owner).indexOf(parameter);
    return this.firstIn([
      ...calls.map((call) => call.arguments?.[position]),
      ...takers.map(({ expression }) => expression),
    ]);
  }

  /** A function of the project gives only what it is given and what it reads itself. */
  private inHelper(callee: ts.Node, otherwise: ts.Node): ts.Node | undefined {
    const helper = ts.isExpression(callee) ? functionAt(this.project, callee) : undefined;
    if (!helper) return otherwise;
    this.helpers.add(helper);
    return this.firstIn([helper.body]);
  }
}

/** Such as a page size. */
function isFixedNumber(declaration: ts.Node): boolean {
  return (
    ts.isVariableDeclaration(declaration) &&
    !!(declaration.parent.flags & ts.NodeFlags.Const) &&
    !!declaration.initializer &&
    ts.isNumericLiteral(declaration.initializer)
  );
}
