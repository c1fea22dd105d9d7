import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Plugin as EsbuildPlugin } from 'esbuild';
import type { Plugin as VitePlugin } from 'vitest/config';

// Where the bundle differs from the source. The build and the tests both apply these, so they run the same code.

const SERVER = /server.src./;
const COMPILER = /^typescript$/;
const PLAIN_COMPILER = fileURLToPath(new URL('plain-compiler.ts', import.meta.url));

const SOURCE_TEXTS_FILE = /fixes.module.source-texts\.ts$/;

function inlinedTexts(file: string): string {
  const folder = path.join(path.dirname(file), 'source');
  const texts = readdirSync(folder).map((name) => [
    path.parse(name).name,
    readFileSync(path.join(folder, name), 'utf8').replaceAll('\r\n', '\n'),
  ]);
  return `export const SOURCE_TEXTS = ${JSON.stringify(Object.fromEntries(texts))};`;
}

export const substitutionsInBuild: EsbuildPlugin = {
  name: 'substitutions',
  setup(build) {
    build.onResolve({ filter: COMPILER }, ({ importer }) =>
      SERVER.test(importer) ? { path: PLAIN_COMPILER } : undefined,
    );
    build.onLoad({ filter: SOURCE_TEXTS_FILE }, (file) => ({ contents: inlinedTexts(file.path) }));
  },
};

export const substitutionsInTests: VitePlugin = {
  name: 'substitutions',
  enforce: 'pre',
  resolveId: (specifier, importer = '') =>
    COMPILER.test(specifier) && SERVER.test(importer) ? PLAIN_COMPILER : undefined,
  load: (file) => (SOURCE_TEXTS_FILE.test(file) ? inlinedTexts(file) : undefined),
};
