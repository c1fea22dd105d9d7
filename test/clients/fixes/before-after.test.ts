import { mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import path from 'node:path';
import { buildSync } from 'esbuild';
import pLimit from 'p-limit';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import type { Bound, ClientEntry } from '../../../server/src/catalog/client-entry';
import { CLIENTS } from '../../../server/src/catalog/clients';
import { PLATFORM_CLIENTS } from '../../../server/src/catalog/clients/platforms';
import { SERVICES } from '../../../server/src/catalog/clients/services';
import { writableBounds } from '../../../server/src/plan/bounds';
import { expectNoHarm, OUTLASTS } from './before-after/expectations';
import { FAN_OUT_KINDS, KINDS } from './before-after/kinds';
import { PLATFORM_ROWS } from './before-after/platform-rows';
import { ROWS as CORE_ROWS } from './before-after/rows';
import { prepare, runTrial, timedThenWrapped, type Prepared } from './before-after/variants';

/** One kind that kept its large results would keep 4 MB. */
const MEGABYTES_OF_NOISE = 3;
/** The p99 keeps the hold of an ordinary call short, retries included. */
const LONGEST_HOLD_MS = 10_000;

const ROWS = { ...CORE_ROWS, ...PLATFORM_ROWS };

const folder = realpathSync(mkdtempSync(path.join(tmpdir(), 'seawall-')));
const script = `${folder}/trial.mjs`;
// A trial spends most of its time waiting.
const inTurn = pLimit(5 * availableParallelism());

beforeAll(() => {
  const entryPoints = [`${__dirname}/before-after/trial.ts`];
  buildSync({ entryPoints, bundle: true, platform: 'node', format: 'esm', outfile: script });
});
afterAll(() => rmSync(folder, { recursive: true }));

/** A service whose default is short enough, or whose timeout no fix can write. */
function getsNoTimeoutFix(entry: ClientEntry): boolean {
  const isTimed = (entry.defaultTimeout?.ms ?? Infinity) <= 30_000;
  const isWritten = ({ mechanism }: Bound) => /^(number-option|signal-option|setter)$/.test(mechanism);
  return (
    [...SERVICES, ...PLATFORM_CLIENTS].includes(entry) &&
    (isTimed || !entry.calls.some((form) => writableBounds(entry, form).some(isWritten)))
  );
}

test('every client that can be run has a row', () => {
  const ran = CLIENTS.filter((entry) => entry.evidence === 'ran' && !getsNoTimeoutFix(entry)).map(
    ({ id }) => id,
  );
  // One release of a client is enough here. earlier-releases.test.ts runs fixes on others.
  const labelsOf = (ids: string[]) => new Set(ids.map((id) => CLIENTS.find((each) => each.id === id)?.label));
  expect(labelsOf(Object.keys(ROWS))).toEqual(labelsOf(ran));
});

function cellOf(fix: Prepared | string | undefined): string {
  if (typeof fix !== 'object') return fix ? 'withheld' : '';
  return !fix.shape && OUTLASTS.test(fix.notes) ? 'noted' : 'yes';
}

/** A wrap breaks a line that is long by then, and changes nothing else for that. */
const onOneLine = (code: string) => code.replaceAll(/=>\n\s+(.*),\n\s+\)/g, '=> $1)');

/** The cells of each row of matrix.md, by their column's name. */
function readMatrix(): Record<string, Record<string, string>> {
  const [[, ...kinds] = [], , ...rows] = readFileSync(`${__dirname}/before-after/matrix.md`, 'utf8')
    .split('\n')
    .filter((line) => line.startsWith('|'))
    .map((line) =>
      line
        .split('|')
        .slice(1, -1)
        .map((cell) => cell.trim()),
    );
  return Object.fromEntries(
    rows.map(([id, ...cells]) => [id, Object.fromEntries(kinds.map((kind, at) => [kind, cells[at]]))]),
  );
}

// On a busy machine a short timeout can still cut a healthy call. Harm shows every time.
describe.concurrent('each fix, before and after', { retry: 1, timeout: 1_800_000 }, () => {
  test.for(Object.keys(ROWS))('%s', (id, { expect }) =>
    inTurn(async () => {
      const row = ROWS[id]!;
      const home = mkdtempSync(`${folder}/${id}-`);
      const kinds = Object.entries({ ...KINDS, ...(id === 'fetch' && FAN_OUT_KINDS) });
      const fixes = new Map(kinds.map(([name, kind]) => [name, prepare(home, row, name, kind)]));
      const variants = [...fixes.values()].filter((each) => typeof each === 'object');
      const cells = Object.fromEntries(Object.keys(KINDS).map((name) => [name, cellOf(fixes.get(name))]));
      const twoSteps = timedThenWrapped(home, row, KINDS.wrap!);
      expect(
        variants.filter(({ hasty, shape, holdMs }) => hasty && !shape && holdMs > LONGEST_HOLD_MS),
      ).toEqual([]);
      const { observed, megabytesKept } = await runTrial(script, row, variants);
      expect.soft(cells, 'the row of matrix.md').toEqual(readMatrix()[id]);
      if (id === 'fetch')
        expect(variants.map(({ name }) => name)).toEqual(expect.arrayContaining(Object.keys(FAN_OUT_KINDS)));
      expect([...new Set(variants.map(({ client }) => client))]).toEqual([id]);
      const wrapped = fixes.get('wrap');
      if (typeof wrapped === 'object')
        expect.soft(onOneLine(twoSteps), 'a timeout, then the wrap').toBe(onOneLine(wrapped.text));
      for (const variant of variants) expectNoHarm(expect, variant, observed[variant.name]!);
      expect(megabytesKept.after).toBeLessThan(Math.max(0, megabytesKept.before) + MEGABYTES_OF_NOISE);
    }),
  );
});
