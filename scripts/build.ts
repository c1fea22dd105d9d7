import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { build, type BuildOptions, type Plugin } from 'esbuild';
import writeFileAtomic from 'write-file-atomic';
import { licencesOf } from './licences';
import { substitutionsInBuild } from './substitutions.mjs';

const root = path.resolve(__dirname, '..');

// Some packages name a UMD file as `main`, whose `require` calls a bundler cannot follow.
const forNode: BuildOptions = { platform: 'node', target: 'node20', mainFields: ['module', 'main'] };

/** Prettier is a file of its own, so that only a fix in a project that uses it pays for loading it. */
const prettierApart: Plugin = {
  name: 'prettier-apart',
  setup(build) {
    build.onResolve({ filter: /\/bundled-prettier$/ }, () => ({ path: './prettier.js', external: true }));
  },
};

/** By the name of the file each writes to dist/. */
const BUNDLES: Record<string, BuildOptions> = {
  seawall: {
    ...forNode,
    plugins: [substitutionsInBuild, prettierApart],
    // `require` loads it without waiting for I/O.
    supported: { 'dynamic-import': false },
    entryPoints: { seawall: 'server/src/cli/main.ts' },
  },
  prettier: { ...forNode, entryPoints: { prettier: 'server/src/fixes/formatting/bundled-prettier.ts' } },
  extension: { ...forNode, entryPoints: { extension: 'client/src/extension.ts' }, external: ['vscode'] },
  webview: { platform: 'browser', target: 'es2022', entryPoints: { webview: 'client/webview/main.tsx' } },
};

async function bundle(name: string): Promise<void> {
  const options = BUNDLES[name];
  if (!options)
    throw new Error(`No bundle is named "${name}". Choose from ${Object.keys(BUNDLES).join(', ')}.`);
  const { outputFiles, metafile } = await build({
    ...options,
    absWorkingDir: root,
    outdir: 'dist',
    bundle: true,
    minify: true,
    sourcemap: 'linked',
    sourcesContent: false,
    logLevel: 'silent',
    write: false,
    metafile: true,
  });
  await writeFileAtomic(path.join(root, `dist/${name}.licences.txt`), licencesOf(metafile, root));
  // A server or a test that starts during a build must never load half a file.
  for (const output of outputFiles) {
    const mode = output.text.startsWith('#!') ? 0o755 : 0o644;
    await writeFileAtomic(output.path, output.text, { mode, fsync: false });
  }
}

mkdirSync(path.join(root, 'dist'), { recursive: true });
const asked = process.argv.slice(2);
for (const name of asked.length > 0 ? asked : Object.keys(BUNDLES)) {
  bundle(name).catch((error: Error) => {
    console.error(error.message);
    process.exitCode = 1;
  });
}
