import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import type { Limiter, StoreEntry, WaitEntry, WaitName } from '../../../../server/src/catalog/store-entry';
import type { Driver } from './drivers';
import type { proxies } from './servers';
import { watch, type Ending } from './watch';

const LIMIT_MS = 2_000;
/** A wait that outlasts this has no limit, and has ignored one of `LIMIT_MS`. */
const WATCH_MS = 7_000;

export interface Claim {
  text: string;
  check(): Promise<void>;
}

type Setting = Pick<Limiter, 'option' | 'urlParameter'> & { value: unknown };

/** One experiment for each default, limit, false bound and pool size that an entry states. */
export function claimsOf(entry: StoreEntry, driver: Driver, proxyTo: ReturnType<typeof proxies>): Claim[] {
  const open = async (settings: Setting[], wait?: WaitName) => {
    const proxy = await proxyTo(driver.server, wait === 'connect' ? 'silent' : 'healthy');
    const address = (wait === 'connect' && driver.handshakeUrl) || driver.url;
    const query = settings.flatMap(({ urlParameter, value }) =>
      urlParameter ? `${urlParameter}=${value}` : [],
    );
    const url = address.replace('PORT', `${proxy.port}`) + (query.length > 0 ? `?${query.join('&')}` : '');
    return { proxy, session: driver.open(url, optionsOf(settings)) };
  };

  /** Brings about one kind of wait, and watches the first of some callers. */
  const stall = async (wait: WaitName, settings: Setting[], ms: number, callers = 1): Promise<Ending> => {
    // One place keeps the two together, as a driver may read only that.
    const size =
      entry.pool?.size.find((each) => !each.option === !settings[0]?.option) ?? entry.pool?.size[0];
    const all = wait === 'pool' ? [...settings, { ...size, value: 1 }] : settings;
    const { proxy, session } = await open(all, wait);
    if (wait === 'pool') await session.hold!();
    else if (wait !== 'connect' && driver.server) {
      await session.use();
      proxy.turn(wait === 'offline' ? 'refusing' : 'silent');
      // A command is queued as offline only once the client has noticed.
      if (wait === 'offline') await sleep(1_000);
    }
    const call = (wait === 'pool' && session.queue) || session.use;
    return watch(Promise.race(Array.from({ length: callers }, () => call())), ms);
  };

  const byDefault = (wait: WaitName, { defaultMs }: WaitEntry): Claim => ({
    text: `${wait} wait: ${defaultMs ?? 'no limit'} by default`,
    async check() {
      if (!defaultMs) return expect(await stall(wait, [], WATCH_MS)).toMatchObject({ state: 'waiting' });
      const resolved = (await open([])).session.resolved?.[wait];
      if (resolved) expect(resolved()).toBe(defaultMs);
      else expectEndAt(await stall(wait, [], defaultMs + WATCH_MS), defaultMs);
    },
  });

  const limits = (wait: WaitName, limiter: Limiter): Claim => ({
    text: `${wait} wait: ${nameOf(limiter)} limits it`,
    async check() {
      const { unit } = limiter;
      const isCap = unit !== undefined && unit !== 'seconds';
      const value = typeof unit === 'object' ? unit.switchedTo : VALUES[unit ?? 'ms'];
      // The default must not be what ends it. Some clients take a few seconds more to give up.
      const patience = Math.min((entry.waits[wait]!.defaultMs ?? Infinity) * 0.9, 2 * WATCH_MS);
      const ending = await stall(wait, [{ ...limiter, value }], patience, isCap ? VALUES.count + 2 : 1);
      if (!isCap) return expectEndAt(ending, LIMIT_MS);
      expect(ending).toMatchObject({ state: 'failed' });
      expect(ending.ms).toBeLessThan(LIMIT_MS);
    },
  });

  const { pileUp, pool } = entry;
  const falseBounds = (pileUp?.falseBounds ?? []).map((bound): Claim => ({
    text: `${pileUp!.wait} wait: ${nameOf(bound)} ${bound.because}`,
    async check() {
      const setting = { ...bound, value: misleadingValue(entry, bound) };
      expect(await stall(pileUp!.wait, [setting], WATCH_MS)).toMatchObject({ state: 'waiting' });
    },
  }));

  const hasSize = (size: number, place?: Limiter): Claim => ({
    text: place ? `${nameOf(place)} sizes the pool` : `the pool has ${size} connections by default`,
    async check() {
      const { session } = await open(place ? [{ ...place, value: size }] : []);
      if (driver.server) await session.use();
      expect(Number(session.poolSize!())).toBe(size);
    },
  });

  return [
    ...(Object.entries(entry.waits) as [WaitName, WaitEntry][])
      .filter(([wait, { limiters }]) => driver.server || wait !== 'command' || limiters.length > 0)
      .flatMap(([wait, stated]) => [
        byDefault(wait, stated),
        ...stated.limiters.map((each) => limits(wait, each)),
      ]),
    ...falseBounds,
    ...(pool?.default ? [hasSize(pool.default)] : []),
    ...(pool?.size ?? []).map((place) => hasSize(3, place)),
  ];
}

const VALUES = { ms: LIMIT_MS, seconds: LIMIT_MS / 1_000, count: 10 };

/** A real limit misleads only with a value that it ignores. The others are set low in either unit. */
function misleadingValue({ waits, pileUp }: StoreEntry, { option, urlParameter }: Omit<Setting, 'value'>) {
  const real = waits[pileUp!.wait]!.limiters.find((each) => option && each.option === option);
  if (real) return real.isNumberOnly ? `${LIMIT_MS}` : 0;
  const isSmall = /heartbeat|Retries|^(connect|pool|socket|queue)_timeout/.test(option ?? urlParameter!);
  return isSmall || waits.connect?.limiters[0]?.unit === 'seconds' ? VALUES.seconds : LIMIT_MS;
}

function expectEndAt(ending: Ending, ms: number) {
  expect(ending).toMatchObject({ state: 'failed' });
  expect(ending.ms, String(ending.error)).toBeGreaterThan(ms * 0.8);
}

function nameOf({ option, urlParameter }: Omit<Setting, 'value'>) {
  return option ?? `?${urlParameter}`;
}

function optionsOf(settings: Setting[]) {
  const options: any = {};
  for (const { option, value } of settings) {
    const keys = option?.split('.') ?? [];
    const last = keys.pop();
    if (last) keys.reduce((outer, key) => (outer[key] ??= {}), options)[last] = value;
  }
  return options;
}
