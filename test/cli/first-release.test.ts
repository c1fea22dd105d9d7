import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { seawall } from '../support/cli';
import { project } from '../support/project';
import { check } from './support';

// Commit e9f523a wrote these: seawall.json from its cascade page's "Save numbers", scenario.json from
// `simulate --format json`, resilience.ts from `fix --rule missing-breaker`, and the baseline from `baseline`.
const FOLDER = path.join(__dirname, 'fixtures/written-by-0.1.0');
const contents = (root: string) =>
  Object.fromEntries(readdirSync(root).map((name) => [name, readFileSync(`${root}/${name}`, 'utf8')]));

function json(...args: string[]) {
  const { root } = project(contents(FOLDER));
  const { status, stdout, stderr } = seawall(root, ...args, '--format', 'json');
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  expect(contents(root)).toEqual(contents(FOLDER));
  return JSON.parse(stdout);
}

test('every number in its seawall.json is used', () => {
  const { figures } = json('simulate', 'payments.ts:5');
  const configured = figures.filter(({ origin }: any) => origin === 'configured');
  expect(Object.fromEntries(configured.map(({ label, value }: any) => [label, value]))).toEqual({
    slots: 24,
    'POST /checkouts: rate': 15,
    'GET /events: rate': 40,
    'POST /charges: p50': 120,
    'POST /charges: p99': 300,
  });
});

test('its baseline accepts what it did, and nothing more', () => {
  expect(json('check').findings).toEqual([]);
  const { root, write } = project(contents(FOLDER));
  expect(check(root, '--no-baseline').findings).toHaveLength(3);
  write(
    'app.ts',
    `${contents(FOLDER)['app.ts']}app.get('/news', () => fetch('https://weather.example.com/news'));\n`,
  );
  expect(check(root).all).toEqual(['app.ts:11:24 missing-timeout warning']);
});

test('its scenario gives the results that it gave', () => {
  const { seconds } = json('simulate', 'scenario.json');
  const total = (route: string, count: string) =>
    seconds.reduce((sum: number, { routes }: any) => sum + routes[route][count], 0);
  expect(
    ['shop.POST /checkouts', 'shop.GET /events'].map((route) => [
      total(route, 'arrived'),
      total(route, 'ok'),
    ]),
  ).toEqual([
    [824, 405],
    [2239, 1423],
  ]);
});

test('its policy module protects the call, and takes a second policy without losing the first', () => {
  const { root } = project(contents(FOLDER));
  const protections = () =>
    Object.fromEntries(
      JSON.parse(seawall(root, 'calls', '--format', 'json').stdout).dependencies.map(
        ({ name, calls: [call] }: any) => [name, [call.timeout.ms, call.breaker.state, call.bulkhead.state]],
      ),
    );
  expect(protections()['pay.example.com']).toEqual([600, 'present', 'present']);
  expect(seawall(root, 'fix', '--rule', 'missing-breaker', '--no-baseline').status).toBe(0);
  expect(protections()).toEqual({
    'pay.example.com': [600, 'present', 'present'],
    'weather.example.com': [10_000, 'present', 'present'],
  });
  expect(contents(root)['resilience.ts']).toContain(contents(FOLDER)['resilience.ts']);
});
