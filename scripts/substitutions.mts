import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Plugin as EsbuildPlugin } from 'esbuild';
import ts from 'typescript';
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

const SERVER_SOURCE = /server.src..*\.ts$/;
const COMPILER_IMPORT = /^import ts from 'typescript';/m;

/** `ts.SyntaxKind.X` and `ts.isX` are lookups in large tables, which the analysis would make millions of times. */
function withCompilerInlined(code: string): string {
  if (!COMPILER_IMPORT.test(code)) return code;
  const guards = new Set<string>();
  const inlined = code
    .replaceAll(/\bts\.SyntaxKind\.(\w+)/g, (_, kind: keyof typeof ts.SyntaxKind) =>
      String(ts.SyntaxKind[kind]),
    )
    .replaceAll(/\bts\.(is[A-Z]\w*)/g, (_, guard: string) => {
      guards.add(`${guard}: ts_${guard}`);
      return `ts_${guard}`;
    });
  return inlined.replace(COMPILER_IMPORT, `$& const { ${[...guards].join(', ')} } = ts;`);
}

function loaded(file: string): string {
  return SOURCE_TEXTS_FILE.test(file) ? inlinedTexts(file) : withCompilerInlined(readFileSync(file, 'utf8'));
}

export const substitutionsInBuild: EsbuildPlugin = {
  name: 'substitutions',
  setup(build) {
    build.onResolve({ filter: COMPILER }, ({ importer }) =>
      SERVER.test(importer) ? { path: PLAIN_COMPILER } : undefined,
    );
    build.onLoad({ filter: SERVER_SOURCE }, (file) => ({ contents: loaded(file.path), loader: 'ts' }));
  },
};

export const substitutionsInTests: VitePlugin = {
  name: 'substitutions',
  enforce: 'pre',
  resolveId: (specifier, importer = '') =>
    COMPILER.test(specifier) && SERVER.test(importer) ? PLAIN_COMPILER : undefined,
  load: (file) => (SERVER_SOURCE.test(file) ? loaded(file) : undefined),
};
