import { readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { validRange } from 'semver';
import { expect, test } from 'vitest';
import { CLIENTS_PAGE, clientsPage } from '../../scripts/client-docs';
import { CLIENTS } from '../../server/src/catalog/clients';

test('docs/clients.md is current: run "npx tsx scripts/client-docs.ts" if not', async () => {
  expect(readFileSync(CLIENTS_PAGE, 'utf8').replaceAll('\r\n', '\n')).toBe(await clientsPage());
});

test('each entry has an id of its own', () => {
  const ids = CLIENTS.map(({ id }) => id);
  expect(ids).toEqual([...new Set(ids)]);
});

test('each version range is valid', () => {
  expect(CLIENTS.filter(({ versions }) => versions && !validRange(versions))).toEqual([]);
});

test('each entry states its versions, unless it comes with the runtime', () => {
  const unstated = CLIENTS.filter(
    ({ versions, packages: [first] }) => !versions && first !== 'globalThis' && !isBuiltin(String(first)),
  );
  expect(unstated.map(({ id }) => id)).toEqual([]);
});
