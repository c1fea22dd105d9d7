import { readFileSync } from 'node:fs';
import Ajv from 'ajv';
import { describe, expect, it } from 'vitest';
import { MEASUREMENTS_SCHEMA_FILE } from '../../scripts/config-schema';
import { measurementsJsonSchema } from '../../server/src/workspace/config/measurements-file';
import { app, FIXTURES, importing, sample, sampleText, SHOP } from './support';

const { captures } = JSON.parse(readFileSync(`${FIXTURES}/shop/truth.json`, 'utf8'));
const ENDPOINTS = [
  ['PAYMENTS_URL', 'GET /charges/*', 'billing.internal:8080', 'GET /v1/charges/{id}'],
  ['PAYMENTS_URL', 'POST /charges', 'billing.internal:8080', 'POST /v1/charges'],
  ['rates.example.com', 'GET /v1/latest', 'rates.example.com:443', 'GET /v1/latest'],
] as const;

const near = (actual: number | undefined, expected: number) =>
  expect(Math.abs(actual! - expected), `${actual} against ${expected}`).toBeLessThan(0.01 + expected * 0.006);

function expectTruth(found: any, name: string) {
  const { services, samplingRatio, windowSeconds } = captures[name];
  const { routes, dependencies } = services.shop;
  const { 'GET (no route)': unrouted, ...known } = routes;
  expect(Object.keys(found.routes)).toEqual(Object.keys(known).sort());
  expect(found.results[0].unmatchedRequests).toBe(unrouted.requests);
  for (const [route, truth] of Object.entries<any>(known)) {
    expect(found.routes[route].requests).toBe(truth.requests);
    near(found.routes[route].perSecond, truth.perSecond / samplingRatio);
    near(found.routes[route].ownWork.p50Ms, truth.ownWork.p50Ms);
    near(found.routes[route].ownWork.p99Ms, truth.ownWork.p99Ms);
  }
  for (const [dependency, endpoint, host, path] of ENDPOINTS) {
    for (const [figures, truth] of [
      [found.dependencies[dependency], dependencies[host]],
      [found.endpoints[dependency][endpoint], dependencies[host].endpoints[path]],
    ]) {
      expect(figures).toMatchObject({ calls: truth.calls, successes: truth.calls - truth.errors });
      near(figures.perSecond, truth.calls / windowSeconds / samplingRatio);
      near(figures.p50Ms, truth.succeeded.p50Ms);
      near(figures.p99Ms, truth.succeeded.p99Ms);
    }
  }
  expect(found.unmatchedHosts).toEqual({});
}

