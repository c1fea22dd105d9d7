import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cascadeOfCall } from '../../server/src/cascade/cascade-of-call';
import { saveFigures } from '../../server/src/cascade/save-figures';
import type { Cascade } from '../../simulation/study/cascade';
import { contradictionIn, mayBeZero, withEdits } from '../../simulation/study/edits';
import { verdictOf } from '../../simulation/study/verdict';
import { project } from '../support/project';
import { app, configured, PAY } from './study';

const GATEPASS = path.resolve(__dirname, '../../examples/gatepass');
const gatepass = Object.fromEntries(
  readdirSync(GATEPASS, { recursive: true, encoding: 'utf8' })
    .filter((name) => /\.(ts|json)$/.test(name) && !name.includes('node_modules'))
    .map((name) => [name, readFileSync(path.join(GATEPASS, name), 'utf8')]),
);
const MORE_ROUTES = ['a', 'b', 'c', 'd']
  .map((name) => `app.get('/${name}', (_, response) => response.end());`)
  .join('\n');
const POOL = `import { Pool } from 'pg';\nconst pool = new Pool({ max: 5 });`;
const WORKER = `import { Worker } from 'bullmq';\nnew Worker('mail', async () => { ${PAY} }, { concurrency: 4 });`;

const seen = (perSecond: number) => ({
  requests: 700,
  perSecond,
  ownWork: { p50Ms: 3, p99Ms: 9 },
  by: 'traces',
});
const MEASUREMENTS = JSON.stringify({
  version: 1,
  services: {
    '.': {
      routes: Object.fromEntries(
        ['POST /checkouts', 'GET /events', 'GET /a', 'GET /b', 'GET /c', 'GET /d'].map((name, index) => [
          name,
          seen(index + 1),
        ]),
      ),
      dependencies: {
        'pay.example.com': { calls: 700, successes: 700, perSecond: 7, p50Ms: 80, p99Ms: 7000, by: 'traces' },
      },
    },
  },
});

const PROJECTS: [string, Record<string, string>, string?][] = [
  ['with no numbers', { 'app.ts': app() + MORE_ROUTES }],
  ['with seawall.json', { 'app.ts': app() + MORE_ROUTES, 'seawall.json': configured() }],
  [
    'with a route that only seawall.json knows',
    { 'app.ts': app(), 'seawall.json': configured({ routes: { 'GET /old': { perSecond: 9 } } }) },
  ],
  ['with measurements', { 'app.ts': app() + MORE_ROUTES, 'seawall-measurements.json': MEASUREMENTS }],
  ['with comments', { 'app.ts': app(`// seawall: rate=5/s slots=30 p99=300ms\n${PAY}`) }],
  ['with a fan-out', { 'app.ts': app(`await Promise.all(request.body.map(async () => { ${PAY} }));`) }],
  [
    'with a pool',
    {
      'app.ts':
        app(`const client = await pool.connect();\ntry { ${PAY} } finally { client.release(); }`, POOL) +
        `app.get('/menu', async (_, response) => response.json(await pool.query('SELECT 1')));`,
    },
  ],
  ['on a worker', { 'app.ts': WORKER }],
  ['on a worker beside web routes', { 'app.ts': WORKER, 'web.ts': app(''), 'seawall.json': configured() }],
  ['on a schedule', { 'app.ts': `setInterval(async () => { ${PAY} }, 5000);` }],
  ['across services', gatepass, 'booking/payments-client.ts'],
  [
    'across services, with traffic of its own on the inner one',
    {
      ...gatepass,
      'seawall.json': gatepass['seawall.json']!.replace(
        '"perSecond": 40, "workMs": 50',
        '"perSecond": 70, "workMs": 50',
      ),
    },
    'booking/payments-client.ts',
  ],
];

/** All that a run and its verdict rest on. An edited number makes a verdict begin with "If", and a saved one does not. */
function substanceOf(cascade: Cascade) {
  const figures = cascade.figures.map((figure) => ({ ...figure, origin: 'configured' as const }));
  const { scenario, suggested } = cascade;
  return { scenario, suggested, verdict: verdictOf({ ...cascade, figures }) };
}

test.each(PROJECTS)('%s, saving edited numbers changes only their labels', (_, files, file = 'app.ts') => {
  const { root, reviewer } = project({ 'package.json': '{ "name": "shop" }', ...files });
  const { workspace } = reviewer;
  const study = () =>
    cascadeOfCall(reviewer, reviewer.review(`${root}/${file}`).inventory!.calls[0]!, { nameFile: String });
  const before = study();
  const editable = before.cascade.figures.filter(({ field, canBeSaved }) => field && canBeSaved);
  const values = editable.map((figure) => {
    const { id, unit, kind, source } = figure;
    const isInComment = source?.file.endsWith('.ts');
    const rates = fc.constantFrom(0.5, 7, 33, isInComment || !mayBeZero(before.cascade, figure) ? 2 : 0);
    return [id, kind === 'rate' ? rates : fc.integer({ min: 1, max: unit === 'ms' ? 9000 : 60 })] as const;
  });
  let saves = 0;
  fc.assert(
    fc.property(fc.record(Object.fromEntries(values), { requiredKeys: [] }), (edits) => {
      const shown = withEdits(before.cascade, edits as Record<string, number>);
      const saved = saveFigures(workspace, `${root}/${file}`, before, edits as Record<string, number>);
      if ('withheld' in saved) return void expect(saved.withheld).toBe(contradictionIn(shown));
      expect(contradictionIn(shown)).toBeUndefined();
      for (const rewrite of saved) workspace.setUnsaved(rewrite.file, rewrite.after);
      try {
        const after = study().cascade;
        expect(substanceOf(after)).toEqual(substanceOf(shown));
        for (const id of Object.keys(edits))
          expect(after.figures.find((figure) => figure.id === id)).toMatchObject({ origin: 'configured' });
        saves++;
      } finally {
        for (const rewrite of saved) workspace.setUnsaved(rewrite.file, undefined);
      }
    }),
    { seed: 12, numRuns: 25, endOnFailure: true },
  );
  expect(saves).toBeGreaterThan(5);
});
