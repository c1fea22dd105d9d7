import { defineConfig } from 'vitest/config';
import { substitutionsInTests } from '../../scripts/substitutions.mts';

export default defineConfig({
  plugins: [substitutionsInTests],
  test: {
    include: ['**/*.test.ts'],
    globalSetup: '../support/own-cache.ts',
    setupFiles: ['support/loopback-only.ts'],
    // Nearly all of the time goes on waiting for a server that never answers.
    maxConcurrency: 100,
    testTimeout: 90_000,
    hookTimeout: 120_000,
  },
});
