import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cascadeOfCall } from '../../server/src/cascade/cascade-of-call';
import { applySwitches, editingOf } from '../../server/src/cascade/switches';
import { USUAL_BREAKER } from '../../simulation/study/protect';
import { fixable } from '../fixes/support/fixing';

const URL = "'https://pay.example.com/a'";
const ALL = { timeoutMs: 400, breaker: USUAL_BREAKER, bulkhead: { limit: 7 }, retries: 1 };

function pageOn(body: string, above = '') {
  const axios = (body + above).includes('axios') ? "import axios from 'axios';\n" : '';
  const made = fixable({
    'a.ts': `${axios}${above}\nexport async function run(ids: string[]) {\n  ${body}\n}\n`,
  });
  const study = () => {
    const call = made.calls('a.ts')[0]!;
    const { cascade, path } = cascadeOfCall(made.reviewer, call, { nameFile: String });
    return { reviewer: made.reviewer, call, path, cascade };
  };
  return {
    ...made,
    outcome: (chosen: object) => applySwitches(study(), chosen),
    choose: (chosen: object) => made.applyChanges(applySwitches(study(), chosen)),
    editing: (depth: 'draft' | 'review' = 'draft') => editingOf(study(), study().cascade.suggested, depth),
    call: () => study().call,
  };
}

test.each([`return (await fetch(${URL})).json();`, `return (await axios.get(${URL})).data;`])(
  'after each of a series of choices, the code has just those switches: %s',
  (body) => {
    const page = pageOn(body);
    const choices = fc.record(
      {
        timeoutMs: fc.constantFrom(400, 900),
        breaker: fc.constantFrom(USUAL_BREAKER, { ...USUAL_BREAKER, window: 100 }),
        bulkhead: fc.constantFrom({ limit: 7 }, { limit: 1000 }),
        retries: fc.constantFrom(1, 2),
      },
      { requiredKeys: [] },
    );
    for (const chosen of [ALL, {}, ...fc.sample(choices, { seed: 12, numRuns: 6 })]) {
      page.choose(chosen);
      const { timeout, breaker, bulkhead, paths } = page.call();
      const retry = paths[0]!.guards.find((guard) => guard.kind === 'retry');
      expect({
        timeoutMs: timeout.state === 'present' ? timeout.ms : undefined,
        breaker: breaker.state === 'present' ? breaker.guard.settings : undefined,
        bulkhead: bulkhead.state === 'present' ? { limit: bulkhead.guard.limit } : undefined,
        retries: retry && Number(retry.attempts) - 1,
      }).toEqual(chosen);
    }
  },
);

test.each([
  [`await axios.get(${URL}, { timeout: 5000 });`, `await axios.get(${URL});`],
  [
    `await fetch(${URL}, { method: 'PUT', signal: AbortSignal.timeout(50) });`,
    `await fetch(${URL}, { method: 'PUT' });`,
  ],
])("a call's own timeout is removed: %s", (before, after) => {
  const page = pageOn(before);
  page.choose({});
  expect(page.text()).toContain(after);
});

test('a fallback is added and removed', () => {
  const page = pageOn(
    `try {\n    return (await axios.get(${URL})).data;\n  } finally {\n    ids.pop();\n  }`,
  );
  page.choose({ timeoutMs: 400, fallback: true });
  expect(page.editing().written.fallback).toBe(true);
  page.choose({ timeoutMs: 400 });
  expect(page.text()).not.toMatch(/fallback|lastGood/);
});

test('a timeout alone needs no policy', () => {
  expect(pageOn(`await axios.get(${URL});`).choose({ timeoutMs: 400 }).files).toHaveLength(1);
});

test('the user is told when other calls share what is removed', () => {
  const page = pageOn(`await axios.get(${URL});\n  await axios.put(${URL});`);
  page.apply('Protect all calls');
  const { written } = page.editing();
  expect(page.choose({ ...written, breaker: undefined }).notes).toContain(
    'All 2 calls under its policy lose "breaker".',
  );
});

test('a write is locked against retries and a fallback, and nothing else', () => {
  expect(pageOn(`await axios.post(${URL});`).editing().locks).toEqual({
    retries: { reason: 'a write could be made twice', keepsValue: false },
    fallback: { reason: expect.stringContaining('a write must not report'), keepsValue: false },
  });
});

test('the review finds nothing more in the way of a plain call than its drafts do', () => {
  const page = pageOn(`await axios.post(${URL}, {}, { timeout: 5000 });`);
  expect(page.editing('review')).toEqual(page.editing('draft'));
});

test('a call in a fan-out is locked against a bulkhead', () => {
  const page = pageOn(`await Promise.all(ids.map((id) => axios.get(${URL} + id)));`);
  expect(page.editing().locks.bulkhead?.reason).toContain('inside a fan-out');
});

test("a client's timeout can be changed for the call, but not removed", () => {
  const page = pageOn(`await api.get(${URL});`, 'const api = axios.create({ timeout: 5000 });');
  expect(page.editing().locks.timeoutMs).toEqual({
    reason: expect.stringContaining('remove it there'),
    keepsValue: false,
  });
  expect(page.outcome({})).toHaveProperty('withheld');
});

test("the user's own breaker is locked, and does not stand in the way of a timeout", () => {
  const page = pageOn(
    `await breaker.execute(() => axios.get(${URL}));`,
    `import { circuitBreaker, ConsecutiveBreaker, handleAll } from 'cockatiel';
const breaker = circuitBreaker(handleAll, { halfOpenAfter: 9000, breaker: new ConsecutiveBreaker(5) });`,
  );
  const { written, locks } = page.editing();
  expect(locks.breaker).toMatchObject({ keepsValue: true });
  page.choose({ ...written, timeoutMs: 400 });
  expect(page.text()).toContain(`breaker.execute(() => axios.get(${URL}, { timeout: 400 }))`);
});
