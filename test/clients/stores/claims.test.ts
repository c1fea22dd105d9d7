import { isDeepStrictEqual } from 'node:util';
import { describe, expect, test } from 'vitest';
import { storeById, STORES } from '../../../server/src/catalog/stores';
import { claimsOf } from './support/claims';
import { DRIVERS } from './support/drivers';
import { proxies } from './support/servers';

const proxyTo = proxies();
const driven = Object.keys(DRIVERS).map((id) => storeById(id)!);

test('each entry that is marked as run has a driver, or hands its options to a client that has', () => {
  const unproven = STORES.filter(
    ({ evidence, waits }) =>
      evidence === 'ran' && !driven.some((each) => isDeepStrictEqual(each.waits, waits)),
  );
  expect(unproven.map(({ id }) => id)).toEqual([]);
});

// A busy machine can let a limit pass while the server is still healthy. A false claim fails every time.
describe.concurrent('the real package agrees', { retry: 1 }, () => {
  const claims = driven.flatMap((entry) =>
    DRIVERS[entry.id]!.flatMap((driver) => claimsOf(entry, driver, proxyTo)).map(({ text, check }) => ({
      name: `${entry.id} ${text}`,
      check,
    })),
  );
  const waitsLong = ({ name }: { name: string }) => Number(/\d{5} by default/.test(name));
  for (const { name, check } of claims.toSorted((first, second) => waitsLong(second) - waitsLong(first)))
    test(name, check);

  test.for([
    ['connectTimeout limits it', { limiters: [{ option: 'connectTimeout' }] }],
    ['1000 by default', { limiters: [], defaultMs: 1_000 }],
  ] as const)('but not with the false claim "%s"', async ([text, command]) => {
    const lie = {
      ...storeById('ioredis')!,
      waits: { command: { ...command, limiters: [...command.limiters] } },
    };
    const claim = claimsOf(lie, DRIVERS.ioredis![0]!, proxyTo).find((each) => each.text.endsWith(text))!;
    await expect(claim.check()).rejects.toThrow(/expected/);
  });
});
