import type { ConnectionLeak } from '../analysis/inventory';
import { defineRule } from './rule';

const WHEN: Record<ConnectionLeak['lostBy'], string> = {
  'no-release': '',
  rejection: ' when an await fails',
  throw: ' when the function throws',
  return: ' on every way to a return',
  jump: ' on every round of its loop',
  end: ' on every path',
};

export const unreleasedConnection = defineRule({
  id: 'unreleased-connection',
  severity: 'warning',
  summary: 'A pooled connection that some path does not give back',
  check: ({ leaks }) =>
    leaks.map(({ at, holds, lostBy, lostAt }) => {
      const not = lostBy === 'no-release' ? 'never' : 'not';
      const ended = holds === 'transaction' ? 'committed or rolled back' : 'released';
      return {
        at,
        message: `This ${holds} is ${not} ${ended}${WHEN[lostBy]}: each time the pool loses a connection, until every query waits`,
        related: [{ at: lostAt, message: `This leaves with the ${holds} still held` }],
      };
    }),
});
