import { defineConfig } from 'vitest/config';
import normal from './vitest.config.ts';

// Checks against other programs, which must be installed. The normal suite needs none of them.
export default defineConfig({
  test: { ...normal.test, include: ['test/outside/**/*.test.ts'], exclude: [] },
});
