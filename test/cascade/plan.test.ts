import { expect, test } from 'vitest';
import { cascadeOfCall } from '../../server/src/cascade/cascade-of-call';
import { protectWith } from '../../server/src/fixes/policy/chosen-values';
import { workOut } from '../../server/src/fixes/work-out';
import { finish } from '../../simulation/simulate';
import { callsAt } from '../../simulation/study/cascade';
import { compareProtections } from '../../simulation/study/comparison';
import { defaultSlowMs, usualPhases } from '../../simulation/study/outage';
import { protectionsOf } from '../../simulation/study/protect';
import { routeTable } from '../../simulation/study/tables';
import { fixable, fixed, WRAP } from '../fixes/support/fixing';
import { configured } from './study';

const service = (call: string, above = '') => `import express from 'express';
${above}
const app = express();
app.post('/checkouts', async (_request, response) => {
  response.send((await ${call}).status);
});
app.get('/events', (_request, response) => void response.send('ok'));
`;
const FETCH = service("fetch('https://pay.example.com/charges', { method: 'POST' })");
const CLIENT = service(
  "api.post('/charges')",
  "import axios from 'axios';\nexport const api = axios.create({ baseURL: 'https://pay.example.com' });",
);

const CONFIG = JSON.stringify({
  ...JSON.parse(configured()),
  dependencies: { pay: { hosts: ['pay.example.com'], p99Ms: 200 } },
});

function pageOf(made: ReturnType<typeof fixable>) {
  const { cascade } = cascadeOfCall(made.reviewer, made.calls('app.ts')[0]!, { nameFile: String });
  const phases = usualPhases('slow', cascade.scenario.durationMs);
  const { sides, period } = finish(
    compareProtections(cascade, { phases, slowMs: defaultSlowMs(cascade), protections: cascade.suggested }),
  );
  const browsing = routeTable(sides, period).rows.find(({ name }) => name.endsWith('GET /events'))!;
  const [asWritten, promised] = browsing.cells.map(([, success]) => parseInt(success!));
  return { cascade, asWritten: asWritten!, promised: promised! };
}

test.each([
  ['with no numbers', { 'app.ts': FETCH }, 10_000, 100],
  ['on a shared client', { 'app.ts': CLIENT }, 10_000, 100],
  ['with a p99 and slots', { 'app.ts': FETCH, 'seawall.json': CONFIG }, 400, 10],
  [
    'with comments',
    { 'app.ts': FETCH.replace('app.post', '// seawall: slots=30 rate=15/s p99=300ms\napp.post') },
    600,
    15,
  ],
])(
  '%s, the fix writes what the page promises, and the gain is there afterwards',
  (_, files, timeoutMs, limit) => {
    const made = fixable(files);
    const before = pageOf(made);
    expect(before.cascade.suggested).toMatchObject({ timeoutMs, bulkhead: { limit } });
    // With no limit, browsing never suffers.
    if (limit === 100) expect([before.asWritten, before.promised]).toEqual([100, 100]);
    else expect(before.promised).toBeGreaterThan(before.asWritten + 50);

    const byCommand = fixed(files, WRAP);
    const after = pageOf(byCommand);
    expect(protectionsOf(callsAt(after.cascade.scenario, after.cascade.calls)[0])).toEqual(
      before.cascade.suggested,
    );
    expect(after.asWritten).toBe(before.promised);

    const [call] = made.calls('app.ts');
    made.applyChanges(workOut(made.reviewer, protectWith(made.reviewer, call!, before.cascade.suggested)));
    for (const file of ['app.ts', 'resilience.ts']) expect(made.text(file)).toBe(byCommand.text(file));
  },
);

test('a bulkhead is never smaller than healthy traffic needs', () => {
  const made = fixable({ 'app.ts': FETCH.replace('app.post', '// seawall: rate=200/s p99=1s\napp.post') });
  expect(made.apply('Protect this call', 'app.ts').notes.join()).toContain('admits 400 calls at once');
});
