// The build puts the texts in place of this file, so the product reads nothing here.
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
