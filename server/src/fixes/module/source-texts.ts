// Read only when run through tsx: in the bundle and the tests, scripts/substitutions.mts inlines the texts.
// eslint-disable-next-line no-restricted-imports
import { readFileSync } from 'node:fs';

const read = (name: string): string =>
  readFileSync(`${__dirname}/source/${name}.ts`, 'utf8').replaceAll('\r\n', '\n');

export const SOURCE_TEXTS = {
  base: read('base'),
  cockatiel: read('cockatiel'),
  opossum: read('opossum'),
  additions: read('additions'),
  mended: read('mended'),
};
