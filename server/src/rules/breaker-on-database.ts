import { onBreakers } from './on-breakers';
import { defineRule } from './rule';

export const breakerOnDatabase = defineRule({
  id: 'breaker-on-database',
  severity: 'information',
  summary: 'A breaker around an ORM or driver call',
  check: onBreakers(
    ({ databaseCall }) =>
      databaseCall && {
        message: `This breaker guards ${databaseCall.library}: when it opens, a few slow queries become a full outage`,
        related: [{ at: databaseCall.at, message: 'The database is called here' }],
      },
  ),
});
