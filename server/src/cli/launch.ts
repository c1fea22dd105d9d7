#!/usr/bin/env node
import { CacheFolder, userCacheFolder } from '../workspace/cache-folder';
import { fail, watchStreams } from './failure';
import { replay } from './replay';

/** The hash of the main bundle, which the build fills in. */
declare const BUILD_HASH: string;

// Loading the compiler takes longer than repeating an answer does, so the rest of Seawall is a bundle of its own.
async function launch(): Promise<void> {
  const cache = new CacheFolder(userCacheFolder(), BUILD_HASH);
  if (!replay(cache)) await (await import('./main')).run(cache);
}

watchStreams();
launch().catch(fail);
