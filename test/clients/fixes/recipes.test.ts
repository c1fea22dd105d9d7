import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import type { AddressInfo } from 'node:net';
import express from 'express';
import { register } from 'prom-client';
import { expect, onTestFinished, test, vi } from 'vitest';
import { fixed, WRAP } from '../../fixes/support/fixing';
import { dependency, load, MODULES, times } from './running';

const PAGE = readFileSync(new URL('../../../docs/policy.md', import.meta.url), 'utf8');

test('the recipes of docs/policy.md compile, have no findings, and work', async () => {
  const server = await dependency();
  vi.stubEnv('PAYMENTS_URL', server.url);
  const made = fixed(
    { 'a.ts': 'export const run = () => fetch(`${process.env.PAYMENTS_URL}/a`);\n' },
    WRAP,
    MODULES,
  );
  const recipes = Array.from(PAGE.matchAll(/```ts\r?\n(import.+?)```/gs), ([, code]) => code!).join('\n');
  const imports =
    "import { allMetrics, DependencyUnavailableError, paymentsPolicy } from './resilience.js';\n";
  made.write('recipes.ts', imports + recipes.replaceAll(/^import .*resilience\.js';/gm, ''));
  made.reviewer.workspace.changedOnDisk([`${made.root}/recipes.ts`]);
  expect([made.errors(), made.rules(), made.calls('recipes.ts').length]).toEqual([[], [], 1]);

  const { run } = await load(made.root);
  const { pay, answerRejections } = await import(`${made.root}/recipes.ts`);
  const schedule = vi.fn();
  expect(await pay('a', schedule)).toEqual({ status: 'paid' });
  server.mood = 500;
  await times(10, run);
  expect(await pay('b', schedule)).toEqual({ status: 'pending' });
  expect(schedule.mock.calls).toEqual([['b', expect.any(Number)]]);

  const app = express().get('/', run).use(answerRejections).listen(0, '127.0.0.1');
  onTestFinished(() => void app.close());
  await once(app, 'listening');
  const answer = await fetch(`http://127.0.0.1:${(app.address() as AddressInfo).port}`);
  expect([answer.status, Number(answer.headers.get('retry-after')) > 1]).toEqual([503, true]);

  const metrics = await register.metrics();
  expect(metrics).toContain('dependency_breaker_open{name="PAYMENTS_URL",key=""} 1');
  expect(metrics).toContain('dependency_rejected_total{name="PAYMENTS_URL",key="",state="open"} 2');
});
