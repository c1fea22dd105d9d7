import { defineRule } from './rule';
import { reportOn } from './unprotected-calls';
import { singularSubject } from './wording';

export const callInTransaction = defineRule({
  id: 'call-in-transaction',
  severity: 'warning',
  summary: 'An outbound call while a transaction holds its connection',
  check: ({ calls }) =>
    calls.flatMap((call) => {
      const { transaction, dependency, leftToCallers } = call;
      if (!transaction || leftToCallers.dependency) return [];
      const pool = transaction.pool
        ? `all ${transaction.pool.size} database connections`
        : 'the database pool';
      const message = `This call runs inside a transaction: when ${singularSubject(dependency)} is slow, it can take ${pool}`;
      return reportOn(call, message, [
        { at: transaction.at, message: 'The transaction begins here' },
        { at: transaction.pool?.at, message: 'The pool is made here' },
      ]);
    }),
});
