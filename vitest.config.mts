import { defineConfig } from 'vitest/config';
import { substitutionsInTests } from './scripts/substitutions.mts';

export default defineConfig({
  plugins: [substitutionsInTests],
  test: {
    include: ['test/**/*.test.ts'],
    exclude: ['test/editor/**', 'test/clients/**', '**/fixtures/**', '**/node_modules/**'],
    globalSetup: 'test/support/own-cache.ts',
    // Loading the compiler takes longer than most files' tests do.
    isolate: false,
    maxWorkers: 2,
    testTimeout: 60_000,
    hookTimeout: 120_000,
  },
});
