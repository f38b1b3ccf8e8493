import { defineConfig } from 'vitest/config';

export const globalSetup = ['test/support/global-setup.ts'];
export const everyTest = {
  setupFiles: ['test/support/offline.ts'],
  testTimeout: 120_000,
  hookTimeout: 120_000,
  // The default is one second, which a busy machine can spend doing nothing.
  expect: { poll: { timeout: 60_000 } },
};

/** nock replaces Node's HTTP modules for the whole process. */
const ALONE = ['test/actions/aws/endpoints.test.ts'];

export default defineConfig({
  test: {
    globalSetup,
    // Most tests wait on a database, a browser or another process, so there are more workers than cores.
    maxWorkers: 4,
    projects: [
      // Loading the product again for each file would take a fifth of the run.
      {
        test: {
          ...everyTest,
          name: 'all',
          isolate: false,
          include: ['test/**/*.test.ts'],
          exclude: ['test/outside/**', ...ALONE],
        },
      },
      { test: { ...everyTest, name: 'alone', include: ALONE } },
    ],
  },
});
