import { expect, test } from 'vitest';
import { fixable, fixed, TIMEOUTS } from '../../fixes/support/fixing';
import { startServer } from '../support/servers';
import { load, MODULES, settle } from './running';

const MANIFEST = '{ "type": "module", "dependencies": { "@grpc/grpc-js": "^1.12.0" } }';

/** With the overloads that ts-proto generates, where options come only after metadata. */
const STOCK = `import { makeGenericClientConstructor } from '@grpc/grpc-js';
import type { CallOptions, ChannelCredentials, Metadata } from '@grpc/grpc-js';
import type { EventEmitter } from 'node:events';
import type { Writable } from 'node:stream';
type Done = (error: Error | null) => void;
interface Stock {
  get(request: string, done: Done): EventEmitter;
  get(request: string, metadata: Metadata, done: Done): EventEmitter;
  get(request: string, metadata: Metadata, options: CallOptions, done: Done): EventEmitter;
  list(request: string, metadata?: Metadata, options?: CallOptions): EventEmitter;
  upload(done: Done): Writable;
  upload(metadata: Metadata, options: CallOptions, done: Done): Writable;
  chat(metadata?: Metadata, options?: CallOptions): EventEmitter;
}
const method = (requestStream: boolean, responseStream: boolean) => ({
  path: '/Stock/Any',
  requestStream,
  responseStream,
  requestSerialize: Buffer.from,
  requestDeserialize: String,
  responseSerialize: Buffer.from,
  responseDeserialize: String,
});
export const StockClient = makeGenericClientConstructor(
  { get: method(false, false), list: method(false, true), upload: method(true, false), chat: method(true, true) },
  'Stock',
) as unknown as new (address: string, credentials: ChannelCredentials) => Stock;
`;

const caller = (call: string, port: number) => `import * as grpc from '@grpc/grpc-js';
import { StockClient } from './stock';
const stock = new StockClient('127.0.0.1:${port}', grpc.credentials.createInsecure());
export const metadata = new grpc.Metadata();
export const context = new grpc.Metadata();
export const tuning = { propagate_flags: 0 };
export function run() {
  return new Promise((_, done) => {
    // seawall: dependency=stock p99=100ms
    ${call};
  });
}
`;

const DEADLINE_EXCEEDED = 4;

test.for([
  "stock.get('a', done)",
  "stock.get('a', metadata, done)",
  "stock.get('a', context, done)",
  "stock.get('a', context, tuning, done)",
  "stock.list('a').on('error', done)",
  "stock.upload(done).write('a')",
  "stock.chat().on('error', done)",
  "stock.chat(metadata).on('error', done)",
])('%s gets a deadline that compiles and ends a hang', async (call) => {
  const { port } = await startServer('grpc', 'silent');
  const files = { 'package.json': MANIFEST, 'stock.ts': STOCK, 'a.ts': caller(call, port) };
  const made = fixed(files, TIMEOUTS, MODULES);
  // The p99 says nothing of a stream, whose long deadline is shortened here to see it work.
  expect(made.text()).toMatch(call.includes('.get(') ? /now\(\) \+ 200\b/ : /now\(\) \+ 600000\b/);
  made.write('a.ts', made.text().replace('600000', '200'));
  const { run } = await load(made.root);
  expect(await settle(run())).toMatchObject({ code: DEADLINE_EXCEEDED });
});

test('a call with no request is left alone where its package cannot import Metadata', () => {
  const made = fixable({ 'stock.ts': STOCK, 'a.ts': caller('stock.upload(done)', 1) }, MODULES);
  expect(made.withheld('Add a timeout')).toMatch(/@grpc\/grpc-js/);
});

test('an argument that may be the metadata or the options is left alone', () => {
  const source = caller("stock.get('a', JSON.parse('{}').metadata, done)", 1);
  const made = fixable({ 'package.json': MANIFEST, 'stock.ts': STOCK, 'a.ts': source }, MODULES);
  expect(made.withheld('Add a timeout')).toMatch(/may be its metadata or its options/);
});
