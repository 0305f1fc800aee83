import { defineConfig } from 'vitest/config';
import type { ProjectConfig } from 'vitest/node';

const project = (name: string, timeout: number, options: ProjectConfig = {}) => ({
  test: {
    name,
    include: [`test/${name}/**/*.test.ts`],
    setupFiles: ['test/support/environment.ts'],
    testTimeout: timeout,
    hookTimeout: timeout,
    expect: { poll: { timeout: 45_000, interval: 100 } },
    ...options,
  },
});

const built = { globalSetup: ['test/support/global-setup.ts'] };

export default defineConfig({
  test: {
    // Service tests mostly wait, on timers and other processes.
    maxWorkers: 3,
    projects: [
      // These start no server, checker or program. The files share their modules, so that each
      // loads once: a test must not mock a module, and must put back the clock and any global.
      project('unit', 60_000, { isolate: false }),
      project('adapters', 60_000),
      project('service', 180_000, built),
      project('forge', 600_000, {
        globalSetup: [...built.globalSetup, 'test/forge/setup.ts'],
        // Gitea starts git for most requests, so asking it often would slow all else down.
        expect: { poll: { timeout: 60_000, interval: 400 } },
      }),
      project('diagrams', 180_000, built),
      project('package', 900_000, built),
    ],
  },
});
