import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { SEAWALL } from '../support/cli';
import { project } from '../support/project';

/** Ten seconds of a hung dependency, in a heap so small that keeping every request would exhaust it. */
function simulateHang(options: { workers?: number; patienceMs?: number; perSecond?: number; call?: object }) {
  const { workers, patienceMs, perSecond = 40_000, call } = options;
  const scenario = {
    version: 1,
    durationMs: 10_000,
    services: {
      a: { workers, routes: { r: { calls: [{ to: 'b.r', ...call }] } } },
      b: { routes: { r: { workMs: 50 } } },
    },
    traffic: [{ to: 'a.r', perSecond, patienceMs }],
    faults: [{ on: 'b', fromMs: 0, hang: true }],
  };
  const { root } = project({ 'scenario.json': JSON.stringify(scenario) });
  return spawnSync(process.execPath, ['--max-old-space-size=160', SEAWALL, 'simulate', 'scenario.json'], {
    cwd: root,
    encoding: 'utf8',
  });
}

test.each([
  ['that leave a queue which never moves', { workers: 200, patienceMs: 200 }],
  ['that hang with nothing waiting on them', {}],
])('requests %s take no memory', (_, options) => {
  expect(simulateHang(options)).toMatchObject({ status: 0, stderr: '' });
});

test.each([
  ['that all wait at once', { patienceMs: 60_000, call: { timeoutMs: 60_000 } }],
  ['that fan out', { perSecond: 400, call: { timeoutMs: 60_000, fanOut: 1000 } }],
])('requests %s are refused before they exhaust the heap', (_, options) => {
  const { status, stderr } = simulateHang(options);
  expect(stderr).toMatch(/scenario\.json: traffic: .* more memory than the limit of \d+ MB; lower perSecond/);
  expect(status).toBe(2);
});
