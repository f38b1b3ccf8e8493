import { defineConfig } from 'vitest/config';
import { everyTest, globalSetup } from './vitest.config.ts';

// Checks against other programs, which must be installed. The normal suite needs none of them.
export default defineConfig({
  test: { ...everyTest, globalSetup, maxWorkers: 2, include: ['test/outside/**/*.test.ts'] },
});
