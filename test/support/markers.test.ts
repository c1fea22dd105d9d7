import { expect, test } from 'vitest';
import { checkMarkers } from './markers';

const ALL = '// expect: missing-timeout, missing-breaker, missing-bulkhead';
const CALL = "export const load = () => fetch('https://a.example.com');";

test('markers that name every finding pass', () => checkMarkers({ 'a.ts': `${CALL} ${ALL}` }));

test.each(
  Object.entries({
    'a surplus finding on a marked line': { 'a.ts': `${CALL} // expect: missing-timeout` },
    'a finding in a file without markers': { 'a.ts': `${CALL} ${ALL}`, 'b.ts': CALL },
    'a finding that is not made': { 'a.ts': `${CALL} ${ALL}, unbounded-retry` },
    'a finding that is also marked clean': { 'a.ts': `${CALL} // clean: missing-timeout ${ALL}` },
    'a rule that does not exist': { 'a.ts': `${CALL} // clean: missing-timeouts ${ALL}` },
    'an entry point that does not reach the call': { 'a.ts': `${CALL} ${ALL} // from: GET /a` },
    'a call with no entry point at all': { 'a.ts': `${CALL} ${ALL} // not-from: GET /a` },
    'a line that holds no call': { 'a.ts': `${CALL} ${ALL}\nload(); // seen` },
  }),
)('%s fails', (_, files) => expect(() => checkMarkers(files)).toThrow(/expected/));
