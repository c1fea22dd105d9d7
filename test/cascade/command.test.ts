import { expect, test } from 'vitest';
import { booking, BREAKER } from '../simulation/booking';
import { seawall } from '../support/cli';
import { project } from '../support/project';
import { app } from './study';

const GATEPASS = 'examples/gatepass/booking/payments-client.ts:10';

function simulateFile(scenario: unknown, ...flags: string[]) {
  const text = typeof scenario === 'string' ? scenario : JSON.stringify(scenario);
  return seawall(project({ 's.json': text }).root, 'simulate', 's.json', ...flags);
}

test("Gatepass's checkout gets a verdict, its path through four services, and both runs", () => {
  const { status, stdout } = seawall('.', 'simulate', GATEPASS);
  expect(status).toBe(0);
  expect(stdout).toMatch(
    /^Above 1.2 s at payments, booking runs out of slots and GET \/events, which never calls it, starts to fail\./,
  );
  expect(stdout).toContain('POST /checkouts → checkout → charge → payments.post');
  expect(stdout).toMatch(/^gateway GET \/events +\d+ +0% +2 s +\d+ +100% /m);
  expect(stdout).toMatch(/^bank POST \/authorizations/m);
});

test('the JSON of a call holds a scenario that gives the same run', () => {
  const fromCode = JSON.parse(
    seawall('.', 'simulate', GATEPASS, '--format', 'json', '--fault', 'down').stdout,
  );
  expect(JSON.parse(simulateFile(fromCode.scenario, '--format', 'json').stdout).seconds).toEqual(
    fromCode.seconds,
  );
});

test('JSON has a row per second and the events, and follows --seed', () => {
  const scenario = booking({ call: { timeoutMs: 400, breaker: BREAKER }, fault: { workMs: 4000 } });
  const run = (...flags: string[]) => JSON.parse(simulateFile(scenario, '--format', 'json', ...flags).stdout);
  const { version, seconds, events } = run();
  expect([version, seconds.length]).toEqual([1, 55]);
  expect(seconds[3]).toMatchObject({
    t: 3,
    routes: { 'booking.browse': { ok: seconds[3].routes['booking.browse'].arrived } },
  });
  expect(seconds[3].services.booking.busy).toBeGreaterThan(2);
  expect(events[0]).toMatchObject({ dependency: 'payments', state: 'open' });
  expect(run('--seed', '2').events).not.toEqual(events);
});

test('an experiment runs on the path', () => {
  expect(seawall('.', 'simulate', GATEPASS, '--experiment', 'slow-or-down').stdout).toContain(
    '0% of the time while payments is slow, and 100% while it is down',
  );
});

test('names stay text in the exported page, which gives away no folder', () => {
  const { root } = project({
    'package.json': '{}',
    'app.ts': app().replace('/events', '/</script><img src=x>'),
  });
  const { stdout } = seawall(root, 'simulate', 'app.ts:5', '--format', 'html');
  expect(stdout).toContain('&#60;img src=x&#62;');
  expect(stdout).not.toContain('<img');
  expect(stdout).not.toContain(root);
  expect(stdout).toContain("default-src 'none'");
});

test.each([
  [['s.json'], 's.json: traffic[0].to: unknown target'],
  [['broken.json'], 'broken.json:2: not valid JSON'],
  [['none.json'], 'no such file: none.json'],
  [['app.ts'], 'add the line of the call'],
  [['app.ts:1'], 'no outbound call at app.ts:1; try line 5'],
  [['app.ts:5', '--entry', 'x'], 'known: POST /checkouts'],
  [['app.ts:5', '--seed', '1.5'], 'Expected a whole number'],
])('%j is refused in one line', (args, cause) => {
  const scenario = { ...booking(), traffic: [{ to: 'nowhere', perSecond: 1 }] };
  const { root } = project({
    'app.ts': app(),
    's.json': JSON.stringify(scenario),
    'broken.json': '{\n"a" 1}',
  });
  const { status, stdout, stderr } = seawall(root, 'simulate', ...args);
  expect({ status, stdout, lines: stderr.trim().split('\n') }).toEqual({
    status: 2,
    stdout: '',
    lines: [expect.stringContaining(cause)],
  });
});
