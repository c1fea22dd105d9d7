import { setTimeout as pause } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { fixable, fixed, TIMEOUTS } from '../../fixes/support/fixing';
import { dependency, load, MODULES, settle, type Mood } from './running';

const FAULTS: [string, Mood, string][] = [
  [
    'a body that is returned past a finally',
    'stall',
    `export async function run(url: string) {
  const stop = new AbortController();
  const timer = setTimeout(() => stop.abort(), 1_000);
  try {
    const response = await fetch(url, { signal: stop.signal });
    return response.json();
  } finally {
    clearTimeout(timer);
  }
}`,
  ],
  [
    "a caller's signal in place of the timeout",
    'hang',
    `async function get(url: string, signal?: AbortSignal) {
  return (await fetch(url, { signal: signal ?? AbortSignal.timeout(1_000) })).json();
}
export function run(url: string) {
  const stop = new AbortController();
  return get(url, stop.signal);
}`,
  ],
  [
    'a timer that only rejects',
    'hang',
    `export function run(url: string) {
  return new Promise((resolve, reject) => {
    setTimeout(() => reject(new Error('late')), 1_000);
    fetch(url).then((response) => response.json()).then(resolve, reject);
  });
}`,
  ],
];

test.for(FAULTS)('%s holds its socket until it is fixed', async ([, mood, code]) => {
  const before = await load(fixable({ 'a.ts': code }, MODULES).root);
  const after = await load(fixed(code, TIMEOUTS, MODULES).root);
  const [held, freed] = [await dependency(), await dependency()];
  expect(await after.run(freed.url)).toEqual(await before.run(held.url));

  held.mood = freed.mood = mood;
  void settle(before.run(held.url));
  expect(await settle(after.run(freed.url))).toBeInstanceOf(Error);
  await freed.holding(0);
  await pause(200);
  await held.holding(1);
});
