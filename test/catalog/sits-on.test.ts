import { expect, test } from 'vitest';
import { sitsOn, type Sdk } from '../../server/src/catalog/clients/sits-on';

const sdk: Sdk = {
  id: 'acme',
  label: 'Acme',
  packages: ['acme'],
  clients: [{ path: /Acme\(\)/, options: 0 }],
  calls: [{ path: /send/, options: 1, effect: 'write' }],
};

test('an SDK that passes no options on has its transport’s default and failure, and no bound', () => {
  expect(sitsOn('fetch', sdk)).toMatchObject({ defaultTimeout: { ms: 300_000 }, bounds: [], decoys: [] });
  expect(sitsOn('axios', sdk).defaultTimeout).toBeUndefined();
  expect(sitsOn('axios', sdk).failure).toEqual({ shows: 'throws', status: ['response.status'] });
});

test('what the SDK says replaces what it would inherit', () => {
  const defaultTimeout = { ms: 5_000, covers: 'total' } as const;
  expect(sitsOn('fetch', { ...sdk, defaultTimeout, throws: ['code'] })).toMatchObject({
    defaultTimeout,
    failure: { shows: 'throws', status: ['code'] },
  });
});

test('bounds and decoys move to where the SDK takes them', () => {
  const entry = sitsOn('fetch', {
    ...sdk,
    passes: [{ on: 'call', under: 'init', only: ['signal', 'timeout'] }],
  });
  expect(entry.bounds).toEqual([{ mechanism: 'signal-option', on: 'call', option: 'init.signal' }]);
  expect(entry.decoys).toEqual([{ on: 'call', option: 'init.timeout', because: 'is ignored by fetch' }]);
});

test('no fix writes a signal on a client', () => {
  expect(sitsOn('axios', { ...sdk, passes: [{ on: 'client', only: ['timeout', 'signal'] }] }).bounds).toEqual(
    [
      { mechanism: 'number-option', on: 'client', option: 'timeout', covers: 'idle' },
      { mechanism: 'signal-option', on: 'client', option: 'signal', detectOnly: true },
    ],
  );
});

test('retries are inherited, and can be set only where options get through', () => {
  expect(sitsOn('got', sdk).retries).toMatchObject({ attempts: 3, readsOnly: true, options: [] });
  expect(sitsOn('got', { ...sdk, passes: [{ on: 'client', under: 'http' }] }).retries?.options).toEqual([
    { on: 'client', option: 'http.retry.limit', counts: 'retries' },
  ]);
});
