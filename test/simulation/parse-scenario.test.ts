import { expect, test } from 'vitest';
import { parseScenario, ScenarioError } from '../../simulation/parse-scenario';
import { booking } from './booking';

const chain = (length: number) =>
  Object.fromEntries(
    Array.from({ length }, (_, n) => [`r${n}`, { calls: n ? [{ to: `deep.r${n - 1}` }] : [] }]),
  );

test.each<[string, (scenario: any) => unknown]>([
  ['traffic[0].to: unknown target "booking.nope"', (s) => (s.traffic[0].to = 'booking.nope')],
  ['traffic[0].to: unknown target "constructor"', (s) => (s.traffic[0].to = 'constructor')],
  ['checkout.calls[0].to: unknown target', (s) => (s.services.booking.routes.checkout.calls[0].to = 'x.y')],
  ['faults[0].on: unknown target "bank"', (s) => (s.faults = [{ on: 'bank' }])],
  ['faults[0].toMs: must not be before', (s) => (s.faults = [{ on: 'payments', fromMs: 2, toMs: 1 }])],
  [
    'charge.calls[0].to: makes a cycle',
    (s) => (s.services.payments.routes.charge.calls = [{ to: 'booking.checkout' }]),
  ],
  ['services.booking.workers: expected number to be >0', (s) => (s.services.booking.workers = -1)],
  ['traffic[1].perSecond: expected number, received string', (s) => (s.traffic[1].perSecond = '40')],
  ['browse.workMs: expected', (s) => (s.services.booking.routes.browse.workMs = -5)],
  [
    'workMs.p99: must not be below p50',
    (s) => (s.services.booking.routes.browse.workMs = { p50: 9, p99: 1 }),
  ],
  ['services.booking.worker: unknown field', (s) => (s.services.booking.worker = 3)],
  [
    'breaker.minimumCalls: 10 calls never fit',
    (s) => (s.services.booking.routes.checkout.calls[0].breaker = { window: 5 }),
  ],
  ['traffic[0].perSecond: over a durationMs of 55000, this can make', (s) => (s.traffic[0].perSecond = 1e9)],
  ['durationMs: expected number', (s) => (s.durationMs = Infinity)],
  ['deeper than the limit of 50', (s) => (s.services.deep = { routes: chain(60) })],
])('refuses with "%s"', (message, spoil) => {
  const scenario = booking();
  spoil(scenario);
  expect(() => parseScenario(scenario)).toThrow(ScenarioError);
  expect(() => parseScenario(scenario)).toThrow(message);
});

test('names may hold dots', () => {
  const services = { 'api.example.com': { routes: { 'GET /a.json': {} } } };
  const traffic = [{ to: 'api.example.com.GET /a.json', perSecond: 1 }];
  expect(parseScenario({ durationMs: 1000, services, traffic }).traffic).toEqual(traffic);
});
