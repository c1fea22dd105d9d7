import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { planFor } from '../../server/src/plan/plan';
import { seawall } from '../support/cli';
import { languageClient } from '../support/language-client';
import { project } from '../support/project';
import { app, importing, otlp, sample, SHOP } from './support';

describe("the plan's timeout", () => {
  const CALL = `app.get('/a', async () => {\n  await fetch('https://a.example.com/x');\n});`;
  const OTHER = `\napp.get('/b', () => fetch('https://a.example.com/report'));`;
  it.each<[string, number, number, string, object, number[]]>([
    [
      'is twice the p99 from 50 successes, for that endpoint alone',
      50,
      1210,
      CALL + OTHER,
      {},
      [2500, 10_000],
    ],
    ['is the usual one with 49', 49, 1210, CALL, {}, [10_000]],
    ['is never below a second', 50, 20, CALL, {}, [1000]],
    ['follows seawall.json first', 50, 1210, CALL, { 'a.example.com': { p99Ms: 300 } }, [600]],
    [
      'follows a comment first',
      50,
      1210,
      CALL.replace('  await', '  // seawall: p99=400ms\n  await'),
      {},
      [800],
    ],
  ])('%s', async (_, times, ms, code, dependencies, expected) => {
    const service = importing(app(code, { 'seawall.json': JSON.stringify({ dependencies }) }));
    await service.importText(otlp({ to: 'GET /a', times, calls: [`GET https://a.example.com/x ${ms}`] }));
    expect(service.calls('app.ts').map((call) => planFor(service.reviewer, call).timeout?.ms)).toEqual(
      expected,
    );
  });
});

it('sizes a bulkhead for the measured traffic', async () => {
  const service = importing(app(`app.get('/a', () => fetch('https://a.example.com/x'));`));
  await service.importText(otlp({ to: 'GET /a', times: 100, calls: ['GET https://a.example.com/x 20000'] }));
  // Ten calls a second, of 20 s each.
  expect(planFor(service.reviewer, service.calls('app.ts')[0]!).bulkhead.limit).toBeGreaterThanOrEqual(400);
});

describe('the command line', () => {
  it('imports, lists the figures, and fixes with them', () => {
    const { root } = project(SHOP);
    const calls = () => JSON.parse(seawall(root, 'calls', '--format', 'json').stdout).dependencies;
    expect(calls()[0].measured).toBeUndefined();
    const { status, stdout } = seawall(root, 'import', sample('stable.otlp.jsonl.gz'));
    expect(status).toBe(0);
    expect(stdout).toContain('PAYMENTS_URL, at billing.internal:8080: p50 62.4 ms, p99 846 ms');
    const payments = calls().find(({ name }: any) => name === 'PAYMENTS_URL');
    expect(payments.measured).toMatchObject({ calls: 341, perSecond: 9.781, by: 'traces' });
    expect(payments.calls.map(({ measured }: any) => Math.round(measured.p50Ms)).sort()).toEqual([386, 42]);

    const fixed = seawall(root, 'fix', '--rule', 'missing-timeout');
    expect(fixed.stdout + fixed.stderr).toMatch(
      /1 s is .* p99 of 181 ms .* 206 successes in traces \(seawall-measurements.json\)/,
    );
    expect(readFileSync(`${root}/src/rates.ts`, 'utf8')).toMatch(/timeout\(1_?000\)/);
  });

  it('shows a host that only the traces have as a blind spot', async () => {
    const service = importing(app(`app.get('/a', () => fetch('https://a.example.com/x'));`));
    await service.importText(
      otlp({ to: 'GET /a', calls: ['GET https://a.example.com/x', 'POST https://b.example.com/y'] }),
    );
    const { stdout } = seawall(service.root, 'calls');
    expect(stdout).toMatch(/Measured +p50 50 ms, p99 50 ms, 10.5 a second, from 20 calls in traces/);
    expect(stdout).toContain('b.example.com: 20 calls in traces, from GET /a; no call in the code fits it');
    const { blindSpots } = JSON.parse(seawall(service.root, 'calls', '--format', 'json').stdout);
    expect(blindSpots).toMatchObject([
      { host: 'b.example.com', entryPoints: ['GET /a'], measured: { calls: 20 } },
    ]);
  });

  it('exits 2 with the cause', () => {
    const { root } = project({ ...SHOP, 'cut.json': '{"resourceSpans":[' });
    expect(seawall(root, 'import', 'cut.json')).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/^seawall: cut.json is truncated/),
    });
    expect(seawall(root, 'import', 'cut.json', '--sample-rate', '25')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('at most 1'),
    });
  });
});

it('imports in the editor, whose hovers then have the figures', async () => {
  const { root } = project({ ...SHOP, 'cut.json': '[' });
  const client = await languageClient(root);
  await client.type('src/rates.ts', SHOP['src/rates.ts'] as string);
  const importOf = (file: string) =>
    client.request('seawall/importTraces', { folderUri: client.uri(root), uris: [client.uri(file)] });
  const hover = async () => {
    const at = { textDocument: { uri: client.uri('src/rates.ts') }, position: { line: 1, character: 27 } };
    return (await client.request('textDocument/hover', at)).contents.value;
  };
  expect((await importOf('cut.json')).refused).toMatch(/is truncated/);
  expect(await hover()).not.toContain('Measured');
  expect((await importOf(sample('sampled25.otlp.jsonl.gz'))).summary).toBe(
    'Wrote 3 routes and 2 dependencies to seawall-measurements.json.',
  );
  expect(await hover()).toContain(
    '- Measured: p50 101 ms, p99 285 ms, 18.9 a second, from 163 calls in traces',
  );
});
