import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);

/** For a package whose settings belong to the whole module, so that experiments do not share them. */
export function loadAfresh(name: string): any {
  Reflect.deleteProperty(require.cache, require.resolve(name));
  return require(name);
}
