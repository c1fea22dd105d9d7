import path from 'node:path';
import { expect, test } from 'vitest';
import { gatepassTraffic, freePorts } from '../../../scripts/gatepass';
import { expectPredicted, ROOT, service, shareDuring } from './support';

test('Gatepass loses its page views to a hung bank as written, and keeps them once fixed', async () => {
  const port = await freePorts();
  const gatepass = service(
    path.join(ROOT, 'examples/gatepass'),
    { PORT: String(port) },
    path.join(ROOT, 'node_modules'),
  );
  const drill = (status: number) =>
    gatepass.drill(status, 'bank', '--seconds', '6', ...gatepassTraffic(port), '--', 'npm', 'start');

  const written = await drill(1);
  expect(written).toMatchObject({ version: 1, dependency: 'bank', fault: 'hang', held: false });
  expect(
    Object.entries(written.routes).map(([name, { needsDependency }]) => [name, needsDependency]),
  ).toEqual([
    ['GET /events', false],
    ['POST /checkouts', true],
    ['booking.GET /events', false],
    ['booking.POST /checkouts', true],
    ['payments.POST /charges', true],
  ]);
  expect(written.reasons).toEqual([
    expect.stringContaining('GET /events does not need bank'),
    expect.stringContaining('piled up'),
  ]);
  expect(shareDuring(written, 'GET /events')).toBeLessThan(0.4);
  expect(written.calls.peakInFlight.during).toBe(20);
  expect(written.calls.stoppedAfterMs).toBeLessThan(2500);
  expectPredicted(written, 'GET /events', 'POST /checkouts');

  await gatepass.seawall(0, 'fix', '--rule', 'missing-breaker');
  const fixed = await drill(0);
  expect(shareDuring(fixed, 'GET /events')).toBeGreaterThan(0.95);
  expect(fixed.calls.statedHold.ms).toBe(300);
  expect(fixed.calls.heldMs!.p50).toBeGreaterThan(200);
  expect(fixed.calls.stillHeld).toBeUndefined();
  expectPredicted(fixed, 'GET /events', 'POST /checkouts');
  expect(gatepass.runFolders()).toEqual([]);
});
