import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import type { AddressInfo } from 'node:net';
import { register } from 'prom-client';
import { expect, onTestFinished, test, vi } from 'vitest';
import { withModule } from '../../fixes/support/module';
import { dependency, load, MODULES, times } from './running';

const PAGE = readFileSync(new URL('../../../docs/policy.md', import.meta.url), 'utf8');

test('the examples of docs/policy.md compile, have no findings, and work', async () => {
  const server = await dependency();
  vi.stubEnv('PAYMENTS_URL', server.url);
  const made = withModule({}, MODULES);
  made.add('metrics', 'rejection-handler');
  const [policy, ...recipes] = Array.from(PAGE.matchAll(/```ts\r?\n(.+?)```/gs), ([, code]) => code!);
  made.save('resilience.ts', made.text('resilience.ts') + policy);
  recipes.forEach((code, index) => made.save(`recipe${index}.ts`, code));
  expect([made.errors(), made.rules(), made.calls('recipe0.ts').length]).toEqual([[], [], 1]);

  await load(made.root);
  const modules = await Promise.all(recipes.map((_, index) => import(`${made.root}/recipe${index}.ts`)));
  const { balance, pay, app } = Object.assign({}, ...modules);
  const schedule = vi.fn();
  await times(1, balance);
  await vi.waitUntil(async () => (await pay('a', schedule)).status === 'paid');
  schedule.mockClear();
  server.mood = 500;
  for (let count = 0; count < 10; count++) await times(1, balance);
  expect(await pay('b', schedule)).toEqual({ status: 'pending' });
  expect(schedule.mock.calls).toEqual([['b', expect.any(Number)]]);

  const listener = app.listen(0, '127.0.0.1');
  onTestFinished(() => void listener.close());
  await once(listener, 'listening');
  const answer = await fetch(`http://127.0.0.1:${(listener.address() as AddressInfo).port}/balance`);
  expect([answer.status, Number(answer.headers.get('retry-after')) > 1]).toEqual([503, true]);

  const metrics = await register.metrics();
  expect(metrics).toContain('dependency_breaker_open{name="payments",key=""} 1');
  expect(metrics).toMatch(/dependency_rejected_total{name="payments",key="",state="open"} [1-9]/);
});
