import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { readTraces } from '../../server/src/measurements/traces/read-traces';
import { app, importing, otlp, STORED } from './support';

const FILES = app(
  `app.get('/a', () => fetch('https://a.example.com/x'));\napp.get('/b', () => fetch('https://b.example.com/x'));`,
);
const A = otlp({ to: 'GET /a', calls: ['GET https://a.example.com/x 70'] });
const B = otlp({ to: 'GET /b', calls: ['GET https://b.example.com/x 90'] });
const bytes = (text: string) => Buffer.from(text, 'latin1');

describe('a file that is not whole traces', () => {
  it.each<[string, string | Uint8Array, RegExp]>([
    ['cut short', B.slice(0, -40), /is truncated/],
    ['gzipped and cut short', gzipSync(B).subarray(0, -30), /is truncated/],
    ['gzipped and damaged', gzipSync(B).fill(255, 20, 60), /damaged gzip/],
    ['broken in the middle', B.replace('\n', '\n{"a":nope}\n'), /is not valid JSON/],
    ['empty', '', /is empty/],
    ['protobuf', bytes('\n\x7b\n\x1a\n\x18\n\x0cservice.name\x12\x08'), /is protobuf/],
    ["the Collector's protobuf", bytes('\0\0\x01\x20\n\x9d\x02'), /is protobuf/],
    ['zstd', bytes('\0\0\x01\x20\x28\xb5\x2f\xfd\x04'), /zstd/],
    ['a zip', bytes('PK\x03\x04\x14\0'), /is an archive/],
    ['UTF-16', Buffer.from(`\uFEFF${B}`, 'utf16le'), /UTF-16/],
    ['a page', '<!doctype html>', /is not JSON/],
    ['metrics', '{"resourceMetrics":[]}', /holds metrics/],
    ['other JSON', '{"data":[1,null,{"spans":7}],"name":"x"}', /holds no spans/],
    ['without times', B.replaceAll('UnixNano', ''), /no span with its ids and its times/],
  ])('%s: names the cause and changes nothing', async (_, content, cause) => {
    const service = importing({ ...FILES, 'b.json': B, 'bad.json': content });
    await service.importText(A);
    const before = service.storedText();
    await expect(service.importFiles(['b.json', 'bad.json'])).rejects.toThrow(cause);
    expect(service.storedText()).toBe(before);
  });

  it('is found out wherever it is cut', async () => {
    const service = importing(FILES);
    const line = otlp({ to: 'GET /a', times: 1 }).trim();
    for (let length = 1; length < line.length; length++) {
      service.write('cut.json', `${line}\n${line.slice(0, length)}`);
      await expect(
        readTraces(`${service.root}/cut.json`, () => {}),
        `${length}`,
      ).rejects.toThrow(/truncated/);
    }
  });

  it('names a missing file and a folder', async () => {
    const service = importing(FILES);
    await expect(service.importFiles(['none.json'])).rejects.toThrow(
      /none.json cannot be read: no such file/,
    );
    await expect(service.importFiles(['.'])).rejects.toThrow(/is a folder/);
  });

  it('ends on spans that are their own parents', async () => {
    const ring = A.replaceAll('"parentSpanId":""', '"parentSpanId":"0000000000000002"');
    expect((await importing(FILES).importText(ring)).routes['GET /a']!.requests).toBe(20);
  });

  it('gives no rate for one trace', async () => {
    const { routes } = await importing(FILES).importText(otlp({ to: 'GET /a', times: 1 }));
    expect(routes['GET /a']).toEqual({ requests: 1, ownWork: { p50Ms: 10, p99Ms: 10 }, by: 'traces' });
  });
});

describe('the stored figures', () => {
  it('are replaced where new files cover them, and kept elsewhere', async () => {
    const service = importing(FILES);
    await service.importText(A + B);
    await service.importText(otlp({ to: 'GET /b', times: 30, calls: ['GET https://b.example.com/x 2'] }));
    expect(JSON.parse(service.storedText()).services['.']).toMatchObject({
      routes: { 'GET /a': { requests: 20 }, 'GET /b': { requests: 30 } },
      dependencies: { 'a.example.com': { calls: 20 }, 'b.example.com': { calls: 30, p99Ms: 2 } },
      endpoints: { 'a.example.com': { 'GET /x': { calls: 20 } } },
    });
  });

  it('do not depend on the order of the spans, or on earlier imports of them', async () => {
    const service = importing(FILES);
    await service.importText(A + B);
    const first = service.storedText();
    service.write(STORED, `\uFEFF${first.replaceAll('\n', '\r\n')}`);
    await service.importText(B + A);
    expect(service.storedText()).toBe(first);
  });

  it.each([
    ['{ "version": 1, ', /is not valid JSON/],
    ['<<<<<<< HEAD\n{}', /merge conflict/],
    ['{ "version": 2 }', /upgrade Seawall/],
    [
      '{ "version": 1, "services": { ".": { "routes": { "GET /a": { "requests": "x" } } } } }',
      /routes > GET \/a > requests/,
    ],
  ])('are a note if broken, and are not overwritten: %s', async (text, cause) => {
    const service = importing({ ...FILES, [STORED]: text });
    expect(service.review('app.ts').notes).toEqual([
      { file: `${service.root}/${STORED}`, message: expect.stringMatching(cause) },
    ]);
    await expect(service.importText(A)).rejects.toThrow(cause);
    expect(service.storedText()).toBe(text);
  });
});
