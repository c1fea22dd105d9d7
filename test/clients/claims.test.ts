import { describe, expect, test } from 'vitest';
import { CLIENTS } from '../../server/src/catalog/clients';
import { clientsOf } from '../../server/src/catalog/lookup';
import { chooseByVersion } from '../../server/src/catalog/versions';
import { HTTP_CLIENT_DRIVERS } from './drivers/http-clients';
import { PLATFORM_DRIVERS } from './drivers/platforms';
import { SDK_DRIVERS } from './drivers/sdks';
import { SERVICE_DRIVERS } from './drivers/services';
import { claimsOf, quickClaimsOf, uncheckedIn } from './support/claims';
import { releaseOf } from './support/releases';

const DRIVERS = { ...HTTP_CLIENT_DRIVERS, ...PLATFORM_DRIVERS, ...SDK_DRIVERS, ...SERVICE_DRIVERS };
const ran = CLIENTS.filter(({ evidence }) => evidence === 'ran');
const driven = ran.flatMap((entry) => (DRIVERS[entry.id] ? [{ entry, driver: DRIVERS[entry.id]! }] : []));

test('the entries that are marked as run are those with a driver', () => {
  expect(Object.keys(DRIVERS).sort()).toEqual(ran.map(({ id }) => id).sort());
});

test.for(driven)('every claim of $entry.id is reached by a sample call', ({ entry, driver }) => {
  expect(uncheckedIn(entry, driver)).toEqual([]);
});

test.for(driven)('$entry.id is the entry for each release that it is run on', ({ entry, driver }) => {
  for (const { name, version } of [driver, ...(driver.others ?? [])].flatMap(
    (each) => releaseOf(entry, each) ?? [],
  )) {
    const { entries, outside } = chooseByVersion(clientsOf(name), name, (asked) =>
      asked === name ? version : undefined,
    );
    expect(outside).toBeUndefined();
    expect(
      entries.map(({ id }) => id),
      `${name} ${version}`,
    ).toContain(entry.id);
  }
});

// A busy machine can let a timeout pass before its request is sent. A false claim fails every time.
describe.concurrent('the real package agrees', { retry: 1 }, () => {
  const claims = driven.flatMap(({ entry, driver }) => [
    ...claimsOf(entry, driver).map(({ text, check }) => ({ name: `${entry.id} ${text}`, check })),
    ...(driver.others ?? []).flatMap((other) =>
      quickClaimsOf(entry, other).map(({ text, check }) => ({
        name: `${entry.id} on ${other.release} ${text}`,
        check,
      })),
    ),
  ]);
  const waitsLong = ({ name }: { name: string }) => Number(name.includes('by default'));
  for (const { name, check } of claims.toSorted((first, second) => waitsLong(second) - waitsLong(first))) {
    test(name, check);
  }
});

describe.concurrent('a false claim is caught', () => {
  const fetch = CLIENTS.find(({ id }) => id === 'fetch')!;
  const lies = {
    'timeout on the call ends': {
      bounds: [{ mechanism: 'number-option', on: 'call', option: 'timeout', covers: 'total' }],
    },
    'signal on the call is ignored': { decoys: [{ on: 'call', option: 'signal', because: 'is ignored' }] },
    'makes 3 attempts by default': { retries: { attempts: 3, afterTimeout: false, options: [] } },
  };
  test.for(Object.entries(lies))('%s', async ([text, lie]) => {
    const claims = claimsOf({ ...fetch, ...(lie as object) }, DRIVERS.fetch!);
    await expect(claims.find((claim) => claim.text.includes(text))!.check()).rejects.toThrow(/expected/);
  });
});
