import ts from 'typescript';
import { DATABASES } from '../../catalog/databases';
import { databasesOf, matches } from '../../catalog/lookup';
import { calleesOf } from '../graph/resolve';
import type { Span, TransactionGuard } from '../inventory';
import { conditionsOf } from '../../syntax/control-flow';
import { callsOf } from '../../syntax/file-index';
import { calleeName, isFunction, keyOf, spanOf, type CallNode, type Owner } from '../../syntax/nodes';
import { perNode } from '../../syntax/per-node';
import { evaluate } from '../values/evaluate';
import { invocationOf } from '../values/frames';
import {
  madeBy,
  ofKind,
  prefixesOf,
  type External,
  type Invocation,
  type ProgramPoint,
} from '../values/value';

const BEGINS = /^(query|transaction|startTransaction|startUnmanagedTransaction|beginTransaction)$/;
const ENDS = /^(commit|rollback)(Transaction)?$/;

/** The transaction in which a call runs its callback. */
export function transactionRunBy(call: Invocation): TransactionGuard | undefined {
  const name = calleeName(call.node);
  const untraced = name
    ? DATABASES.find(({ untracedTransaction }) => untracedTransaction === name)
    : undefined;
  return (
    transactionOf(call, 'transaction') ??
    (untraced && { kind: 'transaction', at: spanOf(call.node.expression), library: untraced.id })
  );
}

/** A transaction that an earlier statement of the same function began, and none has ended. */
export function transactionAround({ node, frame }: ProgramPoint): TransactionGuard | undefined {
  const begin = beginsIn(frame.owner).findLast(({ end }) => end <= node.pos);
  if (!begin || conditionsOf(begin, node).length > 0) return undefined;
  const hasEnded = endsIn(frame.owner).some(
    (call) =>
      call.pos >= begin.end &&
      call.end <= node.pos &&
      !(calleeName(call)?.startsWith('rollback') && leavesAfter(call, node)),
  );
  const takesCallback = begin.arguments?.some((each) =>
    evaluate(each, frame).some(({ kind }) => kind === 'function'),
  );
  return hasEnded || takesCallback ? undefined : transactionBegunBy(invocationOf({ node: begin, frame }));
}

export function transactionBegunBy(call: Invocation): TransactionGuard | undefined {
  return transactionOf(call, 'begin');
}

const beginsIn = perNode((owner: Owner) =>
  callsOf(owner).filter(
    (call) =>
      BEGINS.test(calleeName(call) ?? '') &&
      sends(call, /^\s*(BEGIN|START TRANSACTION)/i) &&
      !call.arguments?.some(isFunction),
  ),
);

const endsIn = perNode((owner: Owner) =>
  callsOf(owner).filter((call) =>
    calleeName(call) === 'query' ? sends(call, /^\s*(COMMIT|ROLLBACK)/i) : ENDS.test(calleeName(call) ?? ''),
  ),
);

/** A rollback in a branch of its own does not end the transaction for the code after that branch. */
function leavesAfter(rollback: ts.Node, node: ts.Node): boolean {
  return conditionsOf(rollback, node).some(({ test }) => test);
}

function sends(call: CallNode, statement: RegExp): boolean {
  const text = call.arguments?.[0];
  return (
    calleeName(call) !== 'query' ||
    (text !== undefined && ts.isStringLiteralLike(text) && statement.test(keyOf(text) ?? ''))
  );
}

function transactionOf(call: Invocation, style: 'transaction' | 'begin'): TransactionGuard | undefined {
  const found = ofKind(calleesOf(call), 'external').flatMap((callee) =>
    databasesOf(callee.module)
      .filter((entry) => matches(entry[style], callee.path))
      .map((entry) => ({ library: entry.id, clientAt: clientBehind(callee) })),
  );
  const best = found.find(({ clientAt }) => clientAt) ?? found[0];
  return best && { kind: 'transaction', at: spanOf(call.node.expression), ...best };
}

export function clientBehind(callee: External): Span | undefined {
  const made = prefixesOf(callee).map(madeBy).find(Boolean);
  return made && spanOf(made.node);
}
