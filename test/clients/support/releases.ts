import { readFileSync } from 'node:fs';
import { createRequire, isBuiltin } from 'node:module';
import type { ClientEntry } from '../../../server/src/catalog/client-entry';
import { MODULES } from '../signatures/declared-methods';
import type { Driver } from './driver';

/** The folder in node_modules of a previous major that has peers of its own. */
export const older = (name: string) => `older-releases/node_modules/${name}`;

export const requireOlder = (name: string) => createRequire(`${MODULES}/older-releases/`)(name);

/** The package that a driver runs. None for what comes with Node. */
export function releaseOf(entry: ClientEntry, driver: Driver): { name: string; version: string } | undefined {
  const release = driver.release ?? String(entry.packages[0]);
  if (release === 'globalThis' || isBuiltin(release)) return undefined;
  return JSON.parse(readFileSync(`${MODULES}/${release}/package.json`, 'utf8'));
}

/** One driver for each installed release that an entry is run on. A release is a folder in node_modules. */
export async function onReleases(
  releases: [string, ...string[]],
  make: (exports: any, release: string) => Driver | Promise<Driver>,
): Promise<Driver> {
  const [first, ...others] = await Promise.all(
    releases.map(async (release) => ({ ...(await make(await load(release), release)), release })),
  );
  return { ...first!, others };
}

async function load(release: string) {
  return release.startsWith(older('')) ? requireOlder(release.slice(older('').length)) : import(release);
}
