import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import http2 from 'node:http2';
import https from 'node:https';
import { tmpdir } from 'node:os';
import { afterAll, expect, test } from 'vitest';
import { expectPredicted, listening, sending, service, shareDuring, standIn } from './support';

const keys = mkdtempSync(`${tmpdir()}/seawall-`);
afterAll(() => rmSync(keys, { recursive: true }));
execFileSync(
  'openssl',
  'req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=localhost -keyout key.pem -out cert.pem'.split(' '),
  { cwd: keys, stdio: 'ignore' },
);
const tls = { key: readFileSync(`${keys}/key.pem`), cert: readFileSync(`${keys}/cert.pem`) };

const TIMEOUT_MS = 800;
const TRAFFIC = ['--seconds', '2', ...sending('GET /price 10', 'GET /menu 10'), '--', 'node', 'app.js'];

function app(imports: string, call: string) {
  return `import express from 'express';
${imports}
const app = express();
app.get('/price', async (request, response) => {
  await ${call};
  response.end();
});
app.get('/menu', (request, response) => response.end());
app.listen(0, '127.0.0.1');`;
}

const CLIENTS: Record<string, () => Promise<{ name: string; source: string; env: Record<string, string> }>> =
  {
    // The certificate is for the name alone, so the relay's own address must not be what is checked.
    TLS: async () => ({
      name: 'TAX_URL',
      source: app("import axios from 'axios';", `axios.get(process.env.TAX_URL, { timeout: ${TIMEOUT_MS} })`),
      env: {
        TAX_URL: `https://localhost:${await listening(https.createServer(tls, (_, response) => response.end()))}`,
      },
    }),
    'HTTP/2': async () => {
      const address = `localhost:${await listening(http2.createSecureServer(tls, (_, response) => response.end('1')))}`;
      const imports = `import http2 from 'node:http2';
      import { text } from 'node:stream/consumers';
      let session;
      const connected = () => (session && !session.destroyed ? session : (session = http2.connect('https://${address}').on('error', () => {})));`;
      const call = `text(connected().request({ ':path': '/' }, { signal: AbortSignal.timeout(${TIMEOUT_MS}) })).then((body) => body || Promise.reject(new Error('cut')))`;
      return { name: address, source: app(imports, call), env: {} };
    },
    gRPC: async () => {
      const server = http2.createServer().on('stream', (stream) => {
        stream.on('error', () => {}).resume();
        stream.respond({ 'content-type': 'application/grpc' }, { waitForTrailers: true });
        stream.on('wantTrailers', () => stream.sendTrailers({ 'grpc-status': 0 })).end(Buffer.alloc(5));
      });
      const address = `tax.test:${await listening(server)}`;
      const imports = `import grpc from '@grpc/grpc-js';
      const client = new grpc.Client('${address}', grpc.credentials.createInsecure(), { 'grpc.service_config_disable_resolution': 1 });
      const same = (bytes) => bytes;`;
      const call = `new Promise((resolve, reject) => client.makeUnaryRequest('/Tax/Rate', same, same, Buffer.alloc(0), { deadline: Date.now() + ${TIMEOUT_MS} }, (error) => (error ? reject(error) : resolve())))`;
      return { name: address, source: app(imports, call), env: { NODE_OPTIONS: '--require ./hosts.cjs' } };
    },
  };

/** Stands in for DNS, so that the name differs from the number that gRPC connects to. */
const HOSTS = "require('node:dns').promises.lookup = async () => [{ address: '127.0.0.1', family: 4 }];";

for (const [protocol, client] of Object.entries(CLIENTS))
  test.each(['hang', 'slow', 'down'])(`${protocol}: %s`, async (fault) => {
    const { name, source, env } = await client();
    const { drill } = service(
      { 'app.js': source, 'hosts.cjs': HOSTS },
      { NODE_EXTRA_CA_CERTS: `${keys}/cert.pem`, ...env },
    );
    const report = await drill(
      0,
      name,
      '--fault',
      fault,
      ...(fault === 'slow' ? ['--delay', '300'] : []),
      ...TRAFFIC,
    );
    const { before } = report.routes['GET /price']!;
    expect(before.ok / before.arrived).toBeGreaterThan(0.9);
    expect(shareDuring(report, 'GET /menu')).toBe(1);
    const heldMs = report.calls.heldMs?.p50 ?? 0;
    if (fault === 'slow') expect(shareDuring(report, 'GET /price')).toBeGreaterThan(0.8);
    else expect(shareDuring(report, 'GET /price')).toBeLessThan(0.1);
    const [least, most] = { hang: [TIMEOUT_MS - 100, 2 * TIMEOUT_MS], slow: [290, 590], down: [0, 290] }[
      fault
    ]!;
    expect(heldMs).toBeGreaterThanOrEqual(least!);
    expect(heldMs).toBeLessThan(most!);
  });

test('a dependency whose address only the running code knows is found by its line, and its neighbour is spared', async () => {
  const [tax, stock] = [await standIn(), await standIn()];
  const { drill } = service({
    'settings.js': `import { readFileSync } from 'node:fs';
        export const read = (name) => readFileSync(name, 'utf8');`,
    tax: tax.url,
    stock: stock.url,
    'app.js': app(
      `import got from 'got';
        import { read } from './settings.js';
        async function stock() {
          return (await fetch(read('stock'))).text();
        }
        async function tax() {
          return got.post(read('tax'), { body: await stock(), timeout: { request: 300 } });
        }`,
      'tax()',
    ),
  });
  const report = await drill(0, 'tax', ...TRAFFIC);
  expect(report.addresses).toEqual([tax.address]);
  expect(report.calls.statedHold.ms).toBe(300);
  expectPredicted(report, 'GET /price', 'GET /menu');
});

test('a route that calls for only some of its requests is predicted so, and fails a drill if those never end', async () => {
  const tax = await standIn();
  const { drill } = service(
    { 'app.js': app('let count = 0;', '(count++ % 2 === 0 && (await fetch(process.env.TAX_URL)).text())') },
    { TAX_URL: tax.url },
  );
  const report = await drill(1, 'TAX_URL', '--seconds', '4', ...TRAFFIC.slice(2));
  expect(shareDuring(report, 'GET /price')).toBeCloseTo(0.5, 0.7);
  expectPredicted(report, 'GET /price');
  expect(report.reasons).toEqual([expect.stringContaining('piled up')]);
});

test('a timeout that is longer than the fault is waited for', async () => {
  const tax = await standIn();
  const { drill } = service(
    { 'app.js': app('', '(await fetch(process.env.TAX_URL, { signal: AbortSignal.timeout(5000) })).text()') },
    { TAX_URL: tax.url },
  );
  const { calls } = await drill(0, 'TAX_URL', ...TRAFFIC);
  expect(calls.statedHold.ms).toBe(5000);
  expect(calls.heldMs!.longest).toBeGreaterThan(4900);
});
