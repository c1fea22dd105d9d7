import { readFile } from 'node:fs/promises';
import type { Plugin } from 'esbuild';
import ts from 'typescript';

/**
 * The compiler exports everything through getters, and a bundler adds a second layer of them. The analysis
 * asks for a node's kind millions of times, so kinds are written in as numbers and the rest is copied once.
 */
export const plainCompiler: Plugin = {
  name: 'plain-compiler',
  setup(build) {
    build.onResolve({ filter: /^typescript$/ }, ({ namespace }) =>
      namespace === 'file' ? { path: 'typescript', namespace: 'plain' } : undefined,
    );
    build.onLoad({ filter: /./, namespace: 'plain' }, () => ({
      contents: 'export default Object.assign({}, require("typescript"));',
      resolveDir: build.initialOptions.absWorkingDir,
    }));
    build.onLoad({ filter: /server.src.(analysis|facts|syntax|workspace).*\.ts$/ }, async ({ path }) => ({
      loader: 'ts',
      contents: (await readFile(path, 'utf8')).replaceAll(/\bts\.SyntaxKind\.(\w+)/g, (_, name) =>
        String(ts.SyntaxKind[name as keyof typeof ts.SyntaxKind]),
      ),
    }));
  },
};
