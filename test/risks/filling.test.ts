import { expect, test } from 'vitest';
import type { Files } from '../support/project';
import { app, DB, risksIn, route } from './support';

const get = (host: string, ms?: number) =>
  `await fetch('https://${host}.example.com/x'${ms ? `, { signal: AbortSignal.timeout(${ms}) }` : ''})`;
const inTransaction = (code: string) => `await db.transaction(async () => { ${code}; })`;
const knative = (concurrency: number, maxScale: number) => ({
  'service.yaml': `apiVersion: serving.knative.dev/v1
kind: Service
metadata: { name: shop }
spec:
  template:
    metadata: { annotations: { autoscaling.knative.dev/maxScale: '${maxScale}' } }
    spec: { containerConcurrency: ${concurrency} }
`,
});
const rate = (perSecond: number) => ({
  'seawall.json': JSON.stringify({
    services: { shop: { folder: '.', routes: { 'GET /0': { perSecond } } } },
  }),
});

function shop(bodies: string[], more: Files = {}) {
  const routes = bodies.map((body, index) => route(`/${index}`, body));
  const menu = route('/menu', `await db('menu').select()`);
  return risksIn({ 'db.ts': DB, 'app.ts': app(`import { db } from './db';`, ...routes, menu), ...more })
    .risks;
}

test.each([
  ['a brief wait', inTransaction(get('tax', 500)), {}, false],
  ['a brief wait in light traffic', inTransaction(get('tax', 500)), rate(4), false],
  ['a brief wait in heavy traffic', inTransaction(get('tax', 500)), rate(40), true],
  ['a long wait', inTransaction(get('tax', 30_000)), {}, true],
  ['a long wait in next to no traffic', inTransaction(get('tax', 30_000)), rate(0.01), false],
  ['a brief wait on a platform', get('tax', 500), knative(8, 3), false],
  ['a wait that fills one instance of three', get('tax', 10_000), knative(8, 3), false],
  ['a wait that fills all three', get('tax', 30_000), knative(8, 3), true],
  [
    'a brief fan-out in one slot',
    `await Promise.all(req.body.ids.map(async () => ${get('tax', 500)}))`,
    knative(8, 3),
    false,
  ],
  [
    'a brief fan-out on one connection',
    inTransaction(`await Promise.all(req.body.ids.map(async () => ${get('tax', 500)}))`),
    {},
    false,
  ],
  [
    'a transaction for every item',
    `await Promise.all(req.body.ids.map(async () => ${inTransaction(get('tax', 500))}))`,
    {},
    true,
  ],
])('other routes are lost only if rate times wait reaches the limit: %s', (_, body, more, isLost) => {
  const [risk] = shop([body], more);
  expect(risk!.held).toHaveLength(1);
  expect(risk!.alsoLost.map(({ entry }) => entry.name)).toEqual(isLost ? ['GET /menu'] : []);
  expect(/fill up|stops/.test(risk!.summary + risk!.why)).toBe(isLost);
});

test('a pool that does not fill comes with the rate that would fill it', () => {
  expect(shop([inTransaction(get('tax', 500))])[0]!.why).toContain('would have to run 10 times a second');
});

test("a platform's slots are counted over its instances", () => {
  const [risk] = shop([get('tax')], knative(8, 3));
  expect(risk!.summary).toContain('(24 slots, 8 in each of up to 3 instances)');
  expect(risk!.why).toContain(
    "one of the 24 slots of Knative's concurrency (8 in each of up to 3 instances)",
  );
});

test.each([
  [8, 3],
  [2, 1],
  [80, 10],
])('a connection and a slot outrank a slot, with %i slots in %i instances', (concurrency, maxScale) => {
  const [first, second] = shop([get('slot'), inTransaction(get('both'))], knative(concurrency, maxScale));
  expect(first!.dependency).toBe('both.example.com');
  expect(first!.score).toBeGreaterThan(second!.score);
});

test('a platform that admits fewer requests than the pool has connections keeps it from filling', () => {
  expect(shop([inTransaction(get('tax'))], knative(2, 1))[0]!.why).toMatch(
    /connections.*too few run at once/,
  );
});
