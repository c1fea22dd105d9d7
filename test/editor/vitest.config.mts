import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/editor/*.test.ts'],
    globalSetup: 'test/support/own-cache.ts',
    fileParallelism: false,
    testTimeout: 180_000,
    hookTimeout: 180_000,
    expect: { poll: { timeout: 20_000, interval: 200 } },
  },
});
