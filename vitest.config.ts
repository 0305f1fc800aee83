import { defineConfig } from 'vitest/config';

const project = (name: string, timeout: number, globalSetup: string[] = []) => ({
  test: {
    name,
    include: [`test/${name}/**/*.test.ts`],
    setupFiles: ['test/support/environment.ts'],
    globalSetup,
    testTimeout: timeout,
    hookTimeout: timeout,
    expect: { poll: { timeout: 45_000, interval: 100 } },
  },
});

const built = ['test/support/global-setup.ts'];

export default defineConfig({
  test: {
    // Service tests mostly wait, on timers and other processes.
    maxWorkers: 3,
    projects: [
      project('unit', 60_000),
      project('service', 180_000, built),
      project('diagrams', 180_000, built),
      project('package', 900_000, built),
    ],
  },
});
