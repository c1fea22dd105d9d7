import { createRequire } from 'node:module';
import path from 'node:path';

const require = createRequire(import.meta.url);

/** For a package whose settings belong to the whole module, so that experiments do not share them. */
export function loadAfresh(name: string): any {
  Reflect.deleteProperty(require.cache, require.resolve(name));
  return require(name);
}

/** The same, where the settings are in one of the package's inner modules. */
export function loadWholeAfresh(name: string): any {
  const folder = path.dirname(require.resolve(name)) + path.sep;
  for (const file of Object.keys(require.cache)) {
    if (file.startsWith(folder)) Reflect.deleteProperty(require.cache, file);
  }
  return require(name);
}
