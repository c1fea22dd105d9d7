import { onBreakers } from './on-breakers';

export const breakerOnDatabase = onBreakers(
  ({ databaseCall }) =>
    databaseCall && {
      message: `This breaker guards ${databaseCall.library}: when it opens, a few slow queries become a full outage`,
      related: [{ at: databaseCall.at, message: 'The database is called here' }],
    },
);
