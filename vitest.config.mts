import { defineConfig } from 'vitest/config';
import { substitutionsInTests } from './scripts/substitutions.mts';

export default defineConfig({
  plugins: [substitutionsInTests],
  test: {
    include: ['test/**/*.test.ts'],
    exclude: ['test/editor/**', 'test/clients/**', '**/fixtures/**', '**/node_modules/**'],
    testTimeout: 60_000,
    hookTimeout: 120_000,
  },
});
