import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { STORES } from '../../../server/src/catalog/stores';
import { fixable } from '../../fixes/support/fixing';
import { MODULES } from '../fixes/running';
import { modulesWith } from '../support/modules-with';
import { SAMPLES, type Sample } from './support/samples';
import { proxies } from './support/servers';
import { watch } from './support/watch';

const proxyTo = proxies();
const BURST = 60;
const SLACK_MS = 8_000;

/** Fixes the samples of one release, and gives where each is, as it was and as it is. Both must compile. */
function fixedSamples(release: Sample['release']) {
  const samples = Object.entries(SAMPLES).filter(([, sample]) => sample.release === release);
  const files = Object.fromEntries(samples.map(([id, { code }]) => [`${id}.ts`, `${code}\n`]));
  const made = fixable(files, release ? modulesWith(...release) : MODULES);
  for (const [id] of samples) expect(made.review(`${id}.ts`).inventory!.stores[0]!.library).toBe(id);
  const { skipped } = made.fix(['unbounded-client']);
  const offeredOnly = samples.filter(([, { offered }]) => offered);
  expect(skipped.map(({ file }) => file)).toEqual(offeredOnly.map(([id]) => `${made.root}/${id}.ts`));
  for (const [id, { offered }] of offeredOnly) made.apply(offered!, `${id}.ts`);
  expect(made.rules()).not.toContain('unbounded-client');
  return samples.map(([id, sample]) => {
    made.write(`before-${id}.ts`, sample.code);
    return { id, sample, before: `${made.root}/before-${id}.ts`, after: `${made.root}/${id}.ts` };
  });
}

/** A burst, and one more use after standing idle for longer than the new limit. */
async function whenHealthy({ open }: any, { server, limitMs, burst = BURST }: Sample) {
  if (!server) return [];
  const use = await open((await proxyTo(server)).port);
  const answers = await Promise.all(Array.from({ length: burst }, () => use()));
  await sleep(limitMs + 1_000);
  return [...answers, await use()];
}

/** How the last of some callers fares. */
async function whenFailing({ open }: any, { server, fault, limitMs, callers = 1 }: Sample) {
  const proxy = await proxyTo(server, fault === 'silent at once' ? 'silent' : 'healthy');
  const use = await open(proxy.port);
  if (fault !== 'silent at once') {
    await use();
    proxy.turn(fault);
    await sleep(1_000);
  }
  const endings = Array.from({ length: callers }, () => watch(use(), limitMs + SLACK_MS));
  return (await endings.at(-1)!).state;
}

test('each fix that is applied in bulk has a sample, unless its client only hands the option on', () => {
  const sampled = STORES.filter(({ id }) => id in SAMPLES).map(({ pileUp }) =>
    JSON.stringify(pileUp?.fix.set),
  );
  const unsampled = STORES.filter(
    ({ pileUp }) => pileUp?.fix.isAutomatic && !sampled.includes(JSON.stringify(pileUp.fix.set)),
  );
  expect(unsampled.map(({ id }) => id)).toEqual([]);
});

test(
  'each fix ends the wait, and changes nothing while the server is healthy',
  { timeout: 240_000 },
  async () => {
    const releases = new Set(Object.values(SAMPLES).map(({ release }) => release));
    // Everything is compiled and loaded first, as that would hold up the clients' timers.
    const loaded = await Promise.all(
      [...releases].flatMap(fixedSamples).map(async (each) => ({
        ...each,
        before: await import(each.before),
        after: await import(each.after),
      })),
    );
    await Promise.all(
      loaded.map(async ({ id, sample, before, after }) => {
        const [answers, fixedAnswers, fate, fixedFate] = await Promise.all([
          whenHealthy(before, sample),
          whenHealthy(after, sample),
          whenFailing(before, sample),
          whenFailing(after, sample),
        ]);
        expect.soft(fixedAnswers, id).toEqual(answers);
        expect.soft([fate, fixedFate], id).toEqual(['waiting', 'failed']);
      }),
    );
  },
);
