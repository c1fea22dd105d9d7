import type { Plugin } from 'esbuild';
import { SOURCE_TEXTS } from '../server/src/fixes/module/source-texts';

/** Puts the text of the policy module's source files into the bundle. */
export const moduleSource: Plugin = {
  name: 'module-source',
  setup(build) {
    build.onLoad({ filter: /fixes.module.source-texts\.ts$/ }, () => ({
      contents: `export const SOURCE_TEXTS = ${JSON.stringify(SOURCE_TEXTS)};`,
    }));
  },
};
