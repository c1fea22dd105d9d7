import { expect, test } from 'vitest';
import { peakOver } from '../../simulation/results';
import { simulate } from '../../simulation/simulate';
import { app, configured, PAY, study } from './study';

const HOLDING = `const client = await pool.connect();\ntry { ${PAY} } finally { client.release(); }`;

/** The most that wait for a connection in a hang of 30 s, of 10 requests a second whose callers leave after 2 s. */
function longestQueue(options: string) {
  const pool = `import { Pool } from 'pg';\nconst pool = new Pool({ max: 5, ${options} });`;
  const { scenario } = study({ 'app.ts': app(HOLDING, pool) }).cascade;
  const results = simulate({
    ...scenario,
    durationMs: 30_000,
    traffic: [{ to: 'shop.POST /checkouts', perSecond: 10, patienceMs: 2000, isRegular: true }],
    faults: [{ on: 'pay.example.com', fromMs: 0, hang: true }],
  });
  return peakOver(results.services.get('shop')!.queued, { from: 0, to: 30 });
}

test.each([
  ['without a limit, all of them', '', 290],
  ['with a limit, until it ends their wait', 'connectionTimeoutMillis: 10_000', 100],
  ['with a short one, not even as long as their callers', 'connectionTimeoutMillis: 500', 5],
])("requests stay in a pool's queue after their callers have left: %s", (_, options, expected) => {
  expect(Math.abs(longestQueue(options) - expected)).toBeLessThan(2);
});

test('slots that are no pool drop them', () => {
  const { scenario } = study({ 'app.ts': app(), 'seawall.json': configured() }).cascade;
  expect(scenario.services['shop']).toMatchObject({ workers: 20 });
  expect(scenario.services['shop']!.keepsAbandoned).toBeUndefined();
});
