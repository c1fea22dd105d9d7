import { mkdirSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { onTestFinished } from 'vitest';
import { MODULES } from '../signatures/declared-methods';

/** A node_modules in which this release has the package's own name. */
export function modulesWith(name: string, release: string): string {
  const folder = mkdtempSync(path.join(tmpdir(), 'seawall-modules-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  mkdirSync(path.dirname(`${folder}/${name}`), { recursive: true });
  symlinkSync(`${MODULES}/${release}`, `${folder}/${name}`, 'junction');
  symlinkSync(`${MODULES}/@types`, `${folder}/@types`, 'junction');
  return folder;
}
