import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';

/** Global setup: the programs that tests start inherit a cache that is not the developer's. */
export default function useOwnCache() {
  const folder = mkdtempSync(path.join(tmpdir(), 'seawall-cache-'));
  process.env.SEAWALL_CACHE_DIR = folder;
  return () => rmSync(folder, { recursive: true, force: true });
}