describe('the traces of a real service', () => {
  it.each([
    'stable.otlp.jsonl.gz',
    'stable.zipkin.jsonl.gz',
    'stable.jaeger.json.gz',
    'old.otlp.jsonl.gz',
    'dup.otlp.jsonl.gz',
    'sampled25.otlp.jsonl.gz',
    'sampled25-threshold.otlp.jsonl.gz',
  ])('%s gives the true figures', async (name) => {
    expectTruth(await importing(SHOP).importFiles([sample(name)]), name.split('.')[0]!);
  });

  it('counts a span once, in whatever formats it comes', async () => {
    const names = ['stable.otlp.jsonl.gz', 'stable.zipkin.jsonl.gz', 'stable.jaeger.json.gz'];
    expectTruth(await importing(SHOP).importFiles(names.map(sample)), 'stable');
  });

  const lines = sampleText('sampled25.otlp.jsonl.gz').trim().split('\n');
  const batches = lines.flatMap((line) => JSON.parse(line).resourceSpans);
  const KINDS = ['', 'INTERNAL', 'SERVER', 'CLIENT'];
  const asTempo = (key: string, value: any) => {
    if (/^(trace|span|parentSpan)Id$/.test(key)) return Buffer.from(value, 'hex').toString('base64');
    if (key === 'code') return ['STATUS_CODE_UNSET', 'STATUS_CODE_OK', 'STATUS_CODE_ERROR'][value];
    return key === 'kind' ? `SPAN_KIND_${KINDS[value]}` : key === 'intValue' ? String(value) : value;
  };
  it.each<[string, () => string]>([
    ['lines in reverse, some twice', () => [...lines.toReversed(), lines[2]].join('\n')],
    ['a byte-order mark, CRLF and empty lines', () => `\uFEFF${lines.join('\r\n\r\n')}\r\n`],
    ['one indented document', () => JSON.stringify({ resourceSpans: batches }, undefined, 2)],
    ['an array of requests', () => `[${lines.join(',')}]`],
    ['metrics between the lines', () => lines.join('\n{"resourceMetrics":[]}\n')],
    [
      'the resource after its spans',
      () =>
        JSON.stringify({
          resourceSpans: batches.map(({ resource, scopeSpans }) => ({ scopeSpans, resource })),
        }),
    ],
    [
      'ids in upper case',
      () => lines.join('\n').replaceAll(/(?<="parentSpanId":")\w+/g, (id) => id.toUpperCase()),
    ],
    ["Tempo's form", () => JSON.stringify({ batches }, asTempo)],
    ["Tempo's second API", () => JSON.stringify({ trace: { resourceSpans: batches } }, asTempo)],
    [
      "Grafana's form",
      () => JSON.stringify({ batches }, asTempo).replaceAll('"scopeSpans"', '"instrumentationLibrarySpans"'),
    ],
    ['enums as text', () => lines.join('\n').replaceAll(/"(kind|code)":(\d)/g, '"$1":"$2"')],
    ['no routes', () => lines.join('\n').replaceAll('"http.route"', '"other"')],
    ['another name for the service', () => lines.join('\n').replaceAll('"shop"', '"unknown_service:node"')],
  ])('reads %s', async (_, text) => {
    expectTruth(await importing(SHOP).importText(text()), 'sampled25');
  });

  it('lets a given sample rate win', async () => {
    const { routes } = await importing(SHOP).importFiles([sample('sampled25.otlp.jsonl.gz')], {
      sampleRate: 0.1,
    });
    near(routes['GET /products/:sku']!.perSecond, 23.49);
  });

  it('leaves out the time between two captures, and scales each by its own rate', async () => {
    const later = sampleText('sampled25.otlp.jsonl.gz').replaceAll('UnixNano":"179', 'UnixNano":"180');
    const shop = importing({ ...SHOP, 'later.json': later });
    const { routes } = await shop.importFiles([sample('old.otlp.jsonl.gz'), 'later.json']);
    near(routes['GET /products/:sku']!.perSecond, (352 + 81 * 4) / (34.847 + 34.478));
  });

  it('writes a file that fits its schema, and holds no id or query', async () => {
    const shop = importing(SHOP);
    await shop.importFiles([sample('sampled25.otlp.jsonl.gz')]);
    const schema = JSON.parse(readFileSync(MEASUREMENTS_SCHEMA_FILE, 'utf8'));
    expect(schema).toEqual(measurementsJsonSchema());
    expect(new Ajv().validate(schema, JSON.parse(shop.storedText()))).toBe(true);
    expect(shop.storedText()).not.toMatch(/\?|ord_|symbol|[\da-f]{16}/);
  });

  it.each(['stable', 'old'])('counts no call that failed as a success, with the %s SDK', async (name) => {
    const edges = importing(app(`app.get('/', () => fetch('http://closed.internal:8080/' + Date.now()));`));
    edges.write('package.json', '{ "name": "edges" }');
    const found = await edges.importFiles([`${FIXTURES}/edges/${name}.otlp.jsonl.gz`]);
    expect(found.dependencies['closed.internal:8080']).toMatchObject({ calls: 4, successes: 0 });
    expect(found.dependencies['closed.internal:8080']!.p99Ms).toBeUndefined();
    expect(edges.storedText()).not.toMatch(/token|sig=/);
  });
});
