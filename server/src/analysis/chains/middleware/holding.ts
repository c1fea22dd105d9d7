import ts from 'typescript';
import { exitsBefore, isLeftRunning } from '../../../syntax/control-flow';
import {
  accessOn,
  calleeName,
  callOf,
  callTaking,
  isCall,
  keyOf,
  nodesWithin,
  ownerOf,
  receiverOf,
  unwrap,
  type FunctionNode,
} from '../../../syntax/nodes';
import { referencesTo } from '../../../syntax/scopes';
import { calleesOf, usesOf } from '../../graph/resolve';
import { transactionAround, transactionBegunBy, transactionRunBy } from '../../guards/transactions';
import type { TransactionGuard } from '../../inventory';
import { query } from '../../query';
import { reachableFrom } from '../../search';
import { evaluate } from '../../values/evaluate';
import { enter, invocationOf, openFrame, pointOf, type Frame } from '../../values/frames';
import { elementsOf } from '../../values/members';
import { parametersOf } from '../../values/parameters';
import { madeBy, ofKind, type Invocation, type Value, type Values } from '../../values/value';

/** A transaction that middleware keeps open while the code after it runs. */
export interface Hold {
  transaction: TransactionGuard;
  /** It lets some requests by, and tells them apart by their method. */
  sparesReads: boolean;
}

/** The hold of any function among the values, or in a list or a library's wrapper among them. */
export function holdAmong(values: Values, style: 'wraps' | 'hook'): Hold | undefined {
  const inside = (value: Value): Values => {
    if (value.kind === 'array') return elementsOf([value]);
    const made = madeBy(value);
    return made && made.args.length === 1 && made.args[0] ? evaluate(made.args[0], made.frame) : [];
  };
  return ofKind([...reachableFrom(values, inside)], 'function')
    .map(({ node, closure, self }) => holdOf(openFrame(node, closure, self), style))
    .find(Boolean);
}

const CHOOSES_BY_ROUTE = /path|url|route|reflect|meta|getHandler/i;

const holdOf = query((frame: Frame, style: 'wraps' | 'hook'): Hold | undefined => {
  const owner = frame.owner as FunctionNode;
  const next = nextOf(owner, style);
  const passes = next ? passesOf(next, frame) : [];
  const held = passes.map((pass) => transactionOver(pass, frame));
  const end = style === 'hook' && !next ? owner.body?.getLastToken() : undefined;
  const transaction = end ? transactionAround({ node: end, frame }) : held.find(Boolean);
  if (!transaction) return undefined;

  const bypasses = passes.filter((pass, index) => !held[index] && !reportsError(pass));
  const isChoosy = bypasses.length > 0 || (end !== undefined && exitsBefore(end).length > 0);
  const tests = isChoosy ? nodesWithin(owner).flatMap(testOf).join() : '';
  const sparesReads = /method|\btype\b/i.test(tests);
  // A test that is worked out beforehand, as `if (!isWanted)`, may rest on anything in the function.
  return isChoosy && !sparesReads && CHOOSES_BY_ROUTE.test(owner.getText())
    ? undefined
    : { transaction, sparesReads };
});

function testOf(node: ts.Node): string[] {
  if (ts.isIfStatement(node)) return [node.expression.getText()];
  return ts.isConditionalExpression(node) ? [node.condition.getText()] : [];
}

function reportsError({ args }: Invocation): boolean {
  return args.length === 1 && args.every(ts.isIdentifier);
}

/** The parameter that runs the rest of the request. A hook that returns a promise has none. */
function nextOf(owner: FunctionNode, style: 'wraps' | 'hook'): ts.Declaration | undefined {
  const parameters = parametersOf(owner);
  const [first] = parameters;
  if (parameters.length > (style === 'hook' ? 2 : 1)) return parameters.at(-1);
  if (!first || !ts.isObjectBindingPattern(first.name)) return style === 'wraps' ? first : undefined;
  return first.name.elements.find((each) => keyOf(each.propertyName ?? each.name) === 'next');
}

/** The calls that run it: `next()`, `next.handle()`, `options.next()`, or a library call that is handed it. */
function passesOf(next: ts.Declaration, from: Frame): Invocation[] {
  return referencesTo(next).flatMap((mention) => {
    const { frame } = pointOf(mention, from);
    const access = accessOn(mention);
    const node = callOf(access && /^(handle|next)$/.test(access.name.text) ? access : mention);
    if (node) return invocationOf({ node, frame });
    const taking = callTaking(mention);
    // `.catch(next)` only reports an error, and a lone parameter that is handed on is the request.
    if (!taking || calleeName(taking.call) === 'catch' || isLoneParameter(next, from)) return [];
    const call = invocationOf({ node: taking.call, frame });
    const helpers = ofKind(calleesOf(call), 'function');
    if (helpers.length === 0) return call;
    return helpers.flatMap((helper) => {
      const parameter = parametersOf(helper.node)[taking.index];
      const inside = enter(helper, call);
      return parameter && inside ? passesOf(parameter, inside) : [];
    });
  });
}

function isLoneParameter(next: ts.Declaration, frame: Frame): boolean {
  return !frame.call && ts.isParameter(next) && next.parent.parameters.length === 1;
}

/** Climbs from a call to the middleware that it is part of. */
function transactionOver(start: Invocation, middleware: Frame): TransactionGuard | undefined {
  const callersOf = ({ frame }: Invocation): Invocation[] => {
    if (frame.owner === middleware.owner) return [];
    if (frame.call) return [frame.call];
    return usesOf(frame).flatMap((use) => (use.kind === 'exported' ? [] : use.call));
  };
  for (const call of reachableFrom([start], callersOf)) {
    const found =
      transactionAround(call) ??
      transactionBefore(call) ??
      (isWaitedFor(start) ? transactionRunBy(call) : undefined);
    if (found) return found;
  }
  return undefined;
}

/** As in `db.transaction().then((transaction) => …)`. */
function transactionBefore({ node, frame }: Invocation): TransactionGuard | undefined {
  const receiver = calleeName(node) === 'then' ? receiverOf(node) : undefined;
  const begin = receiver && unwrap(receiver);
  return begin && isCall(begin) && !begin.arguments?.length
    ? transactionBegunBy(invocationOf({ node: begin, frame }))
    : undefined;
}

/** A callback that calls `next()` and returns ends its transaction, unless it waits on or ends that itself. */
function isWaitedFor({ node }: Invocation): boolean {
  const owner = ownerOf(node);
  return (
    !isLeftRunning(node) ||
    nodesWithin(owner).some(
      (each) =>
        (ts.isAwaitExpression(each) && each.pos >= node.end) ||
        (ts.isReturnStatement(each) && each.expression && each.pos >= node.end) ||
        keyOf(each) === 'commit',
    )
  );
}
