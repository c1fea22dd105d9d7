import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { build, type BuildOptions, type Plugin } from 'esbuild';
import writeFileAtomic from 'write-file-atomic';
import { licencesOf } from './licences';
import { substitutionsInBuild } from './substitutions.mjs';

const root = path.resolve(__dirname, '..');

// Some packages name a UMD file as `main`, whose `require` calls a bundler cannot follow.
const forNode: BuildOptions = { platform: 'node', target: 'node20', mainFields: ['module', 'main'] };

/** Leaves an import to a bundle of its own, so that only a run that needs it pays for loading it. */
function apart(filter: RegExp, bundle: string): Plugin {
  return {
    name: `${bundle}-apart`,
    setup: (build) => build.onResolve({ filter }, () => ({ path: `./${bundle}.js`, external: true })),
  };
}

// `require` loads a bundle without waiting for I/O.
const forCommandLine: BuildOptions = { ...forNode, supported: { 'dynamic-import': false } };

/** By the name of the file each writes to dist/. */
const BUNDLES: Record<string, BuildOptions> = {
  main: {
    ...forCommandLine,
    plugins: [substitutionsInBuild, apart(/\/bundled-prettier$/, 'prettier')],
    entryPoints: { main: 'server/src/cli/main.ts' },
  },
  seawall: {
    ...forCommandLine,
    plugins: [apart(/^\.\/main$/, 'main')],
    entryPoints: { seawall: 'server/src/cli/launch.ts' },
  },
  preload: { ...forNode, entryPoints: { preload: 'runtime/preload/main.ts' } },
  prettier: { ...forNode, entryPoints: { prettier: 'server/src/fixes/formatting/bundled-prettier.ts' } },
  extension: { ...forNode, entryPoints: { extension: 'client/src/extension.ts' }, external: ['vscode'] },
  webview: { platform: 'browser', target: 'es2022', entryPoints: { webview: 'client/webview/main.tsx' } },
  map: { platform: 'browser', target: 'es2022', entryPoints: { map: 'client/map/main.tsx' } },
  drill: { platform: 'browser', target: 'es2022', entryPoints: { drill: 'client/drill/main.tsx' } },
};

/** Gives the hash of what it wrote. */
async function bundle(name: string): Promise<string> {
  const options = BUNDLES[name];
  if (!options)
    throw new Error(`No bundle is named "${name}". Choose from ${Object.keys(BUNDLES).join(', ')}.`);
  // The cache on disk is keyed by the code that filled it.
  const define: Record<string, string> =
    name === 'seawall' ? { BUILD_HASH: JSON.stringify(await bundle('main')) } : {};
  const { outputFiles, metafile } = await build({
    ...options,
    define,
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
  return outputFiles.map(({ hash }) => hash).join();
}

mkdirSync(path.join(root, 'dist'), { recursive: true });
const asked = process.argv.slice(2);
for (const name of asked.length > 0 ? asked : Object.keys(BUNDLES).filter((each) => each !== 'main')) {
  bundle(name).catch((error: Error) => {
    console.error(error.message);
    process.exitCode = 1;
  });
}
